"""The server's end of telnet (RFC 854), with echo (857), window size (1073) and terminal type (1091).

Nothing waits for an answer, since many clients never give one.
"""

import re
import struct
from collections.abc import Callable

from empire_bridge.transports.terminal import Terminal

IAC, SE, ARE_YOU_THERE, SB, WILL, WONT, DO, DONT = 255, 240, 246, 250, 251, 252, 253, 254
BINARY, ECHO, SUPPRESS_GO_AHEAD, TERMINAL_TYPE, WINDOW_SIZE = 0, 1, 3, 24, 31

_SEND_TERMINAL_TYPE = bytes([IAC, SB, TERMINAL_TYPE, 1, IAC, SE])
_LONGEST_SUBNEGOTIATION = 64
# Commands that stand for a key: end of file, break, interrupt, abort output and the erasures.
_KEYS = {236: b"\x04", 243: b"\x03", 244: b"\x03", 245: b"\x03", 247: b"\b", 248: b"\x15"}
_PIECE = re.compile(rb"[^\xff]+|\xff[\xfb-\xfe].|\xff[^\xfb-\xfe]", re.DOTALL)


def escape(data: bytes) -> bytes:
    return data.replace(b"\xff", b"\xff\xff")


class _Option:
    """One side of one option, by RFC 1143: one request is out at a time, and no answer is answered."""

    def __init__(self, number: int, yes: int, no: int) -> None:
        self.is_on = self.is_wanted = False
        self._asked: bool | None = None
        self._words = {True: bytes([IAC, yes, number]), False: bytes([IAC, no, number])}

    def ask(self, wanted: bool) -> bytes:
        self.is_wanted = wanted
        if self._asked is not None or self.is_on == wanted:
            return b""
        self._asked = wanted
        return self._words[wanted]

    def hear(self, yes: bool) -> bytes:
        asked, self._asked = self._asked, None
        if asked is not None:
            self.is_on = asked and yes
            return self.ask(self.is_wanted and (yes or not asked))
        if yes == self.is_on:
            return b""
        self.is_on = self.is_wanted = yes
        return self._words[yes]


class Telnet:
    """Passes a client's keys to its terminal, and keeps the terminal's echo, size and type up to date."""

    def __init__(self, terminal: Terminal, send: Callable[[bytes], None]) -> None:
        self._terminal = terminal
        self._send = send
        self._ours = {number: _Option(number, WILL, WONT) for number in (BINARY, SUPPRESS_GO_AHEAD)}
        self._theirs = {
            number: _Option(number, DO, DONT)
            for number in (BINARY, SUPPRESS_GO_AHEAD, TERMINAL_TYPE, WINDOW_SIZE)
        }
        self._edits_own_lines = self._at_password = False
        self._unfinished = b""
        self._subnegotiation: bytes | None = None

    def offer(self, *, echo: bool, ask_about_terminal: bool) -> None:
        options = []
        if echo:
            self._ours[ECHO] = _Option(ECHO, WILL, WONT)
            self._terminal.before_prompt = self._before_prompt
            options += [self._ours[ECHO], self._ours[SUPPRESS_GO_AHEAD]]
        if ask_about_terminal:
            options += [self._theirs[WINDOW_SIZE], self._theirs[TERMINAL_TYPE]]
        self._send(b"".join(option.ask(True) for option in options))

    def receive(self, data: bytes) -> None:
        data = self._unfinished + data
        keys, answers = bytearray(), bytearray()
        position, was_asked_if_there = 0, False
        while match := _PIECE.match(data, position):
            piece, position = match[0], match.end()
            if piece[0] != IAC or piece[1] == IAC:
                piece = piece.replace(b"\xff\xff", b"\xff")
                if self._subnegotiation is None:
                    keys += piece
                else:
                    self._subnegotiation = (self._subnegotiation + piece)[:_LONGEST_SUBNEGOTIATION]
                continue
            if piece[1] == SE and self._subnegotiation:
                self._take_report(self._subnegotiation[0], self._subnegotiation[1:])
            self._subnegotiation = b"" if piece[1] == SB else None
            if len(piece) == 3:
                answers += self._negotiate(piece[1], piece[2])
            keys += _KEYS.get(piece[1], b"")
            was_asked_if_there |= piece[1] == ARE_YOU_THERE
        self._unfinished = data[position:]
        self._send(bytes(answers))
        self._terminal.receive(bytes(keys))
        if was_asked_if_there:
            self._terminal.notice("[Yes, Empire is here.]")

    def _take_report(self, option: int, report: bytes) -> None:
        if option == WINDOW_SIZE and len(report) == 4:
            self._terminal.resize(*struct.unpack(">HH", report))
        elif option == TERMINAL_TYPE and report.startswith(b"\0"):
            self._terminal.set_type(report[1:].decode("latin-1"))

    def _negotiate(self, verb: int, number: int) -> bytes:
        about_us, yes = verb in (DO, DONT), verb in (DO, WILL)
        option = (self._ours if about_us else self._theirs).get(number)
        if option is None:
            return bytes([IAC, WONT if about_us else DONT, number]) if yes else b""
        was_on, was_wanted = option.is_on, option.is_wanted
        answer = option.hear(yes)
        if number == TERMINAL_TYPE and option.is_on and not was_on:
            answer += _SEND_TERMINAL_TYPE
        if about_us and number != BINARY and ECHO in self._ours:
            if was_wanted and not option.is_wanted:
                # A client that has refused our echo even for a password is not asked again.
                self._at_password &= not (number == ECHO and self._edits_own_lines)
                self._edits_own_lines = True
            elif number == ECHO and option.is_wanted and not was_wanted:
                self._edits_own_lines = False
            answer += self._settle_echo()
        return answer

    def _before_prompt(self, hidden: bool) -> None:
        self._at_password = hidden
        if self._edits_own_lines:
            self._send(self._settle_echo())

    def _settle_echo(self) -> bytes:
        """A client in line mode shows its own typing, unless we claim the echo and then send none."""
        echo = self._at_password or not self._edits_own_lines
        self._terminal.set_echo(echo)
        return self._ours[ECHO].ask(echo)
