"""The `--web` listener, which the command line hands to the transports."""

import contextlib
from collections.abc import AsyncIterator

from empire_bridge.server.hub import Hub
from empire_bridge.transports.listeners import bind, let_drain
from empire_bridge.transports.settings import LineSettings, read_address


@contextlib.asynccontextmanager
async def web_listener(
    hub: Hub, place: str, settings: LineSettings, player: int | None = None
) -> AsyncIterator[str]:
    """Yields the address. With a `player`, whoever opens that address is logged in as that country."""
    from empire_bridge.web.site import WebSite  # aiohttp is slow to import

    async with WebSite(hub, settings, host=read_address("web", place)[0]) as site:
        server, address = await bind("web", place, site.new_connection)
        try:
            ticket = "" if player is None else f"#ticket={site.sign_ins.begin(player)}"
            yield f"http://{address}/{ticket}{site.remark}"
        finally:
            server.close()
            await let_drain(lambda: bool(site.calls))
