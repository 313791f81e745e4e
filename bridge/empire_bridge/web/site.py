"""The web server: the page, its files and its WebSocket."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Self

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from empire_bridge.server.hub import Hub
from empire_bridge.server.visitors import Origin
from empire_bridge.transports.links import Call
from empire_bridge.transports.settings import LineSettings
from empire_bridge.web import guards
from empire_bridge.web.browser_link import BrowserLink
from empire_bridge.web.order_handlers import OrderHandlers

_STATIC = Path(__file__).with_name("static")
_LARGEST_FRAME = 4096  # the page sends a long paste in pieces
_HEARTBEAT_SECONDS = 50  # under the minute after which proxies close a quiet connection
_REQUEST_SECONDS = 20  # for a connection to ask for something

# Named here because some systems' own tables call JavaScript plain text.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A caller's bad request or sudden leaving is no news, and aiohttp would quote it, password and all."""
    error = record.exc_info and record.exc_info[1]
    return not isinstance(error, HttpProcessingError | web.RequestPayloadError | ConnectionError)


_log = logging.getLogger("empire.web")
_log.addFilter(_is_our_fault)


class Site:
    """Pages may be added to `app` until the site is entered. Every one has its origin checked."""

    def __init__(self, hub: Hub, settings: LineSettings, host: str) -> None:
        self.calls: set[Call] = set()
        self.app = web.Application(middlewares=[self._guard])
        self._hub = hub
        self._settings = settings
        self._loopback_only = guards.is_loopback(host)
        self._silent: set[web.RequestHandler] = set()
        self._runner = web.AppRunner(
            self.app, logger=_log, access_log=None, keepalive_timeout=_REQUEST_SECONDS, shutdown_timeout=1
        )
        self.app.on_response_prepare.append(guards.add_headers)
        self.app.router.add_get("/", _file_server(_STATIC / "index.html"))
        self.app.router.add_get("/terminal", self._terminal)
        OrderHandlers(hub, self.address_of).add_routes(self.app)
        for path in _STATIC.rglob("*"):
            if path.is_file():
                self.app.router.add_get(f"/static/{path.relative_to(_STATIC).as_posix()}", _file_server(path))

    @property
    def remark(self) -> str:
        if (_STATIC / "xterm" / "xterm.js").is_file():
            return ""
        return " (a plain terminal: xterm.js could not be fetched when Empire was installed)"

    async def __aenter__(self) -> Self:
        await self._runner.setup()
        return self

    async def __aexit__(self, *_: object) -> None:
        for call in self.calls:
            call.abort()
        await self._runner.cleanup()

    def new_connection(self) -> asyncio.Protocol:
        assert self._runner.server is not None
        connection = self._runner.server()
        self._silent.add(connection)
        seconds = _REQUEST_SECONDS if len(self._silent) <= self._hub.limits.connections else 0.1
        asyncio.get_running_loop().call_later(seconds, self._close_if_silent, connection)
        return connection

    def address_of(self, request: web.Request) -> str:
        """Behind a proxy, the last address in X-Forwarded-For: the visitor can write any before it."""
        forwarded = request.headers.getall("X-Forwarded-For", [""])[-1].rpartition(",")[2].strip()
        if self._settings.proxy and guards.is_address(forwarded):
            return forwarded
        return request.remote or ""

    def _close_if_silent(self, connection: web.RequestHandler) -> None:
        if connection in self._silent:
            self._silent.discard(connection)
            connection.force_close()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        self._silent.discard(request.protocol)
        guards.check_origin(request, public_site=self._settings.origin, loopback_only=self._loopback_only)
        return await handler(request)

    async def _terminal(self, request: web.Request) -> web.StreamResponse:
        socket = web.WebSocketResponse(
            max_msg_size=_LARGEST_FRAME, heartbeat=_HEARTBEAT_SECONDS, compress=False, timeout=1
        )
        await socket.prepare(request)
        facts = {"version": 1, "columnFirst": self._hub.game.engine.rules.columns_first}
        link = BrowserLink(socket, self._hub, facts)
        call = Call(link, link, self._settings)
        call.terminal.open(Origin("web", self.address_of(request)))
        self.calls.add(call)
        try:
            await call.run()
            async with asyncio.timeout(2):
                await socket.close()
        except TimeoutError:
            if request.transport:
                request.transport.abort()
        finally:
            self.calls.discard(call)
        return socket


def _file_server(path: Path) -> Callable[[web.Request], Awaitable[web.StreamResponse]]:
    headers = {"Content-Type": f"{_TYPES.get(path.suffix, 'text/plain')}; charset=utf-8"}

    async def serve(request: web.Request) -> web.StreamResponse:
        return web.FileResponse(path, headers=headers)

    return serve
