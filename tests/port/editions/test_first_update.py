"""The first release's update, against its document's pseudocode read line by line."""

import random
from collections import Counter
from types import SimpleNamespace

from empire_formats.enums import SECTOR_LETTERS, Item, ShipType
from empire_port.rules.sector_update import update_sector
from empire_port.rules.ship_update import update_ship
from support.editions import T, player_of
from support.table import ETU

GOODS = [item.name.lower() for item in Item]
FIGURES = ("efficiency", "mobility", "production", "price", "iron", "gold")
ACCOUNTS = ("money", "btus", "technology", "research")


def by_the_document(s, now, is_mine, is_seat):
    """`s` has the sector's values and its owner's. Times are in half hours. Shares nothing with the game."""

    def produce():
        q = min(work * s.efficiency // 100, s.ore)
        if not s.price:
            if s.money > 0:
                q = min(q, 127 - s.production)
                s.production += q
        else:
            s.money += q * s.price // 20
        s.ore -= q

    def make(goods, cost):
        q = min(s.production // cost, 127 - getattr(s, goods))
        s.production -= q * cost
        setattr(s, goods, getattr(s, goods) + q)

    force = s.civilians + s.military // 5
    if s.last == 0 or s.last > now:
        s.last = now
    dt = min(now - s.last, 256)
    work = dt * force
    if not (work >= 100 and (is_mine or work > 48 * 2 * 100)):
        return False
    if s.money > 0:
        q = min(work // 100, 100 - s.efficiency)
        s.efficiency += q
        s.money -= q
    q = dt * s.civilians
    if s.letter == "u":
        q = min(127, s.civilians + min(q // 100, s.ore)) - s.civilians
        s.civilians += q
        s.ore -= q
    elif s.letter == "=":
        s.civilians -= q // 400
    elif 31 < s.civilians < 97:
        s.civilians = min(127, s.civilians + q // 200)
    else:
        s.civilians = min(127, s.civilians + q // 400)
    s.mobility = min(127, s.mobility + dt)
    s.last += dt
    s.money -= s.military // 32 * dt // 8
    if is_seat:
        s.btus = min(96, s.btus + dt * s.civilians * s.efficiency // 5000)
        s.research -= s.research * dt // 4800
        s.technology -= s.technology * dt // 4800
    if s.efficiency < 60:
        return True
    if s.letter == "b":
        s.money += dt * s.bars // 2
    elif s.letter in "c)!":
        s.money -= dt
    elif s.letter in "tr":
        s.money -= dt
        if s.money > 0:
            s.production -= s.production // 25 * 25
            if s.letter == "t":
                s.technology += 1
            else:
                s.research += 1
        produce()
    elif s.letter in "di*":
        if s.money > 0:
            make(*{"d": ("guns", 10), "i": ("shells", 2), "*": ("planes", 25)}[s.letter])
        produce()
    elif s.letter in "h#":
        produce()
    elif s.letter == "g":
        make("bars", 5)
        q = min(s.gold * work * s.efficiency // 1000000, s.gold)
        if not s.price:
            if s.money > 0:
                q = min(q, (127 - s.production) // 2)
                s.production += q * 2
        else:
            s.money += q * 2 * s.price // 20
        s.gold -= q
    elif s.letter == "m":
        q = s.iron * s.efficiency * work // 10000
        if not s.price:
            if s.money > 0:
                s.ore = min(127, s.ore + q)
        else:
            s.money += q * s.price // 20
    return True


def state_of(table, place, owner):
    sector, country = table.sector(*place), table.country(owner)
    return SimpleNamespace(
        letter=SECTOR_LETTERS[sector.type],
        last=sector.last_update // ETU,
        **dict(zip(GOODS, sector.bundles, strict=True)),
        **{name: getattr(sector, name) for name in FIGURES},
        **{name: getattr(country, name) for name in ACCOUNTS},
    )


def test_random_sectors_update_as_the_pseudocode_says(first):
    chance, player, now = random.Random(1), player_of(first.sit()), first.now // ETU
    updated = Counter()
    for _ in range(3000):
        owner, kind, is_seat = chance.choice([1, 1, 2]), chance.choice(list(T)), chance.random() < 0.1
        place = (10 * owner - 10,) * 2 if is_seat else (3, 4)
        values = {
            name: chance.choice([0, 127, *chance.choices(range(128), k=4)]) for name in (*GOODS, *FIGURES)
        }
        values |= {"efficiency": chance.choice([59, 60, 100, chance.randrange(101)])}
        values |= {"price": chance.choice([0, 0, values["price"]])}
        last = chance.choice([0, now + 5, *(now - chance.randrange(most) for most in (4, 50, 50, 300, 900))])
        kind = chance.choice([T.CAPITAL, T.SANCTUARY]) if is_seat else kind
        first.put(*place, kind, owner=owner, last_update=last * ETU, **values)
        first.set_country(
            owner,
            money=chance.choice([-50, 0, 1, chance.randrange(300), 5000]),
            btus=chance.randrange(97),
            technology=chance.randrange(3000),
            research=chance.randrange(3000),
        )
        player.country = first.country(1)
        expected = state_of(first, place, owner)
        updated[kind] += by_the_document(expected, now, owner == 1, is_seat)
        update_sector(player, *place)
        assert state_of(first, place, owner) == expected
        assert player.country == first.country(1)
    assert min(updated[kind] for kind in T) > 15


def test_ships_gain_a_point_each_half_hour_from_the_third(either):
    number = either.launch(0, 5, ShipType.TENDER, 1, efficiency=50, mobility=-10)
    undated = either.launch(0, 5, ShipType.TENDER, 1, efficiency=50, last_update=0)
    player, seen = player_of(either.sit()), []
    for etus in (2, 1, 400):
        either.wait(etus=etus)
        either.game.now = either.now
        ship = update_ship(player, number)
        seen.append((ship.efficiency, ship.mobility))
    assert seen == [(50, -10), (53, -7), (100, 127)]
    assert (update_ship(player, undated).efficiency, either.ship(undated).last_update) == (50, either.now)


def test_census_updates_and_deliveries_go_from_the_top_left(first):
    onward = [8, 8, 8, 8, 8, 2, 8]
    first.put(1, 0, T.MINE, 1, civilians=100, ore=50, direction=onward)
    first.put(1, 1, T.HIGHWAY, 1, civilians=100, direction=onward)
    first.put(1, 2, T.HARBOR, 1, civilians=100)
    first.wait(etus=10)
    assert "  h  100" in first.sit().type("census 1,0:2?prod>0")
    assert (first.sector(1, 2).bundles[Item.ORE], first.sector(1, 2).production) == (0, 50)


def test_there_is_no_weather_or_plague(first):
    world = first.game.read_world()
    world.weather.low_pressure = world.weather.low_min = world.weather.low_max = -20
    world.weather.low_row = world.weather.low_column = 0
    first.game.write_world(world, 0)
    first.put(0, 1, T.MINE, 1, civilians=127, plague_stage=3, plague_time=9)
    first.put(1, 0, T.MINE, 1, civilians=1)
    first.wait(etus=4)
    said = first.sit().type("census #", "move c 0,0 5 d", "e", "nation")
    assert "<126.0:1,0>" in said
    assert "Plague" not in said
    assert first.sector(0, 1).bundles[Item.CIVILIANS] == 127
