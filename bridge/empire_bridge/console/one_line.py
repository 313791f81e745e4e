"""Hosting as the first Amiga release did: one caller at a time, or else the host at the console."""

import argparse
import asyncio
import logging
import os
import signal
import sys
from contextlib import nullcontext, suppress
from dataclasses import replace

from empire_bridge.server.hub import Hub
from empire_bridge.server.visit import log
from empire_bridge.server.visitors import TurnedAway
from empire_bridge.store import NotSaved
from empire_bridge.store.plain_text import LONGEST_LINE, plain_line
from empire_bridge.system.keyboard import settings_kept
from empire_bridge.system.signals import QUIT_KEY, fail_reads_in_background, on_signals
from empire_bridge.system.threads import in_daemon_thread
from empire_bridge.transports.listeners import LISTENER_KINDS, listening
from empire_formats.errors import EmpireError
from empire_formats.typed_text import decode_typed
from empire_port.events import HOST, HostMessage

PRIVATE = "private"
_SPEED = 1200
_POLL_SECONDS = 0.05
_COMMANDS = "Type play, message or QUIT."


def check_flags(args: argparse.Namespace) -> None:
    asked = [kind for kind in LISTENER_KINDS for _ in getattr(args, kind)]
    if args.one_line == PRIVATE and asked:
        raise EmpireError(f"--one-line {PRIVATE} takes no callers, so it can't go with --{asked[0]}")
    if args.one_line != PRIVATE and (len(asked) != 1 or asked == ["web"]):
        raise EmpireError(
            "--one-line needs exactly one of --serial, --pty, --raw, --telnet and --rlogin, "
            f"or else the word {PRIVATE}"
        )


async def serve(hub: Hub, args: argparse.Namespace) -> None:
    log.setLevel(logging.WARNING)  # this screen is also the one that the host plays on
    hub.limits = replace(hub.limits, seat_wait_seconds=0)  # it would keep the only line busy
    console = _Console(hub)
    if args.one_line == PRIVATE:
        await console.play()
        return
    args.serial = [_at_usual_speed(each) for each in args.serial]
    with settings_kept(args.serial[0].partition(",")[0]) if args.serial else nullcontext():
        async with listening(hub, args) as (listener,):
            print(f"Listening: {listener}\n{_COMMANDS}", flush=True)
            obeying = asyncio.create_task(console.obey())
            await hub.finished()
            obeying.cancel()


def _at_usual_speed(flag: str) -> str:
    """A speed that the host gives comes later, and so wins."""
    place, _, settings = flag.partition(",")
    return f"{place},baud={_SPEED},{settings}"


class _Console:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._host_wants_to_play = False
        hub.doorkeeper = self._admit

    def _admit(self, is_local: bool) -> None:
        if self._hub.visits or (self._host_wants_to_play and not is_local):
            raise TurnedAway("The line is busy. Try again later.")

    async def obey(self) -> None:
        """Until standard input ends. The line is still served after that."""
        while (line := await _read_line()) is not None:
            word, _, rest = line.strip().partition(" ")
            if word == "play":
                await self.play()
                print(_COMMANDS, flush=True)
            elif word == "message":
                await self._message(rest)
            elif word == "QUIT":
                self._quit()
            elif word:
                print(_COMMANDS, flush=True)

    async def play(self) -> None:
        """The host's visit is `empire play`, which has the terminal until it ends."""
        hub = self._hub
        self._host_wants_to_play = True
        if hub.visits:
            print("You will be next, when the caller has left.", flush=True)
        while hub.visits:
            await asyncio.sleep(_POLL_SECONDS)
        on_signals((signal.SIGINT, QUIT_KEY), lambda: None)  # these keys are the player's now
        try:
            command = [sys.executable, "-P", "-m", "empire_bridge", "play", os.path.abspath(hub.game.path)]
            await (await asyncio.create_subprocess_exec(*command)).wait()
        finally:
            on_signals([signal.SIGINT], hub.shut_down)
            self._host_wants_to_play = False

    async def _message(self, text: str) -> None:
        if self._has_player() and not text:
            print("Message: ", end="", flush=True)
            text = await _read_line() or ""
        if not self._has_player():
            print("Nobody is playing.", flush=True)
        elif text.strip():
            self._tell(f"Message from the host: {text.strip()}")

    def _quit(self) -> None:
        if self._has_player():
            self._tell("The host needs the machine back. Please finish, and type bye.")
        self._hub.shut_down(wait=True)

    def _has_player(self) -> bool:
        return bool(self._hub.game.playing())

    def _tell(self, text: str) -> None:
        try:
            self._hub.game.step(HOST, HostMessage(plain_line(text)[:LONGEST_LINE]))
        except NotSaved as error:
            print(error, flush=True)
        else:
            print("The caller will be told after their next command.", flush=True)


async def _read_line() -> str | None:
    """One line and no more, so that what follows is left for the host's visit."""

    def read() -> bytes:
        with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as typed:
            return typed.readline(4 * LONGEST_LINE)
        return b""

    fail_reads_in_background()
    line = await in_daemon_thread(read)
    return decode_typed(line) if line else None
