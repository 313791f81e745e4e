"""A hub for a transport that runs in a process of its own, such as a BBS door."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import asdict

from empire_bridge.seats import wire
from empire_bridge.seats.access import GameFile
from empire_bridge.seats.connection import OwnerConnection, ServerGone
from empire_bridge.server.hub import Hub
from empire_bridge.server.limits import Limits
from empire_bridge.server.visitors import Display, Gate, Keyboard, Origin, Typed
from empire_formats.errors import EmpireError
from empire_port.events import HangUp, Pause, event_to_json

_PARTING_SECONDS = 5.0


class _RemoteVisit:
    def __init__(self, game: GameFile, display: Display, origin: Origin) -> None:
        self._display: Display | None = display
        self.connection = OwnerConnection(game, visit={"origin": asdict(origin)})
        self.task = asyncio.create_task(self._relay())

    def send(self, event: Typed | HangUp) -> None:
        window = (self._display.columns, self._display.rows) if self._display else (0, 0)
        self.connection.write(event=event_to_json(event), window=window)

    def close(self, event: HangUp | None = None, *, may_wait: bool = True) -> None:
        self._display = None
        if may_wait and event is None:
            self.connection.close()
        else:
            self.send(event or HangUp())

    async def _relay(self) -> None:
        with closing(self.connection):
            while True:
                try:
                    message = await asyncio.to_thread(self.connection.read)
                except EmpireError as error:
                    # A caller is not told where the game's file lies.
                    words = ServerGone.FOR_PLAYERS if isinstance(error, ServerGone) else error
                    message = {"output": [f"\n{words}\n"], "prompt": None, "sightings": (), "refused": False}
                if "notice" in message:
                    if self._display:
                        self._display.notice(message["notice"])
                    continue
                output, prompt, *_ = wire.decode_answer(message)
                if self._display:
                    shown = [part for part in output if isinstance(part, str | Pause)]
                    self._display.show(shown, prompt, message["refused"])
                if prompt is None:
                    return


class _RemoteHub:
    def __init__(self, game: GameFile) -> None:
        self.limits = Limits()  # for the transport; the server applies its own
        self._game = game
        self._visits: list[_RemoteVisit] = []

    def open(self, display: Display, origin: Origin) -> Keyboard:
        self._visits.append(_RemoteVisit(self._game, display, origin))
        return self._visits[-1]

    async def close(self) -> None:
        for visit in self._visits:
            await asyncio.wait([visit.task], timeout=_PARTING_SECONDS)
            visit.connection.close()


@asynccontextmanager
async def reach_hub(file: GameFile) -> AsyncIterator[Gate]:
    """The hub of the game's server or, when none runs, one of our own. Either way its visitors are remote."""
    game = file.own_unless_served()
    hub = Hub(game, file.wiring) if game else _RemoteHub(file)
    try:
        yield hub
    finally:
        await hub.close()
        if game:
            game.close()
