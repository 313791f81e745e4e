"""One row of a ruleset's command table."""

from collections.abc import Awaitable, Callable
from enum import Enum
from functools import cache
from importlib import import_module
from typing import NamedTuple, cast

from empire_port.state.player import Player

Handler = Callable[[Player], Awaitable[None] | None]


class Permission(Enum):
    ANYONE = "anyone"
    ACTIVE = "active countries"
    DEITY = "the deity"  # the handler itself refuses other active countries, as each does in its own words


class Command(NamedTuple):
    word: str
    handler: str | None  # MODULE.FUNCTION from `empire_port.commands`, imported when first used
    summary: str
    cost: int | None = None  # in BTUs. Even a cost of 0 makes the player's copy of their country fresh.
    access: Permission = Permission.ACTIVE
    listed: bool = True
    bills_itself: bool = False
    remarks: bool = False  # sector updates speak up
    checks_messages: bool = True
    leaves: bool = False

    def function(self) -> Handler:
        return _imported(self.handler)


@cache
def _imported(handler: str) -> Handler:
    module, _, name = handler.rpartition(".")
    return cast(Handler, getattr(import_module(f".{module}", "empire_port.commands"), name))


def table(*commands: Command) -> dict[str, Command]:
    return {command.word: command for command in commands}
