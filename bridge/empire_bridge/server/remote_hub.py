"""A hub for a transport that runs in a process of its own, such as a BBS door."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict

from empire_bridge.seats import wire
from empire_bridge.seats.access import own_unless_served
from empire_bridge.seats.remote_access import ServerGone, connect
from empire_bridge.server.hub import Hub
from empire_bridge.server.limits import Limits
from empire_bridge.server.visitors import Gate, Keyboard, Origin, Screen, Typed
from empire_bridge.store.database import StrPath
from empire_port.events import HangUp, Pause, event_to_json

_PARTING_SECONDS = 5.0


class _RemoteVisit:
    def __init__(self, path: StrPath, screen: Screen, origin: Origin) -> None:
        self._screen: Screen | None = screen
        self._unsent = [wire.encode(version=wire.VERSION, visit={"origin": asdict(origin)})]
        self._writer: asyncio.StreamWriter | None = None
        self.task = asyncio.create_task(self._run(path))

    def send(self, event: Typed | HangUp) -> None:
        message = wire.encode(event=event_to_json(event))
        if self._writer is None:
            self._unsent.append(message)
        elif not self._writer.is_closing():
            self._writer.write(message)

    def close(self) -> None:
        self._screen = None
        self.send(HangUp())

    async def _run(self, path: StrPath) -> None:
        last_words = "The game's server has stopped. Every command that it answered is saved."
        with suppress(ServerGone, OSError):
            reader, writer = await asyncio.open_unix_connection(
                sock=connect(path), limit=wire.LONGEST_MESSAGE
            )
            self._writer = writer
            writer.writelines(self._unsent)
            try:
                while (line := await reader.readline()).endswith(b"\n"):
                    message = json.loads(line)
                    if "error" in message:
                        last_words = message["error"]
                    elif self._screen and "notice" in message:
                        self._screen.notice(message["notice"])
                    elif self._screen:
                        output, prompt = wire.decode_reply(message)
                        shown = [part for part in output if isinstance(part, str | Pause)]
                        self._screen.show(shown, prompt, message["refused"])
                        if prompt is None:
                            return
            finally:
                writer.close()
        if self._screen:
            self._screen.show([f"\n{last_words}\n"], None)


class _RemoteHub:
    def __init__(self, path: StrPath) -> None:
        self.limits = Limits()  # for the transport; the server applies its own
        self._path = path
        self._visits: list[_RemoteVisit] = []

    def open(self, screen: Screen, origin: Origin) -> Keyboard:
        self._visits.append(_RemoteVisit(self._path, screen, origin))
        return self._visits[-1]

    async def close(self) -> None:
        for visit in self._visits:
            visit.close()
        if self._visits:
            await asyncio.wait([visit.task for visit in self._visits], timeout=_PARTING_SECONDS)


@asynccontextmanager
async def reach_hub(path: StrPath, *, original: StrPath | None = None) -> AsyncIterator[Gate]:
    """The hub of the game's server or, when none runs, one of our own. Either way its visitors are remote."""
    game = own_unless_served(path, original=original)
    hub = Hub(game) if game else _RemoteHub(path)
    try:
        yield hub
    finally:
        await hub.close()
        if game:
            game.close()
