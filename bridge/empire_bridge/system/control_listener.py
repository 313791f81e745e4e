"""The server's end of `control_channel`."""

import asyncio
import os
import socket
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from empire_bridge.system import control_channel
from empire_formats.errors import EmpireError

Accept = Callable[[asyncio.StreamReader, asyncio.StreamWriter], None]

if sys.platform == "win32":
    import hmac

    async def _start(path: str, accept: Accept, limit: int) -> asyncio.Server:
        theirs, ours = os.urandom(control_channel.SECRET_SIZE), os.urandom(control_channel.SECRET_SIZE)

        async def admit(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            with suppress(OSError, EOFError):
                async with asyncio.timeout(control_channel.HANDSHAKE_SECONDS):
                    if hmac.compare_digest(await reader.readexactly(len(theirs)), theirs):
                        writer.write(ours)
                        accept(reader, writer)
                        return
            writer.close()

        listener = socket.socket()
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        listener.bind(("127.0.0.1", 0))
        server = await asyncio.start_server(admit, sock=listener, limit=limit)
        os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
        with open(path, "xb") as file:
            file.write(b"%s%s%d" % (theirs, ours, listener.getsockname()[1]))
        return server

else:

    async def _start(path: str, accept: Accept, limit: int) -> asyncio.Server:
        with socket.socket(socket.AF_UNIX) as listener:
            with control_channel.short_address(path) as address:
                listener.bind(address)
            os.chmod(path, 0o600)  # nobody can connect until it listens
            return await asyncio.start_unix_server(accept, sock=listener.dup(), limit=limit)


@asynccontextmanager
async def control_listener(game: str, accept: Accept, limit: int) -> AsyncIterator[None]:
    """The caller owns the game, so whatever is at the address already was left by a crash."""
    path = control_channel.address_path(game)
    try:
        with suppress(FileNotFoundError):
            os.unlink(path)
        server = await _start(path, accept, limit)
    except OSError as error:
        raise EmpireError(f"{path}: cannot make the control socket: {error.strerror}") from error
    try:
        yield
    finally:
        server.close()
        with suppress(OSError):
            os.unlink(path)
