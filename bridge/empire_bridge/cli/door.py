"""Run the game as a BBS door, for the caller that a drop file describes."""

import argparse
import asyncio
import os
from pathlib import Path

from empire_bridge.games.wiring import game_file
from empire_bridge.transports.drop_file import read_drop_file
from empire_bridge.transports.settings import read_settings
from empire_formats.errors import EmpireError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", type=Path, metavar="GAME", help="the live game file")
    parser.add_argument(
        "drop_file", type=Path, metavar="DROPFILE", help="DOOR32.SYS or DOOR.SYS, or the folder that holds it"
    )
    parser.add_argument(
        "--settings",
        default="",
        metavar="NAME=VALUE,...",
        help="of the caller's terminal, such as encoding=utf-8,pace=2400 (see docs/terminals.md)",
    )


def run(args: argparse.Namespace) -> int:
    if os.name != "posix":
        raise EmpireError("a door needs a POSIX system; have the BBS call `empire serve --rlogin` instead")
    from empire_bridge.server.remote_hub import reach_hub
    from empire_bridge.transports.door import inherited_socket, run_door

    settings = read_settings("door", args.settings)
    drop_file = read_drop_file(args.drop_file)
    handle = inherited_socket(drop_file)

    async def play() -> None:
        async with reach_hub(game_file(args.game)) as gate:
            await run_door(gate, drop_file, handle, settings)

    asyncio.run(play())
    return 0
