"""Answers the jobs and visits that come by the control socket."""

import asyncio
import json
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

from empire_bridge.seats import wire
from empire_bridge.seats.jobs import Owner, run_job
from empire_bridge.seats.seat import Answer
from empire_bridge.server.hub import Hub
from empire_bridge.server.visit import Visit, log
from empire_bridge.server.visitors import Origin, TurnedAway
from empire_bridge.store import NotSaved
from empire_bridge.system.control_listener import control_listener
from empire_formats.errors import EmpireError
from empire_port.events import Continue, EndOfFile, HangUp, Interrupt, Line, Pause, Prompt, event_from_json

_PARTING_SECONDS = 1.0


class _Relay:
    """The display of a visitor in another process."""

    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self._writer = writer
        self.visit: Visit | None = None
        self.columns = self.rows = 0

    def show(self, output: Sequence[str | Pause], prompt: Prompt | None, refused: bool = False) -> None:
        is_wanted = self.visit and self.visit.is_program and not refused
        sightings = self.visit.sightings if self.visit and is_wanted else ()
        self._write(wire.encode_answer(Answer([*output], prompt, sightings), refused))
        if prompt is None:
            self._writer.close()

    def notice(self, text: str) -> None:
        self._write(wire.encode(notice=text))

    def _write(self, message: bytes) -> None:
        if self._writer.transport.get_write_buffer_size() > wire.LONGEST_MESSAGE:
            self._writer.transport.abort()
        elif not self._writer.is_closing():
            self._writer.write(message)


@asynccontextmanager
async def control_socket(hub: Hub) -> AsyncIterator[None]:
    conversations: dict[asyncio.Task[Any], asyncio.StreamWriter] = {}

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.create_task(_converse(hub, reader, writer))
        conversations[task] = writer
        task.add_done_callback(conversations.pop)

    try:
        async with control_listener(hub.game.path, accept, wire.LONGEST_MESSAGE):
            yield
    finally:
        if conversations:
            await asyncio.wait(conversations, timeout=_PARTING_SECONDS)
        for writer in conversations.values():
            writer.transport.abort()


async def _converse(hub: Hub, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    try:
        if not (line := await reader.readline()):
            return
        request = json.loads(line)
        if request.get("version") != wire.VERSION:
            raise EmpireError("The running server is of another release. Restart it.")
        if "job" in request:
            result = run_job(Owner(hub.game, hub), request["job"], request["arguments"])
            writer.write(wire.encode(result=result))
        else:
            await _relay_visit(hub, request["visit"], reader, writer)
    except (EmpireError, TurnedAway) as error:
        writer.write(wire.encode(error=str(error), refused=isinstance(error, NotSaved)))
    except ConnectionError:
        pass
    except Exception as error:
        log.exception("a request on the control socket failed")
        writer.write(wire.encode(error=f"The server could not do that: {error!r}"))
    finally:
        writer.close()
        with suppress(OSError):
            await writer.wait_closed()


async def _relay_visit(
    hub: Hub, wanted: dict[str, Any], reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    country, local = wanted.get("country"), wanted.get("local", False)
    origin = Origin(**wanted.get("origin", {"transport": "console" if local else "program"}))
    is_seat = "origin" not in wanted  # and not a terminal, such as a door's
    relay = _Relay(writer)
    relay.visit = visit = hub.open(relay, origin, country=country, local=local, program=is_seat and not local)
    visit.asks_for_each_part = is_seat
    try:
        while line := await reader.readline():
            message = json.loads(line)
            relay.columns, relay.rows = message.get("window", (0, 0))
            event = event_from_json(message["event"])
            if isinstance(event, Line | Interrupt | EndOfFile | Continue):
                visit.send(event)
            elif isinstance(event, HangUp):
                visit.hang_up(event)
    finally:
        visit.close()
