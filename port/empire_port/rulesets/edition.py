"""An edition of the game, as a value."""

from collections.abc import Mapping
from dataclasses import dataclass

from empire_formats.records import REALM_MAX
from empire_port.fixes import Fix
from empire_port.rulesets.command import Command


@dataclass(frozen=True)
class Ruleset:
    name: str
    commands: Mapping[str, Command]
    banner: str = "login.banner"
    columns_first: bool = False
    realms: int = REALM_MAX
    fixes: frozenset[Fix] = frozenset()
