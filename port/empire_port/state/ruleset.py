"""An edition of the game, as a value."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, cast

from empire_formats.enums import SECTOR_LETTERS
from empire_formats.records import REALM_MAX
from empire_port.state.command import Command
from empire_port.state.fixes import Fix
from empire_port.state.variants import F

Variants = Mapping[Callable[..., Any], Callable[..., Any]]


@dataclass(frozen=True)
class Ruleset:
    name: str
    commands: Mapping[str, Command]
    banner: str = "login.banner"
    columns_first: bool = False
    interrupt_cancels: bool = False  # ^C ends a command that is asking, and is not kept for a later poll
    realms: int = REALM_MAX
    fixes: frozenset[Fix] = frozenset()
    sector_letters: str = SECTOR_LETTERS
    variants: Variants = field(default_factory=dict)  # for each function of 2.0's, what replaces it

    def pick(self, function: F) -> F:
        """This edition's version of one of 2.0's functions."""
        return cast(F, self.variants.get(function, function))
