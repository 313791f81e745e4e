"""Runs `empire serve`: the hub, its listeners and the host's console."""

import argparse
import sys

from empire_bridge.console import one_line
from empire_bridge.console.host_console import start_console
from empire_bridge.seats.access import GameFile
from empire_bridge.seats.wiring import Wiring
from empire_bridge.server.limits import Limits
from empire_bridge.server.process import running_hub
from empire_bridge.store import LiveGame
from empire_bridge.transports.listeners import WebListener, listening


async def serve_game(
    game: LiveGame, wiring: Wiring, limits: Limits, args: argparse.Namespace, web: WebListener
) -> None:
    for remark in [*game.remarks, *_password_warnings(game)]:
        print(remark, file=sys.stderr)
    async with running_hub(game, wiring, limits) as hub:
        if args.one_line:
            await one_line.serve(hub, args)
            return
        async with listening(hub, args, web) as listeners:
            lines = [f"Listening: {listener}" for listener in listeners]
            print(*lines, f"Serving {game.path}. Type help for the host's commands.", sep="\n", flush=True)
            start_console(GameFile(game.path, wiring))
            await hub.finished()


def _password_warnings(game: LiveGame) -> list[str]:
    rules, records = game.edition, game.records
    known = [
        ("the deity's password", records.countries()[0].password, rules.usual_deity_password, "password 0"),
        (
            "the creation password",
            records.world().password,
            rules.usual_creation_password,
            "creation-password",
        ),
    ]
    if rules.usual_creation_password == rules.usual_deity_password:
        del known[1:]  # it is the deity's own that adds a country
    return [
        f"Warning: {which} is the usual one, or empty. Change it with: empire host {game.path} {command}"
        for which, stored, usual, command in known
        if stored in ("", game.digest(usual))
    ]
