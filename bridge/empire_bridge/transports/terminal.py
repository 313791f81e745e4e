"""Connects a `Wire` to a visit: applies the line discipline to its input, and queues its output.

A line is read only once the last reply has gone out. So lines typed ahead queue in order, and a client
that does not read has at most one reply waiting for it.
"""

import asyncio
import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from empire_bridge.seats.seat import Art
from empire_bridge.server.visitors import Gate, Keyboard, Origin, TurnedAway
from empire_bridge.store.plain_text import prompt_words
from empire_bridge.transports import framing
from empire_bridge.transports.modem_watch import ModemWatch
from empire_bridge.transports.output_queue import OutputQueue, Wire
from empire_bridge.transports.settings import LineSettings
from empire_bridge.transports.utf8_check import Utf8Check
from empire_formats.typed_text import FRAMES
from empire_port.discipline import Discipline, OriginalDiscipline
from empire_port.events import CarrierLoss, HangUp, Interrupt, Line, Pause, Prompt

log = logging.getLogger("empire")

_XON, _XOFF = b"\x11", b"\x13"
_MOST_TYPED_AHEAD = 16 * 1024  # beyond this the sender is made to wait; nothing is dropped
_MOST_TYPED_AHEAD_SERIAL = 1024 * 1024  # a serial line is always read, to notice the carrier going
_KEYS_PER_TURN = 256  # then the other visitors get a turn
_PASTE_GAP_SECONDS = 0.5  # with no key for this long, a paste is over
_LINGER_SECONDS = 10  # for a terminal that has stopped reading to take its last words
_SEQUENCE_SECONDS = 0.4  # the bytes of one key come closer together than this
_MODEM_HOLD_SECONDS = 0.08  # and those of a modem's message than this, even at 300 baud
_LARGEST_WINDOW = 999
_DROPPED = "What you typed ahead has been dropped.\n"
_PASSWORD_SHOWS = "Warning! Your terminal shows all that you type, even passwords."

_ANSI_TYPES = re.compile(
    r"ansi|xterm|vt[1-5][0-9][0-9]|vtnt|linux|screen|tmux|rxvt|putty|syncterm|amiga|color|tintin|mudlet"
)
_ENCODING_OF_TYPE = {"syncterm": "cp437", "ansi-bbs": "cp437", "pcansi": "cp437", "amiga": "latin-1"}


def _encode_art(art: Art, encoding: str) -> bytes:
    has_frames = "\u2550".encode(encoding, "ignore")
    return (
        (art.ansi if has_frames else art.ansi.translate(FRAMES))
        .replace("\n", "\r\n")
        .encode(encoding, "replace")
    )


