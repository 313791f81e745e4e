"""Runs `empire play --solo --web`: a server on loopback for one player, whose browser it opens."""

import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager

from empire_bridge.seats.wiring import Wiring
from empire_bridge.server.hub import Hub
from empire_bridge.server.limits import Limits
from empire_bridge.server.process import running_hub
from empire_bridge.store import LiveGame


async def play_in_browser(
    game: LiveGame, wiring: Wiring, listen: Callable[[Hub], AbstractAsyncContextManager[str]]
) -> None:
    async with running_hub(game, wiring, Limits(idle_seconds=sys.maxsize)) as hub, listen(hub) as address:
        print(f"Play at {address}\nPress ^C here when you have finished. Every move is saved.", flush=True)
        # Opening some browsers does not return until they close.
        threading.Thread(target=webbrowser.open, args=address.split()[:1], daemon=True).start()
        await hub.finished()
