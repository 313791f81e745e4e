"""The real `empire` command in a process of its own, and a caller on a real socket."""

import re
import socket
import subprocess
import sys
import time
from pathlib import Path

from support.still_world import CREATION_PASSWORD, PASSWORD

EMPIRE = [sys.executable, "-m", "empire_bridge"]
PATIENCE = 120 if sys.platform == "win32" else 30  # Wine is slow to start a program
COMMAND = "Command: "


def empire(*words, typed=b"", **options):
    """Run a command to its end. Its output is decoded with no change to any control character."""
    done = subprocess.run(
        [*EMPIRE, *map(str, words)],
        input=typed,
        capture_output=True,
        timeout=PATIENCE,
        check=False,
        **options,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


class Server:
    """`empire serve` on a free port. All that it prints goes to a file beside the game."""

    def __init__(self, game, *flags):
        self.game = game
        self._printed = Path(game).parent / "printed.txt"
        with self._printed.open("wb") as printed:
            command = [*EMPIRE, "serve", str(game), "--raw", "127.0.0.1:0", *flags]
            self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=printed, stderr=printed)

    def __enter__(self):
        try:
            self.port = int(self.await_text(r"raw 127\.0\.0\.1:(\d+)\r?\n")[1])
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()

    @property
    def printed(self):
        return self._printed.read_bytes().decode(errors="replace")

    def await_text(self, pattern):
        eventually(lambda: re.search(pattern, self.printed) or self.process.poll() is not None)
        found = re.search(pattern, self.printed)
        assert found, self.printed
        return found

    def type(self, line):
        self.process.stdin.write(f"{line}\n".encode())
        self.process.stdin.flush()

    def call(self):
        return Caller(self.port)


class Caller:
    def __init__(self, port, address="127.0.0.1"):
        self.socket = socket.create_connection((address, port), PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._unread = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def until(self, ending):
        while (at := self._unread.find(ending.encode())) < 0:
            if not (data := self.socket.recv(65536)):
                raise ConnectionError(f"no {ending!r} in {self._unread!r}")
            self._unread += data
        seen, self._unread = self._unread[: at + len(ending)], self._unread[at + len(ending) :]
        return seen.decode("latin-1")

    def rest(self):
        """All that comes until the server closes the connection."""
        while data := self.socket.recv(65536):
            self._unread += data
        return self._unread.decode("latin-1")

    def send(self, line):
        self.socket.sendall(line.encode("latin-1") + b"\r")

    def ask(self, line, ending=COMMAND):
        self.send(line)
        return self.until(ending)

    def log_in(self, name, password=PASSWORD):
        self.until("name: ")
        self.ask(name, "password: ")
        self.ask(password)
        return self

    def found(self, name, password=PASSWORD):
        self.until("name: ")
        for line, ending in ((name, "? "), ("y", ": "), (CREATION_PASSWORD, ": "), (password, ": ")):
            self.ask(line, ending)
        self.ask(password)
        return self
