"""Holds requests that are slow to arrive to the server's limits on connections.

A browser opens several connections for a moment to load a page. So a request counts only if it is still
unfinished after a second, and from then until its last byte.
"""

import asyncio
from dataclasses import dataclass

from aiohttp import web

from empire_bridge.server.admission import Network, network_of
from empire_bridge.server.hub import Hub
from empire_bridge.server.visitors import Origin, TurnedAway

_GRACE_SECONDS = 1.0
_HEADER_SECONDS = 20.0
_SPARE_CONNECTIONS = 100  # beyond the limit, in their second of grace


@dataclass
class _Unfinished:
    timer: asyncio.TimerHandle
    began: float
    request: web.Request | None = None  # once its headers have come
    address: str = ""
    is_counted: bool = False
    network: Network | None = None


class SlowRequests:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._loop = asyncio.get_running_loop()
        self._unfinished: dict[web.RequestHandler, _Unfinished] = {}

    def connected(self, connection: web.RequestHandler) -> None:
        is_flood = len(self._unfinished) >= self._hub.limits.connections + _SPARE_CONNECTIONS
        self._watch(connection, _GRACE_SECONDS / (20 if is_flood else 1))

    def headers_came(self, request: web.Request, address: str) -> None:
        if request.content.is_eof():
            self._forget(request.protocol)
        else:
            each = self._unfinished.get(request.protocol) or self._watch(request.protocol, _GRACE_SECONDS)
            each.request, each.address = request, address

    def close(self) -> None:
        for connection in list(self._unfinished):
            self._forget(connection)

    def _watch(self, connection: web.RequestHandler, seconds: float) -> _Unfinished:
        each = _Unfinished(self._loop.call_later(seconds, self._look, connection), self._loop.time())
        self._unfinished[connection] = each
        return each

    def _look(self, connection: web.RequestHandler) -> None:
        each = self._unfinished[connection]
        if connection.transport is None or (each.request is not None and each.request.content.is_eof()):
            self._forget(connection)
        elif (each.request is None and self._loop.time() > each.began + _HEADER_SECONDS) or not self._count(
            each, connection.transport
        ):
            self._forget(connection)
            connection.force_close()
        else:
            each.timer = self._loop.call_later(_GRACE_SECONDS, self._look, connection)

    def _count(self, each: _Unfinished, transport: asyncio.Transport) -> bool:
        """False if the limits have no room for it."""
        if not each.is_counted:
            address = each.address or (transport.get_extra_info("peername") or [""])[0]
            each.network = network_of(Origin("web", address))
            try:
                self._hub.admission.enter(each.network)
            except TurnedAway:
                return False
            each.is_counted = True
        return True

    def _forget(self, connection: web.RequestHandler) -> None:
        if each := self._unfinished.pop(connection, None):
            each.timer.cancel()
            if each.is_counted:
                self._hub.admission.leave(each.network)
