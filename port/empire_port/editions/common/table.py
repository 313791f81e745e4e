"""The commands and replacements that both rulesets start from."""

from dataclasses import replace
from typing import Any, TypeVar

from empire_port.editions import amiga_2
from empire_port.editions.common import flak, land, ships
from empire_port.state.command import Command
from empire_port.state.ruleset import Ruleset

R = TypeVar("R", bound=Ruleset)


def as_in_2_0(words: str) -> list[Command]:
    return [amiga_2.COMMANDS[word] for word in words.split()]


def rewritten(word: str, handler: str, **changes: Any) -> Command:
    """A row of 2.0's table, with a handler in `empire_port.editions`."""
    return amiga_2.COMMANDS[word]._replace(handler=f".editions.{handler}", **changes)


def new(word: str, handler: str, summary: str, **details: Any) -> Command:
    return Command(word, f".editions.{handler}", summary, **details)


COMMANDS = (
    *as_in_2_0("bye country declare fly grant load mine move nation navigate route tend translate unload"),
    rewritten("checkpoint", "common.land.checkpoint"),
    rewritten("contract", "common.land.contract"),
    rewritten("deliver", "common.land.deliver"),
    rewritten("edit", "common.surveys.edit_record", summary="Alter a country, a sector or a ship"),
    rewritten("examine", "common.surveys.examine_record", summary="Show a country, a sector or a ship"),
    rewritten("fire", "common.gunfire.fire"),
    rewritten("read", "common.telegrams.read"),
    rewritten("realm", "common.land.realm"),
    rewritten("torpedo", "common.torpedo.torpedo"),
)


def with_common_replacements(rules: R) -> R:
    return replace(
        rules,
        update_ship=ships.update_ship,
        stay_at_anchor=ships.stay_at_anchor,
        can_be_tended=ships.can_be_tended,
        is_hostile=flak.is_hostile,
        face_flak=flak.face_flak,
        describe_delivery=land.describe_delivery,
        show_realm=land.show_realm,
    )
