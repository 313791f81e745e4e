"""Making a world from two questions. Neither manual gives a method, so the land grows as 2.0's does."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, ClassVar

from empire_formats.enums import Item, Notify, SectorType
from empire_formats.records import COUNTRY_MAX
from empire_port.creation.console import BadAnswer, Console
from empire_port.creation.create import Grown, grow, lay_out
from empire_port.creation.factors import new_world
from empire_port.creation.maker import Maker
from empire_port.creation.population import new_countries, new_sectors


class SimpleMaker(Maker):
    asks_size = False
    answers_before_passwords = 2
    factors: ClassVar[Mapping[str, Any]]  # where the world's record differs from 2.0's
    sanctuary_efficiency: int
    first_btus: int

    def files(self, grown: Grown, now: int, deity_password: str, creation_password: str) -> dict[str, bytes]:
        plan = grown.land.plan
        world = new_world(plan.size, plan.countries, plan.minutes, plan.seconds_per_etu, now)
        world = replace(world, password=creation_password, weather=world.weather.blank(), **self.factors)
        countries = new_countries(world, plan.money, grown.sanctuaries, deity_password)
        for country in countries:
            country.notify, country.btus = Notify.TELEGRAM, self.first_btus
        sectors = new_sectors(grown.land, grown.sanctuaries)
        for sector in sectors:
            if sector.type == SectorType.SANCTUARY:
                sector.efficiency = self.sanctuary_efficiency
                for item in (Item.CIVILIANS, Item.MILITARY, Item.ORE):
                    sector.bundles[item] = 127
        return lay_out(world, countries, sectors)

    def converse(self, console: Console, seeds: Iterable[int], now: int) -> dict[str, bytes] | None:
        plan = self.usual_plan()
        plan.countries = 1 + console.number(
            console.text("editions.ask_users"), plan.countries - 1, 1, COUNTRY_MAX - 1
        )
        plan.minutes = self._ask_minutes(console, plan.minutes)
        grown = grow(plan, seeds)
        deity_password = console.password("Enter god password: ")
        files = self.files(grown, now, deity_password, console.password("Enter creation password: "))
        console.write("Empire world created!\n")
        return files

    def _ask_minutes(self, console: Console, usual: int) -> int:
        question, allowed = console.text("editions.ask_minutes"), self.minutes
        while (minutes := console.number(question, usual, allowed[0], allowed[-1])) not in allowed:
            problem = console.text("editions.minutes_step", step=allowed.step)
            if not console.interactive:
                raise BadAnswer(problem)
            console.write(f"*** {problem} ***\n")
        return minutes
