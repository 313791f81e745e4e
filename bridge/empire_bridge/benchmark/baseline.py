"""The baseline: a bare asyncio server. Each line is a number, and the reply is that many bytes."""

import asyncio
from typing import cast

PROMPT = b"Command: "


class _Replier(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._unfinished = b""

    def data_received(self, data: bytes) -> None:
        *lines, self._unfinished = (self._unfinished + data).split(b"\n")
        for line in lines:
            self._transport.write(PROMPT.rjust(int(line)))


async def _serve() -> None:
    server = await asyncio.get_running_loop().create_server(_Replier, "127.0.0.1", 0)
    print("Listening: {}:{}".format(*server.sockets[0].getsockname()), flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(_serve())
