"""The `--web` listener, which the command line hands to the transports."""

import contextlib
from collections.abc import AsyncIterator

from empire_bridge.server.hub import Hub
from empire_bridge.transports.listeners import bind, let_drain
from empire_bridge.transports.settings import LineSettings, read_address


@contextlib.asynccontextmanager
async def web_listener(hub: Hub, place: str, settings: LineSettings) -> AsyncIterator[str]:
    from empire_bridge.web.site import Site  # aiohttp is slow to import

    async with Site(hub, settings, host=read_address("web", place)[0]) as site:
        server, address = await bind("web", place, site.new_connection)
        try:
            yield f"http://{address}/{site.remark}"
        finally:
            server.close()
            await let_drain(lambda: bool(site.calls))
