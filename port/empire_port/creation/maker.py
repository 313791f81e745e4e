"""What `empire new` needs to know of an edition's worlds. This is 2.0's; a ruleset may pick another."""

from collections.abc import Iterable

from empire_port.creation.console import Console
from empire_port.creation.create import Grown, create, game_files
from empire_port.creation.plan import LARGEST_POWER, QUESTIONS, SMALLEST_POWER, Plan, usual_countries


class Maker:
    sizes: tuple[int, ...] = tuple(1 << power for power in range(SMALLEST_POWER, LARGEST_POWER + 1))
    minutes = range(1, 24 * 60 + 1)
    asks_size = True
    answers_before_passwords = len(QUESTIONS) + 2

    def __init__(self, size: int | None = None) -> None:
        self.power = (size or Plan().size).bit_length() - 1

    def usual_plan(self) -> Plan:
        return Plan(power=self.power, countries=usual_countries(self.power))

    def files(self, grown: Grown, now: int, deity_password: str, creation_password: str) -> dict[str, bytes]:
        return game_files(grown, now, deity_password, creation_password)

    def converse(self, console: Console, seeds: Iterable[int], now: int) -> dict[str, bytes] | None:
        return create(console, seeds, now)
