"""Making a new game, from flags, from an answer file or by asking."""

import secrets
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from empire_bridge.store import create_game
from empire_formats.clock import from_datetime
from empire_formats.errors import EmpireError
from empire_formats.typed_text import decode_typed, read_at_most
from empire_port.creation.console import BadAnswer, Console
from empire_port.editions import ruleset
from empire_port.editions.interface import Edition, WorldOrder
from empire_port.text import Wording

_SEEDS_TRIED = 40
_LARGEST_ANSWER_FILE = 64 * 1024


def world_order(rules: Edition, seed: int | None = None, clock: int | None = None) -> WorldOrder:
    """`clock` is by the edition's own."""
    earliest = max(0, rules.clock_offset)
    for flag, value, least, most in (("--seed", seed, 0, 0xFFFF), ("--clock", clock, earliest, 0xFFFFFFFF)):
        if value is not None and not least <= value <= most:
            raise EmpireError(f"{flag} must be from {least} to {most}")
    return WorldOrder(
        from_datetime(datetime.now()) if clock is None else clock - rules.clock_offset,
        [secrets.randbelow(0x10000) for _ in range(_SEEDS_TRIED)] if seed is None else [seed],
    )


def create_default_game(path: Path, *, quick: bool = False) -> None:
    rules = ruleset()
    create_game(path, rules.make_world(world_order(rules)._replace(size=(32, 32), quick=quick)).files)


def world_from_answers(
    rules: Edition, order: WorldOrder, path: Path, wording: Wording, show: Callable[[str], object]
) -> dict[str, bytes] | None:
    data = read_at_most(
        path, _LARGEST_ANSWER_FILE, f"an answer file has at most {_LARGEST_ANSWER_FILE} bytes"
    )
    lines = [line.rstrip() for line in decode_typed(data, path).removesuffix("\n").split("\n")]
    answers = iter(rules.answer_lines(lines))
    place = ""
    shown: list[str] = []

    def read(secret: bool) -> str | None:
        nonlocal place
        index = next(answers, None)
        place = "after its last line" if index is None else f"line {index + 1}"
        return None if index is None else lines[index]

    try:
        return rules.ask_world(order, Console(read, shown.append, wording, interactive=False))
    except BadAnswer as error:
        # The original's own complaint would only say it twice, unless its words were asked for.
        if not wording.found:
            shown.clear()
        raise EmpireError(f"{path}, {place}: {error}") from None
    finally:
        show("".join(shown))
