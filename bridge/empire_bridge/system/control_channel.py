"""How other processes of the same user, and of no other, reach the server of a game.

It is a Unix socket beside the game. Python has none on Windows, so there it is a port on loopback, with two
secrets that are kept in the user's own profile. Servers listen by `control_listener`, which needs asyncio.
"""

import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import socket  # slow to import, and needed only when a server is there

SECRET_SIZE = 32
HANDSHAKE_SECONDS = 10

if sys.platform == "win32":
    import hashlib

    def address_path(game: os.PathLike[str] | str) -> str:
        """A file that holds the client's secret, the server's, and then the port in decimal."""
        name = hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(game)))).hexdigest()
        profile = os.environ.get("LOCALAPPDATA") or os.path.expanduser("~")
        return os.path.join(profile, "Empire", f"{name}-socket")

    def connect(game: os.PathLike[str] | str) -> "socket.socket":
        import socket

        with open(address_path(game), "rb") as file:
            ours, theirs, port = file.read(SECRET_SIZE), file.read(SECRET_SIZE), file.read()
        if not port.isdigit():
            raise ConnectionRefusedError
        connection = socket.create_connection(("127.0.0.1", int(port)), HANDSHAKE_SECONDS)
        try:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connection.sendall(ours)
            # After a crash, the port may have gone to another user's program, which must be told nothing.
            with connection.makefile("rb") as answer:
                if answer.read(SECRET_SIZE) != theirs:
                    raise ConnectionRefusedError
        except OSError:
            connection.close()
            raise
        connection.settimeout(None)
        return connection

else:
    # A socket's address has room for about a hundred bytes, whatever the system allows in a path.
    _LONGEST_ADDRESS = 100
    _LONGEST_NAME = 70

    def address_path(game: os.PathLike[str] | str) -> str:
        folder, name = os.path.split(os.path.realpath(game))
        if len(os.fsencode(name)) > _LONGEST_NAME:
            name = f"empire-{zlib.crc32(os.fsencode(name)):08x}"
        return os.path.join(folder, f"{name}-socket")

    @contextmanager
    def short_address(path: str) -> Iterator[str]:
        """A spelling of a socket's path that is short enough to bind or connect to, inside the block."""
        folder, name = os.path.split(path)
        if len(os.fsencode(path)) <= _LONGEST_ADDRESS:
            yield path
        elif os.path.isdir("/proc/self/fd"):
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                yield f"/proc/self/fd/{descriptor}/{name}"
            finally:
                os.close(descriptor)
        else:
            with chdir(folder):
                yield name

    def connect(game: os.PathLike[str] | str) -> "socket.socket":
        """Raises PermissionError if the server is another user's, and another OSError if there is none."""
        import socket

        connection = socket.socket(socket.AF_UNIX)
        try:
            with short_address(address_path(game)) as address:
                connection.connect(address)
        except OSError:
            connection.close()
            raise
        return connection
