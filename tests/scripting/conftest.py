import functools
import itertools
import random
from contextlib import ExitStack, closing

import pytest

from empire_bridge.admin.script_commands import declare
from empire_bridge.games.wiring import WIRING
from empire_bridge.scripting.effects import effect_labels
from empire_bridge.scripting.playing import play_script
from empire_bridge.scripting.robots import found_robot
from empire_bridge.scripting.sandbox import Budget
from empire_bridge.scripting.sources import Source, shipped
from empire_bridge.seats.access import LocalAccess
from empire_bridge.seats.founding import found_country
from empire_bridge.store import LiveGame, Settings, create_game
from empire_formats import names
from empire_formats.clock import SECONDS_PER_DAY
from empire_formats.records import Country, Sector, Ship
from empire_formats.world import World as WorldRecord
from empire_port.chance import live_seed
from empire_port.creation.create import game_files, grow
from empire_port.creation.plan import Plan
from empire_port.editions import ruleset
from empire_port.editions.interface import WorldOrder

CREATED = 4453 * SECONDS_PER_DAY + 9 * 3600


@functools.cache
def usual_world(seed):
    return game_files(grow(Plan(), range(seed * 100, seed * 100 + 40)), CREATED, "divine", "genesis")


def solo_world(seed, rivals):
    order = WorldOrder(CREATED, range(seed * 100, seed * 100 + 40), (32, 32), 2 + rivals)
    return ruleset().make_world(order._replace(minutes=24 * 60, quick=True)).files


class World:
    """A usual 32 x 32 game whose clock and chance are the test's."""

    def __init__(self, path, seed=1, original=None, solo_rivals=None, **settings):
        self.path, self.now = path, CREATED
        files = usual_world(seed) if solo_rivals is None else solo_world(seed, solo_rivals)
        create_game(path, files, Settings(clear_passwords=True, **settings))
        self.game = LiveGame.open(path, sync=False, clock=lambda: self.now, original=original)
        chance = random.Random(seed)
        self.game.new_seed = lambda: live_seed(chance.randrange)
        self.access = LocalAccess(self.game, WIRING)

    def add_robot(self, name="", **strength):
        return self.access.call(found_robot, name=name, **strength)

    def add_country(self, name):
        """One that nobody plays."""
        with self.game.transaction(), closing(found_country(self.game, name, "secret")) as seat:
            return seat.country

    def pass_days(self, days=1):
        for _ in range(days):
            self.now += SECONDS_PER_DAY
            WIRING.catch_up(self.game)

    def run(self, text, who=1, budget=None, **arguments):
        """What a script prints. A single word names a shipped one."""
        printed = []
        source = shipped(text) if text.isidentifier() else Source("test.lua", text)
        budget = budget or Budget()
        play_script(self.access, who, source, arguments=arguments, show=printed.append, budget=budget)
        return "".join(printed)

    def declare(self, text):
        return declare(Source("house.lua", text), effect_labels(self.game))

    def records(self, name, kind):
        data = self.game.read_file(name)
        return [kind.codec.decode(data, at) for at in range(0, len(data), kind.codec.size)]

    def record(self):
        return self.records(names.WORLD, WorldRecord)[0]

    def countries(self):
        return self.records(names.COUNTRIES, Country)[: self.record().country_count]

    def sectors_of(self, country):
        return [each for each in self.records(names.SECTORS, Sector) if each.owner == country]

    def ships_of(self, country):
        return [each for each in self.records(names.SHIPS, Ship) if each.owner == country]

    def log(self):
        return self.game.read_file(names.LOG).decode("latin-1")

    def telegrams(self, country):
        return self.game.read_file(names.telegrams(country)).decode("latin-1")


@pytest.fixture
def new_world(tmp_path):
    numbers = itertools.count()
    with ExitStack() as worlds:

        def make(*arguments, **options):
            world = World(tmp_path / f"game{next(numbers)}.db", *arguments, **options)
            worlds.enter_context(world.game)
            return world

        yield make


@pytest.fixture
def world(new_world):
    """With one country, Avalon, that nobody plays."""
    world = new_world()
    world.add_country("Avalon")
    return world
