"""A small game on the bare engine, for tests to arrange and play."""

from dataclasses import replace

from empire_formats import names
from empire_formats.enums import Item, SectorType, ShipType, Status
from empire_formats.records import UNASSIGNED, News, Ship
from empire_port.creation.create import lay_out
from empire_port.creation.factors import new_world
from empire_port.creation.population import empty_sector, new_countries
from empire_port.engine import Engine
from empire_port.events import Connect, EndOfFile, HangUp, Interrupt, Line

START = 384771600  # Mon Mar 12 09:00:00 1990
ETU = 1800
SIZE = 32
NAMES = ("god", "Alpha", "Beta", "Gamma")
CAPITALS = {1: (0, 0), 2: (10, 10), 3: (20, 20)}  # so Alpha's coordinates are the absolute ones
PASSWORD = "pw"


class Table:
    """Empty wilderness in dead calm, with a deity and three countries that own only a capital.

    Positions given to its methods are absolute. Arrange the records first, then `sit` players down.
    """

    def __init__(self, rules=None, wording=None, **factors):
        world = replace(new_world(SIZE, 6, 1440, ETU, START), country_count=len(NAMES), **factors)
        weather = world.weather
        weather.high_pressure = weather.high_min = weather.high_max = 0
        weather.low_pressure = weather.low_min = weather.low_max = 0
        countries = new_countries(world, 5000, [r * SIZE + c for r, c in CAPITALS.values()], PASSWORD)
        for number in CAPITALS:
            country = countries[number]
            country.name, country.password, country.status = NAMES[number], PASSWORD, Status.ACTIVE
            country.sector_count, country.last_on = 0, START
        sectors = [empty_sector(SectorType.WILDERNESS)] * SIZE**2
        self.engine = Engine(lay_out(world, countries, sectors), rules, wording)
        self.game = self.engine._game
        self.now = START
        self._clients = 0
        for number, position in CAPITALS.items():
            self.put(*position, SectorType.CAPITAL, owner=number, civilians=100, military=50)

    def put(self, row, column, type, owner=0, **values):
        """Set a sector. Keywords are its fields, or goods in bundles. An owned one starts in full order."""
        index = row % SIZE * SIZE + column % SIZE
        before = self.game.sectors[index]
        sector = replace(empty_sector(type), owner=owner, last_update=self.now, ship_count=before.ship_count)
        if owner:
            sector.efficiency, sector.mobility = 100, 127
        for name, value in values.items():
            if name.upper() in Item.__members__:
                sector.bundles[Item[name.upper()]] = value
            else:
                setattr(sector, name, value)
        self.game.sectors[index] = sector
        for number, change in ((before.owner, -1), (owner, 1)):
            if number:
                self.set_country(number, sector_count=self.country(number).sector_count + change)

    def launch(self, row, column, type: ShipType, owner, **values):
        """Add a ship in full order, and give its number."""
        world = self.game.read_world()
        ship = replace(Ship.blank(), type=type, owner=owner, row=row % SIZE, column=column % SIZE)
        defaults = {"fleet": UNASSIGNED, "efficiency": 100, "mobility": 127, "last_update": self.now}
        self.game.ships[world.next_ship] = replace(ship, **defaults | values)
        self.set_world(next_ship=world.next_ship + 1)
        with self.game.sectors.edit(ship.row * SIZE + ship.column) as sector:
            sector.ship_count += 1
        return world.next_ship

    def set_world(self, **values):
        self.game.write_world(replace(self.game.read_world(), **values), 0)

    def set_country(self, number, **values):
        self.game.countries[number] = replace(self.country(number), **values)

    def sector(self, row, column):
        return self.game.sectors[row % SIZE * SIZE + column % SIZE]

    def ship(self, number):
        return self.game.ships[number]

    def country(self, number):
        return self.game.countries[number]

    def file(self, name):
        return self.engine.files.peek(name)

    def news(self):
        """Today's items, as (type, actor, victim)."""
        data = self.file(names.news(self.now // self.game.day_length()))
        items = (News.codec.decode(data, offset) for offset in range(0, len(data), News.codec.size))
        return [(item.type, item.actor, item.victim) for item in items]

    def wait(self, seconds=0, etus=0):
        self.now += seconds + etus * ETU

    def sit(self, country=1, seed=7, local=False):
        """Connect a player. With a country of None, they meet the login dialogue."""
        self._clients += 1
        return Seat(self, self._clients, Connect(seed, country, local))


class Seat:
    def __init__(self, table, client, connection):
        self.table, self.client = table, client
        self.greeting = self.step(connection)

    def step(self, event):
        self.reply = self.table.engine.step(self.client, event, self.table.now)
        if self.reply.error:
            raise self.reply.error
        return self.reply.text

    def type(self, *lines):
        """All that the game says to these lines, prompts included."""
        return "".join([self.step(Line(line)) for line in lines])

    def interrupt(self):
        self.step(Interrupt())

    def end_of_file(self):
        return self.step(EndOfFile())

    def hang_up(self):
        return self.step(HangUp())
