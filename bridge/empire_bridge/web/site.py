"""The web server: the page, its files and its WebSocket."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial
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
from empire_bridge.web.browser_link import PAGE_PROTOCOL, BrowserLink, PageLink
from empire_bridge.web.order_pages import OrderPages
from empire_bridge.web.pages import Declined, Pages, as_declined
from empire_bridge.web.script_pages import ScriptPages
from empire_bridge.web.sign_ins import SignIns
from empire_bridge.web.slow_requests import SlowRequests
from empire_bridge.web.standings_page import standings_page
from empire_formats.errors import EmpireError

_STATIC = Path(__file__).with_name("static")
_LARGEST_FRAME = 4096  # the page sends a long paste in pieces
_HEARTBEAT_SECONDS = 50  # under the minute after which proxies close a quiet connection
_KEEP_ALIVE_SECONDS = 2  # for the next request's headers to come, since an idle connection is not counted

# Named here because some systems' own tables call JavaScript plain text.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A caller's bad request or sudden leaving is no news, and aiohttp would quote it, password and all."""
    error = record.exc_info and record.exc_info[1]
    return not isinstance(error, HttpProcessingError | web.RequestPayloadError | ConnectionError)


_log = logging.getLogger("empire.web")
_log.addFilter(_is_our_fault)


class WebSite:
    """Pages may be added to `app` until the site is entered. Every one has its origin checked."""

    def __init__(self, hub: Hub, settings: LineSettings, host: str) -> None:
        self.calls: set[Call] = set()
        self.app = web.Application(middlewares=[self._guard])
        self._hub = hub
        self._settings = settings
        self._loopback_only = guards.is_loopback(host)
        self._slow_requests = SlowRequests(hub)
        self._runner = web.AppRunner(
            self.app, logger=_log, access_log=None, keepalive_timeout=_KEEP_ALIVE_SECONDS, shutdown_timeout=1
        )
        self.sign_ins = SignIns(hub, self.address_of)
        self._pages = Pages(hub.game, self.sign_ins.signed_in)
        self.app.on_response_prepare.append(guards.add_headers)
        self.app.add_routes([web.get("/", self._play), web.get("/terminal", self._terminal)])
        self.app.add_routes([*self.sign_ins.routes(), *OrderPages(hub, self._pages, self.sign_ins).routes()])
        self.app.add_routes(ScriptPages(hub, self._pages, self.sign_ins).routes())
        self.app.router.add_get("/standings", partial(standings_page, hub.game, self._pages))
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
        self._slow_requests.close()
        await self._runner.cleanup()

    def new_connection(self) -> asyncio.Protocol:
        assert self._runner.server is not None
        connection = self._runner.server()
        self._slow_requests.connected(connection)
        return connection

    def address_of(self, request: web.Request) -> str:
        """Behind a proxy, the last address in X-Forwarded-For: the visitor can write any before it."""
        forwarded = request.headers.getall("X-Forwarded-For", [""])[-1].rpartition(",")[2].strip()
        if self._settings.proxy and guards.is_address(forwarded):
            return forwarded
        return request.remote or ""

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        self._slow_requests.headers_came(request, self.address_of(request))
        guards.check_origin(request, self._settings, loopback_only=self._loopback_only)
        try:
            return await handler(request)
        except web.HTTPNotFound:
            return self._pages.refuse(request, Declined(404, "There is no such page."))
        except (Declined, EmpireError) as error:
            return self._pages.refuse(request, as_declined(error))

    async def _play(self, request: web.Request) -> web.Response:
        return self._pages.html(request, "play")

    async def _terminal(self, request: web.Request) -> web.StreamResponse:
        socket = web.WebSocketResponse(
            protocols=[PAGE_PROTOCOL],
            max_msg_size=_LARGEST_FRAME,
            heartbeat=_HEARTBEAT_SECONDS,
            compress=False,
            timeout=1,
        )
        await socket.prepare(request)
        hub = self._hub
        link = (
            PageLink(socket, hub, request, self.sign_ins) if socket.ws_protocol else BrowserLink(socket, hub)
        )
        call = Call(link, link, self._settings)
        call.terminal.open(Origin("web", self.address_of(request)))
        self.calls.add(call)
        try:
            await link.carry(call)
            async with asyncio.timeout(2):
                await link.finish()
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
