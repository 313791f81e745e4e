"""Servers and callers for the tests of terminals."""

import argparse
import asyncio
import os
import queue
import select
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

from empire_bridge.server.limits import Limits
from empire_bridge.server.visitors import TurnedAway
from empire_bridge.transports.listeners import add_listener_flags, listening
from empire_bridge.web.listener import web_listener
from empire_port.events import Interrupt, Line, Pause, Prompt

EMPIRE = [sys.executable, "-m", "empire_bridge"]
PATIENCE = 30

PASSWORD = "swordfish"
RLOGIN = b"\0secret\0Avalon\0xtrn=empire/38400\0"


def founding(name):
    """Each line of founding a country and settling a sector, after the prompt that it answers."""
    return [
        ("name: ", name),
        ("? ", "y"),
        (": ", "creationpassword"),
        ("password: ", PASSWORD),
        (": ", PASSWORD),
        ("Command: ", "move c 0,1 20 r"),
        (":0,2> ", "e"),
    ]


SETTLED = "Sector 0,2 is now yours."


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


def with_even_parity(data):
    return bytes(byte | 0x80 if bin(byte).count("1") % 2 else byte for byte in data)


class Caller:
    """The far end of a socket, pty or pipe. `heard` is every byte that it has been sent."""

    def __init__(self, reading, writing=None):
        self.heard = b""
        self._unclaimed = b""
        self._reading, self._writing = reading, writing or reading

    @classmethod
    def dial(cls, address):
        host, _, port = address.rpartition(":")
        connection = socket.create_connection((host, int(port)))
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return cls(connection)

    @classmethod
    def open(cls, path):
        return cls(os.fdopen(os.open(path, os.O_RDWR | os.O_NOCTTY), "r+b", buffering=0))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._reading.close()
        self._writing.close()

    def finish_typing(self):
        self._writing.shutdown(socket.SHUT_WR)

    def send(self, *pieces):
        """Pieces go far enough apart to be read separately."""
        for number, piece in enumerate(pieces):
            time.sleep(0.02 if number else 0)
            while piece:
                piece = piece[os.write(self._writing.fileno(), piece) :]

    def send_urgently(self, data):
        self._writing.send(data, socket.MSG_OOB)

    def until(self, ending):
        """What comes, up to and including `ending`."""
        while ending not in self._unclaimed:
            assert self._listen(PATIENCE), f"expected {ending!r} after {self.heard[-600:]!r}"
        before, _, self._unclaimed = self._unclaimed.partition(ending)
        return before + ending

    def until_quiet(self, seconds=0.3):
        while self._listen(seconds):
            pass
        taken, self._unclaimed = self._unclaimed, b""
        return taken

    def until_closed(self):
        while (data := self._listen(PATIENCE)) != b"":
            assert data is not None, f"still open after {self.heard[-600:]!r}"
        return self._unclaimed

    def converse(self, dialogue, frame=bytes):
        for prompt, answer in dialogue:
            self.until(frame(prompt.encode()))
            self.send(frame(answer.encode() + b"\r"))

    def _listen(self, seconds):
        if not select.select([self._reading], [], [], seconds)[0]:
            return None
        try:
            data = os.read(self._reading.fileno(), 1 << 16)
        except OSError:
            data = b""
        self.heard += data
        self._unclaimed += data
        return data


class Parrot:
    """A gate to a game that repeats each line in brackets, and notes exactly what reached it."""

    def __init__(self, **limits):
        self.limits = Limits(**limits)
        self.visits = []
        self.refusal = None

    def open(self, screen, origin):
        if self.refusal:
            raise TurnedAway(self.refusal)
        self.visits.append(_ParrotVisit(screen, origin))
        return self.visits[-1]

    @property
    def lines(self):
        return [event.text for visit in self.visits for event in visit.events if isinstance(event, Line)]


class _ParrotVisit:
    def __init__(self, screen, origin):
        self.origin, self.events, self.hung_up = origin, [], False
        self.terminal, self._loop = screen, asyncio.get_running_loop()
        self._loop.call_soon(screen.show, ["Banner\n> "], Prompt())

    def send(self, event):
        self.events.append(event)
        if not isinstance(event, Interrupt):
            self._loop.call_soon(self.terminal.show, *self._reply(getattr(event, "text", "bye")))

    def close(self, event=None, *, may_wait=True):
        self.hung_up, self.last_event = True, event

    def notice(self, text):
        self._loop.call_soon_threadsafe(self.terminal.notice, text)

    @staticmethod
    def _reply(text):
        at_command = Prompt(at_command=True)
        match text.split():
            case ["bye"]:
                return ["Farewell\n"], None
            case ["login"]:
                return ["Password: "], Prompt(secret=True, hidden=True)
            case ["list", count]:
                return [("x" * 98 + "\n") * int(count), "> "], at_command
            case ["page", count]:
                return [("x" * 98 + "\n") * int(count), "More? "], Prompt()
            case ["ask", count]:
                return [("x" * 98 + "\n") * int(count), "Sure? "], Prompt(cancellable=True)
            case ["fight"]:
                return ["@", Pause(5), "!\n> "], at_command
            case ["siege"]:
                return ["@", Pause(6000), "!\n> "], at_command
            case ["stored"]:
                return ["".join(map(chr, range(256))), "\n> "], at_command
        return [f"[{text}]\n> "], at_command


@contextmanager
def listening_to(gate, *flags):
    """Run listeners on a loop of their own, and yield where each one is."""
    parser = argparse.ArgumentParser()
    add_listener_flags(parser)
    started, faults = queue.Queue(), []

    async def listen():
        loop, stop = asyncio.get_running_loop(), asyncio.Event()
        loop.set_exception_handler(lambda _, context: faults.append(context))
        try:
            async with listening(gate, parser.parse_args(map(str, flags)), web_listener) as descriptions:
                started.put((descriptions, lambda: loop.call_soon_threadsafe(stop.set)))
                await stop.wait()
        except Exception as error:
            started.put(error)
            faults.append(error)

    thread = threading.Thread(target=lambda: asyncio.run(listen()))
    thread.start()
    if isinstance(outcome := started.get(timeout=PATIENCE), Exception):
        raise outcome
    try:
        yield [description.split()[1] for description in outcome[0]]
    finally:
        outcome[1]()
        thread.join()
    assert not faults


@contextmanager
def calling(kind, settings="", **limits):
    """A parrot on one listener, and a caller at its first prompt."""
    game = Parrot(**limits)
    with listening_to(game, f"--{kind}", f"0,{settings}") as (address,), Caller.dial(address) as caller:
        if kind == "rlogin":
            caller.send(RLOGIN)
        caller.until(b"> ")
        yield game, caller


def new_game(folder):
    """A world in which the first country can settle the sector at 0,2."""
    game = folder / "game.db"
    subprocess.run([*EMPIRE, "new", game, "--size", "32", "--seed", "5"], check=True, capture_output=True)
    return game


@contextmanager
def empire_serving(game, *flags):
    """Run `empire serve`, and yield where each kind of listener is."""
    log = game.with_name("server.log")
    with log.open("wb") as errors:
        command = [*EMPIRE, "serve", game, *map(str, flags)]
        server = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors)
    try:
        places = {}
        while (line := server.stdout.readline().decode()).startswith("Listening:"):
            places[line.split()[1]] = line.split()[2]
        assert places, log.read_text()
        yield places
    finally:
        server.terminate()
        server.communicate(timeout=PATIENCE)
    assert server.returncode == 0 and "Traceback" not in log.read_text(), log.read_text()
