"""The whole of making a world: growing it, showing it, and laying out its files."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from empire_formats import names
from empire_formats.errors import EmpireError
from empire_formats.records import Country, Sector
from empire_formats.world import World
from empire_port.chance import Generator
from empire_port.creation.console import Console
from empire_port.creation.factors import new_world
from empire_port.creation.land import Land, Say
from empire_port.creation.plan import Plan
from empire_port.creation.population import new_countries, new_sectors
from empire_port.creation.sanctuaries import CROWDED, HEMMED_IN, Settler

_NO_TERRAIN = "creation.no_terrain"
_ADVICE = {
    _NO_TERRAIN: "mountain and wilderness never came within 1% of their shares; try other shares",
    CROWDED: "the sanctuaries did not fit; try a larger world, fewer countries or less spacing",
    HEMMED_IN: "sanctuaries had too little wilderness in reach; ask for less of it, or for fewer countries",
}
_UNEVEN_ORE = "rich ore was shared too unevenly; allow a larger spread"


class GaveUp(EmpireError):
    """No seed gave a world that meets the plan."""


class Grown(NamedTuple):
    land: Land
    sanctuaries: list[int]


def create(console: Console, seeds: Iterable[int], now: int) -> dict[str, bytes] | None:
    """The original's dialogue from first question to last. None if the answer to that one is no."""
    grown = grow(console.ask_plan(), seeds, console)
    if console.yes("Display the resulting terrain? "):
        console.write(grown.land.picture())
    if not console.yes("Write world data files? "):
        return None
    deity_password = console.password("Enter god password: ")
    files = game_files(grown, now, deity_password, console.password("Enter creation password: "))
    for name in names.REQUIRED:
        console.write(f"Writing {name}:\n" if files[name] else f"Cleared {name}.\n")
    for name in (
        names.CONNECT_MESSAGE,
        names.LOGIN_MESSAGE,
        names.LOGOUT_MESSAGE,
        names.BULLETIN,
        names.POWER,
    ):
        console.write(f"Deleting {name}:\n")
    console.write("Writing telegram files:\n\nEmpire world created!\n\n")
    return files


def grow(plan: Plan, seeds: Iterable[int], console: Console | None = None) -> Grown:
    """Try each seed until one works. Only the progress of the last one tried is shown."""
    failures: Counter[str] = Counter()
    progress: list[tuple[str, dict[str, object]]] = []
    grown, tried = None, 0
    for seed in seeds:
        progress.clear()
        tried += 1
        grown = _attempt(plan, seed, lambda message, **slots: progress.append((message, slots)), failures)
        if grown:
            break
    if console:
        for message, slots in progress:
            console.say(message, **slots)
    if grown is None:
        advice = _ADVICE.get(failures.most_common(1)[0][0], _UNEVEN_ORE)
        raise GaveUp(f"no world came of {'that seed' if tried == 1 else f'{tried} seeds'}: mostly, {advice}")
    return grown


def game_files(grown: Grown, now: int, deity_password: str, creation_password: str) -> dict[str, bytes]:
    plan = grown.land.plan
    world = new_world(plan.size, plan.countries, plan.minutes, plan.seconds_per_etu, now)
    world.password = creation_password
    countries = new_countries(world, plan.money, grown.sanctuaries, deity_password)
    return lay_out(world, countries, new_sectors(grown.land, grown.sanctuaries))


def lay_out(world: World, countries: list[Country], sectors: list[Sector]) -> dict[str, bytes]:
    empty = [*names.REQUIRED, *map(names.telegrams, range(world.max_countries))]
    return dict.fromkeys(empty, b"") | {
        names.WORLD: World.codec.encode(world),
        names.COUNTRIES: b"".join(map(Country.codec.encode, countries)),
        names.SECTORS: b"".join(map(Sector.codec.encode, sectors)),
    }


def _attempt(plan: Plan, seed: int, say: Say, failures: Counter[str]) -> Grown | None:
    land = Land(plan, Generator(seed | 1))
    say("creation.growing_terrain")
    if not land.grow_terrain(say):
        say(_NO_TERRAIN)
        failures[_NO_TERRAIN] += 1
        return None
    say("creation.growing_ore", ore="iron")
    land.rich_iron = land.grow_ore(plan.rich_iron)
    say("creation.growing_ore", ore="gold")
    land.rich_gold = land.grow_ore(plan.rich_gold)
    say("creation.placing")
    settler = Settler(land, say)
    if (sanctuaries := settler.place()) is None:
        say("creation.no_sanctuaries")
        failures.update(settler.failures)
        return None
    return Grown(land, sanctuaries)
