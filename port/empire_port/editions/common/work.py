"""The parts of a sector's update on which the two manuals agree."""

from dataclasses import dataclass
from operator import attrgetter
from typing import Self

from empire_formats.enums import Item, SectorType
from empire_formats.records import Country, Sector
from empire_port.rules.geography import absolute
from empire_port.rules.stock import MOST_BUNDLES
from empire_port.state.player import Player

LONGEST_SHIFT = 256
MOST_PRODUCTION = MOST_MOBILITY = 127
PRODUCTS = {
    SectorType.DEFENSE_PLANT: (Item.GUNS, 10),
    SectorType.SHELL_INDUSTRY: (Item.SHELLS, 2),
    SectorType.AIRPORT: (Item.PLANES, 25),
    SectorType.GOLD_MINE: (Item.BARS, 5),
}
LEVELS = {SectorType.TECHNICAL_CENTER: "technology", SectorType.RESEARCH_LAB: "research"}
UTILITY_USERS = (SectorType.CAPITAL, SectorType.RADAR, SectorType.WEATHER_STATION, *LEVELS)
LEVEL_COST = 25
BTU_DIVISOR = 5000
DECAY_DIVISOR = 4800  # 1% in 48 time units

_LIMITS = {"money": (-(2**31), 2**31 - 1), "btus": (0, 65535)} | dict.fromkeys(LEVELS.values(), (0, 65535))
_figures = attrgetter(*_LIMITS)


@dataclass
class Work:
    """One sector on its way through `etus` time units. `country` is a copy of its owner's record."""

    player: Player
    sector: Sector
    row: int
    column: int
    etus: int
    country: Country
    _before: tuple[int, ...]  # its figures that an update may change

    @classmethod
    def begin(cls, player: Player, sector: Sector, row: int, column: int, etus: int) -> Self:
        country = player.country if sector.owner == player.number else player.game.countries[sector.owner]
        return cls(player, sector, row, column, etus, country.copy(), _figures(country))

    @property
    def is_active_capital(self) -> bool:
        seat = self.country.capital_row, self.country.capital_column
        is_capital = self.sector.type in (SectorType.CAPITAL, SectorType.SANCTUARY)
        return is_capital and self.sector.owner != 0 and absolute(self.player, self.row, self.column) == seat

    def remark(self, event: str) -> None:
        if not self.player.quiet and self.sector.owner == self.player.number:
            self.player.write(f"{event} in {self.player.place(self.row, self.column)}\n")

    def pass_time(self) -> None:
        """People are born, mobility builds up, and the soldiers are supplied."""
        sector, bundles = self.sector, self.sector.bundles
        civilians = bundles[Item.CIVILIANS]
        lives = self.etus * civilians
        if sector.type == SectorType.URBAN:
            born = min(lives // 100, bundles[Item.ORE], MOST_BUNDLES - civilians)
            bundles[Item.ORE] -= born
        elif sector.type == SectorType.BRIDGE_SPAN:
            born = -(lives // 400)
        else:
            born = min(lives // (200 if 31 < civilians < 97 else 400), MOST_BUNDLES - civilians)
        bundles[Item.CIVILIANS] += born
        sector.mobility = min(MOST_MOBILITY, sector.mobility + self.etus)
        sector.last_update += self.etus * self.player.world.seconds_per_etu
        self.country.money -= bundles[Item.MILITARY] // 32 * self.etus // 8

    def assemble(self) -> None:
        """Goods are made from the production of earlier updates."""
        sector, (item, cost) = self.sector, PRODUCTS[self.sector.type]
        made = min(sector.production // cost, MOST_BUNDLES - sector.bundles[item])
        sector.production -= made * cost
        sector.bundles[item] += made
        if made:
            self.remark(f"{item.name.lower()} built")

    def sell(self, units: int) -> None:
        self.country.money += units * self.sector.price // 20

    def finish(self) -> None:
        """Store the sector, and pass on to its owner only what this update has changed."""
        player, owner = self.player, self.sector.owner
        player.game.sectors[player.index(self.row, self.column)] = self.sector
        gains = [after - before for after, before in zip(_figures(self.country), self._before, strict=True)]
        with player.game.countries.edit(owner) as stored:
            for record in (stored, player.country) if owner == player.number else (stored,):
                for (name, (least, most)), gain in zip(_LIMITS.items(), gains, strict=True):
                    if gain:
                        setattr(record, name, max(least, min(most, getattr(record, name) + gain)))
