"""The addresses of the pages for orders and reports, whose code is loaded at the first request."""

from collections.abc import Callable
from functools import cache

from aiohttp import web
from aiohttp.typedefs import Handler

from empire_bridge.server.hub import Hub


def add_order_routes(app: web.Application, hub: Hub, address_of: Callable[[web.Request], str]) -> None:
    @cache
    def desk() -> Handler:
        from empire_bridge.web.order_handlers import OrderDesk

        return OrderDesk(hub, address_of).answer

    async def answer(request: web.Request) -> web.StreamResponse:
        return await desk()(request)

    for path in ("/orders", "/sign-in", "/sign-out", "/withdraw"):
        app.router.add_get(path, answer)
        app.router.add_post(path, answer)
    app.router.add_get("/reports/{country}/{year:-?[0-9]{1,9}}/{quarter:[0-9]{1,9}}", answer)
