"""The sectors or ships that a player has named, and the fields that the deity is asked for."""

from collections.abc import Callable
from typing import NamedTuple

from empire_port.state.places import Box


class Condition(NamedTuple):
    """Each side is a number or the name of a unit."""

    left: int | str
    compare: Callable[[int, int], bool]
    right: int | str


Conditions = tuple[Condition, ...]


class Sectors(NamedTuple):
    box: Box
    conditions: Conditions

    @property
    def is_single(self) -> bool:
        """One sector named outright, which some commands treat more tersely than a box."""
        return self.box.top == self.box.bottom and self.box.left == self.box.right and not self.conditions


class Ships(NamedTuple):
    which: tuple[int, ...] | Box | str | None  # numbers, where they lie, a fleet's letter, or all
    conditions: Conditions


class FormField(NamedTuple):
    name: str  # in the record
    label: str
    least: int
    most: int