class Terminal:
    """`columns` and `rows` are 0 while unknown. `ansi` says whether the terminal takes colour codes."""

    def __init__(self, wire: Wire, gate: Gate, settings: LineSettings) -> None:
        self.columns, self.rows, self.ansi = settings.columns, settings.rows, bool(settings.ansi)
        self.before_prompt: Callable[[bool], None] | None = None  # is told whether the answer is hidden
        self._echo, self._guesses_echo = settings.echo, settings.guess_echo
        self._is_original = settings.discipline == "original"
        self._owes_warning = settings.echo and not self._is_original
        self._wire = wire
        self._gate = gate
        self._settings = settings
        self._loop = asyncio.get_running_loop()
        self._output = OutputQueue(wire, settings.pace, self._output_has_gone)
        self._utf8_check: Utf8Check | None = None
        self._remarks: list[str] = []  # to go above the next reply
        self._set_parity(settings.parity)
        self._visit: Keyboard | None = None
        self._prompt: Prompt | None = None  # None while the game has the last line
        self._prompt_words = ""
        self._held_echo = b""  # the end of a line, kept to share one write with its reply
        self._first_line = b""  # as it came, in case its Enter shows that it has parity
        self._before_first_line = True
        self._is_busy = False  # more of the reply is to come
        self._printing = self._read_is_due = self._input_ended = self._visit_ended = self._closed = False
        self._linger: asyncio.TimerHandle | None = None
        self._is_serial = False
        self._modem: ModemWatch | None = None
        self._last_key_at = 0.0

    @property
    def encoding(self) -> str:
        return self._discipline.encoding

    # From the wire.

    def open(self, origin: Origin, name_hint: str = "") -> None:
        """Start the visit. The hint can be recalled at the first prompt like an earlier line."""
        self._is_serial = origin.serial
        if self._settings.watch_modem:
            hold = _MODEM_HOLD_SECONDS if origin.serial else 0
            self._modem = ModemWatch(self._type, self._cut_off, hold, answered=origin.transport == "door")
        if name_hint := re.sub("[^ -~]", "", name_hint):
            self._discipline.type(f"{name_hint}\r".encode())
            self._discipline.read()
        try:
            self._visit = self._gate.open(self, replace(origin, is_original=self._is_original))
        except TurnedAway as refusal:
            self.show([f"{refusal}\n"], None)

    def resize(self, columns: int, rows: int) -> None:
        self.columns = min(columns, _LARGEST_WINDOW) or self.columns
        self.rows = min(rows, _LARGEST_WINDOW) or self.rows

    def set_type(self, name: str) -> None:
        """Take what can be told from the name that the terminal gives for its type."""
        if self._settings.ansi is None:
            self.ansi = bool(_ANSI_TYPES.search(name.lower()))
        if self._utf8_check and (encoding := _ENCODING_OF_TYPE.get(name.lower())):
            self._utf8_check = None
            self._discipline.set_encoding(encoding)

    def set_echo(self, echo: bool) -> None:
        """Take the protocol's word on whether we echo, or the terminal shows its own typing."""
        self._echo, self._guesses_echo = echo and self._settings.echo, False
        if self._must_warn_at(self._prompt):
            self.notice(_PASSWORD_SHOWS)

    def receive(self, data: bytes) -> None:
        if data:
            (self._modem.feed if self._modem else self._type)(data)

    def _type(self, data: bytes) -> None:
        if not data or (self._visit_ended and not self._output.stopped):
            return
        if self._parity == "auto" and self._before_first_line:
            data = self._look_for_parity(data)
        if self._parity in framing.ADD_PARITY:
            data = data.translate(framing.STRIP_PARITY)
        if self._settings.xonxoff and (_XON in data or _XOFF in data):
            self._output.stopped = data.rfind(_XOFF) > data.rfind(_XON)
            data = data.translate(None, _XON + _XOFF)
        if self._guesses_echo and re.search(b"[ -~]", data):
            # A client that edits and echoes for itself sends nothing before the end of a line.
            self._guesses_echo = b"\n" in data
            self._echo = not self._guesses_echo
        if self._utf8_check:
            data = self._check_encoding(self._utf8_check, data)
        if self._loop.time() - self._last_key_at > _SEQUENCE_SECONDS:
            self._discipline.end_sequence()
        self._last_key_at = self._loop.time()
        if data.strip(b"\n\0") and not self._is_original:  # those two may be the rest of an Enter
            self._output.skip_pauses()
        if self._discipline.type(data, printing=self._printing or self._is_busy):
            self._stop_printing()
        if self._discipline.typed_ahead > _MOST_TYPED_AHEAD_SERIAL:
            self.dismiss("Too much has been typed ahead.")
        elif self._discipline.typed_ahead > _MOST_TYPED_AHEAD and not self._is_serial:
            self._wire.set_reading(False)
        self._read()
        self._output.flush()

    def end_input(self) -> None:
        """No more will be typed. Hang up after the lines that are waiting."""
        if self._modem:
            self._modem.release()
        self._input_ended = True
        self._output.stopped = False
        self._output.flush()

    def dismiss(self, reason: str) -> None:
        """Log the visitor off, say why, and close the wire."""
        if not self._visit_ended:
            self._leave(may_wait=False)
            self.show([f"\n{reason}\n"], None)

    def set_wire_full(self, full: bool) -> None:
        self._output.wire_is_full = full
        if not full:
            self._output.flush()

    def hang_up(self) -> None:
        """The wire has gone."""
        self._closed = self._visit_ended = True
        self._output.discard()
        if self._linger:
            self._linger.cancel()
        self._lose_line()

    # From the game.

    def show(self, output: Sequence[str | Pause], prompt: Prompt | None, refused: bool = False) -> None:
        if self._visit_ended:
            return
        if refused and prompt:
            self._loop.call_later(_PASTE_GAP_SECONDS, self._refuse_when_quiet, output, prompt, False)
            return
        self._prompt = None
        if self.before_prompt:
            self.before_prompt(bool(prompt and prompt.hidden))
        if self._must_warn_at(prompt):
            self._remarks.append(f"{_PASSWORD_SHOWS}\n")
        output, self._remarks = [*self._remarks, *output], []
        self._is_busy = bool(prompt and prompt.busy)
        self._prompt = None if self._is_busy else prompt
        self._prompt_words, self._printing = prompt_words(output), True
        if prompt is None:
            self._visit = None
            self._end()
        self._put(output)

    def notice(self, text: str) -> None:
        if not self._visit_ended:
            self._put_above_prompt(f"{text}\n")

    # Output.

    def _put(self, output: Sequence[str | Pause], tail: bytes = b"") -> None:
        head, self._held_echo = self._held_echo, b""
        text: list[str] = []
        for part in output:
            if isinstance(part, Art) and self.ansi:
                self._queue(head + self._discipline.render("".join(text)) + _encode_art(part, self.encoding))
                head, text = b"", []
            elif isinstance(part, str):
                text.append(part)
            else:
                self._queue(head + self._discipline.render("".join(text)))
                self._output.add(part)
                head, text = b"", []
        self._queue(head + self._discipline.render("".join(text)) + tail)
        self._output.flush()
        if self._output.queued > self._gate.limits.queued_output:
            log.warning("a terminal was cut off with %d bytes of output unread", self._output.queued)
            self._cut_off()

    def _must_warn_at(self, prompt: Prompt | None) -> bool:
        """True just once, at the first password that the terminal itself will show."""
        is_due = bool(self._owes_warning and prompt and prompt.hidden and not self._echo)
        self._owes_warning &= not is_due
        return is_due

    def _put_above_prompt(self, text: str) -> None:
        if self._prompt is None:
            self._put([text])
        else:
            self._put(["\n", text, self._prompt_words], self._discipline.retype() if self._echo else b"")

    def _queue(self, data: bytes) -> None:
        table = framing.ADD_PARITY.get(self._parity)
        self._output.add(data.translate(table) if table else data)

    def _stop_printing(self) -> None:
        self._output.discard()
        if self._prompt and self._prompt.cancellable:
            self._discipline.press_interrupt()
        # A command that is over has no poll left, and the interrupt would cut the next one short.
        elif self._visit and not (self._prompt and self._prompt.at_command):
            self._visit.send(Interrupt())
        self._put_above_prompt("")

    def _output_has_gone(self) -> None:
        self._printing = False
        if self._visit_ended:
            if not self._closed:
                self._closed = True
                self._wire.close()
        elif self._prompt and not self._read_is_due and (self._discipline.typed_ahead or self._input_ended):
            self._read_is_due = True
            self._loop.call_soon(self._read_in_turn)

    # Input.

    def _read_in_turn(self) -> None:
        self._read_is_due = False
        if self._input_ended and not self._discipline.typed_ahead and self._prompt:
            self._lose_line()
            self._end()
        self._read()
        self._output.flush()

    def _read(self) -> None:
        prompt, visit = self._prompt, self._visit
        if not (prompt and visit and self._output.is_empty) or self._output.wire_is_full:
            return
        echo, event = self._discipline.read(
            hidden=prompt.hidden, secret=prompt.secret, cancellable=prompt.cancellable, keys=_KEYS_PER_TURN
        )
        echo = echo if self._echo else b""
        if self._discipline.typed_ahead <= _MOST_TYPED_AHEAD:
            self._wire.set_reading(True)
        if event is None:
            self._queue(echo)
        elif isinstance(event, Line) and self._is_noise(event.text):
            self._queue(echo + self._discipline.render(self._prompt_words))
        else:
            self._held_echo, self._prompt, self._before_first_line = echo, None, False
            visit.send(event)

    def _refuse_when_quiet(self, output: Sequence[str | Pause], prompt: Prompt, dropped: bool) -> None:
        """The rest of a paste would answer the wrong questions, so all of it goes before we ask again."""
        if not self._visit_ended and self._discipline.drop_typed_ahead():
            self._wire.set_reading(True)
            self._loop.call_later(_PASTE_GAP_SECONDS, self._refuse_when_quiet, output, prompt, True)
        else:
            self.show([_DROPPED, *output] if dropped else output, prompt)

    def _is_noise(self, line: str) -> bool:
        return self._before_first_line and self._settings.modem_noise and framing.is_modem_noise(line)

    def _check_encoding(self, check: Utf8Check, data: bytes) -> bytes:
        data = check.feed(data)
        if check.found:
            self._utf8_check = None
            if check.found != "utf-8":
                self._discipline.set_encoding(check.found)
                self._remarks.append(f"Your terminal does not send UTF-8, so {check.found} will be used.\n")
        return data

    def _look_for_parity(self, data: bytes) -> bytes:
        """Return what to type: all of the first line again, if it turns out to have had parity."""
        already_typed = self._first_line
        line = (already_typed + data).rpartition(b"\r")[2].lstrip(b"\n")
        name, enter, _ = line.partition(framing.EVEN_RETURN)
        if not (enter and framing.has_even_parity(name)):
            self._first_line = line[-self._gate.limits.line_length :]
            return data
        self._set_parity("even")
        if already_typed:
            self._put_above_prompt("")
        return line

    def _set_parity(self, parity: str) -> None:
        self._parity = parity
        encoding = "ascii" if parity in framing.ADD_PARITY else self._settings.encoding
        kind = OriginalDiscipline if self._is_original else Discipline
        self._discipline = kind(encoding, self._gate.limits.line_length)
        self._utf8_check = Utf8Check() if encoding == "utf-8" and not self._is_original else None
        self._remarks = []

    # Leaving.

    def _cut_off(self) -> None:
        self.hang_up()
        self._wire.abort()

    def _lose_line(self) -> None:
        if self._is_original:
            # The original obeys what was typed so far. Half a password must stay out of the journal.
            is_secret = self._prompt is None or self._prompt.secret
            self._leave(CarrierLoss("" if is_secret else self._discipline.unfinished_line))
        else:
            self._leave()

    def _leave(self, event: HangUp | None = None, *, may_wait: bool = True) -> None:
        visit, self._visit, self._prompt = self._visit, None, None
        if visit:
            visit.close(event, may_wait=may_wait)

    def _end(self) -> None:
        self._visit_ended = True
        self._wire.set_reading(True)
        self._abort_if_stuck(-1)

    def _abort_if_stuck(self, sent_before: int) -> None:
        if self._output.sent == sent_before:
            self._wire.abort()
        else:
            self._linger = self._loop.call_later(_LINGER_SECONDS, self._abort_if_stuck, self._output.sent)
