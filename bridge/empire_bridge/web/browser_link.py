"""A browser's WebSocket as a terminal's link.

Binary frames carry the terminal's bytes, in UTF-8, both ways. Text frames go to the page alone, as JSON:
first `{"version": 1, "columnFirst": bool}`, then `{"hidden": bool}` when the prompt changes kind, and
`{"report", "typed", "text"}` for each reply to this player's own `map` or `census`. So the live map can
show nothing that the terminal has not, and a telegram that imitates a census cannot draw on it.
"""

import json
from collections.abc import Sequence
from typing import Any

from aiohttp import WSMsgType, web

from empire_bridge.server.limits import Limits
from empire_bridge.server.visitors import Display, Gate, Keyboard, Origin, Typed
from empire_port.discipline import printable
from empire_port.events import Line, Pause, Prompt

_REPORTS = ("map", "census")


class BrowserLink:
    """Both the link and, so as to see lines and replies as they pass, the gate of one `Call`."""

    largest_write = 64 * 1024

    def __init__(self, socket: web.WebSocketResponse, gate: Gate, page_facts: dict[str, Any]) -> None:
        self._socket = socket
        self._gate = gate
        self._for_page = [page_facts]
        self._prompt: Prompt | None = None
        self._report = ""
        self._typed = ""

    # As a link.

    async def read(self) -> bytes:
        message = await self._socket.receive()
        if message.type is WSMsgType.BINARY:
            return bytes(message.data)
        if message.type is WSMsgType.TEXT:
            return str(message.data).encode(errors="replace")
        raise ConnectionResetError

    async def write(self, data: bytes) -> None:
        while self._for_page:
            await self._socket.send_str(json.dumps(self._for_page.pop(0)))
        await self._socket.send_bytes(data)

    # As a gate, with the screen and the keyboard of its one visit.

    @property
    def limits(self) -> Limits:
        return self._gate.limits

    def open(self, screen: Display, origin: Origin) -> Keyboard:
        self._screen = screen
        self._keyboard = self._gate.open(self, origin)
        return self

    def send(self, event: Typed) -> None:
        if isinstance(event, Line) and self._prompt and self._prompt.at_command:
            word = (event.text.split() or ["?"])[0]
            self._report = next((name for name in _REPORTS if name.startswith(word)), "")
            self._typed = event.text
        elif isinstance(event, Line) and self._report:
            self._typed += f" {event.text}"
        self._keyboard.send(event)

    def close(self) -> None:
        self._keyboard.close()

    def show(self, output: Sequence[str | Pause], prompt: Prompt | None, refused: bool = False) -> None:
        if self._report:
            text = printable("".join(part for part in output if isinstance(part, str)))
            self._for_page.append({"report": self._report, "typed": self._typed, "text": text})
        if prompt is None or prompt.at_command:
            self._report = ""
        if prompt and prompt.hidden != bool(self._prompt and self._prompt.hidden):
            self._for_page.append({"hidden": prompt.hidden})
        self._prompt = prompt
        self._screen.show(output, prompt, refused)

    def notice(self, text: str) -> None:
        self._screen.notice(text)
