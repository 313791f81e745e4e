"""The tables and worked examples of the two manuals. Figures are as printed there."""

import re
from dataclasses import replace

import pytest

from empire_formats.enums import SHIP_LETTERS, Item, NewsType, ShipType
from empire_formats.records import Sector, Ship
from empire_port.editions.langston import figures as formulas
from empire_port.editions.langston import weather
from empire_port.editions.langston.plague import likelihood
from empire_port.rules.melee import defending_strength, marching_cost
from empire_port.rules.undersea import torpedo_accuracy
from support.editions import FIRST, LANGSTON, T, figures, neighbours, player_of, words

# Cost, speed, visibility, range, the seven holds, and sight. Both manuals print the same.
SHIPS = {
    "p": (30, 50, 6, 1, [0, 10, 10, 1, 0, 0, 0], 4),
    "s": (70, 25, 1, 2, [0, 25, 25, 2, 0, 0, 0], 3),
    "b": (127, 25, 25, 8, [0, 127, 127, 4, 0, 0, 0], 6),
    "d": (60, 35, 15, 3, [0, 80, 40, 2, 0, 0, 0], 4),
    "f": (80, 20, 20, 0, [127, 0, 127, 127, 0, 127, 127], 3),
    "m": (50, 20, 20, 1, [0, 25, 10, 1, 0, 0, 0], 3),
    "t": (100, 30, 20, 1, [0, 100, 127, 30, 0, 0, 0], 3),
    "c": (127, 25, 25, 2, [0, 60, 40, 2, 127, 0, 0], 4),
}
LANGSTONS_PRICES = {"p": 270, "m": 450, "d": 540, "s": 630, "f": 720, "t": 900, "b": 1016, "c": 1016}
SAILING = {
    "p": (7.68, 6.4, 4.8),
    "s": (15.36, 12.8, 9.6),
    "b": (15.36, 12.8, 9.6),
    "d": (10.96, 9.13, 6.85),
    "f": (19.2, 16.0, 12.0),
    "m": (19.2, 16.0, 12.0),
    "t": (12.8, 10.67, 8.0),
    "c": (15.36, 12.8, 9.6),
}
LEVELS_FOR_25_50_100 = (0, 90, 10000)


def kind_of(letter):
    return ShipType(SHIP_LETTERS.index(letter))


@pytest.mark.parametrize("letter", SHIPS)
def test_the_ship_table(either, letter):
    cost, speed, size, gun_range, holds, sight = SHIPS[letter]
    either.put(1, 1, T.HARBOR, 1, production=127, **{item.name.lower(): 127 for item in Item})
    either.sit().type(f"build 1,1 {letter}", "load 0 100")
    ship, world, kind = either.ship(0), either.game.read_world(), kind_of(letter)
    price = LANGSTONS_PRICES[letter] if either.engine.rules.name == "langston" else cost * 9
    assert (either.sector(1, 1).production, either.country(1).money) == (127 - cost, 5000 - price)
    assert [127 - left for left in either.sector(1, 1).bundles] == holds
    assert (ship.type, ship.efficiency) == (kind, 50)
    assert (24000 // speed, size, gun_range, sight * 10) == tuple(
        row[kind]
        for row in (world.ship_speed, world.ship_size, world.ship_gun_range, world.ship_lookout_range)
    )


@pytest.mark.parametrize("letter", SAILING)
def test_sailing_costs(langston, letter):
    kind = kind_of(letter)
    assert (
        tuple(round(formulas.mobility_per_sector(kind, each), 2) for each in (25, 50, 100)) == SAILING[letter]
    )
    for column, (level, cost) in enumerate(zip(LEVELS_FOR_25_50_100, SAILING[letter], strict=True)):
        langston.put(5, column, T.SEA)
        langston.set_country(1, technology=level)
        number, seat = langston.launch(4, column, kind, 1, mobility=100), langston.sit()
        left = float(re.search(r"<([\d.]+):", seat.type(f"navigate {number} d"))[1])
        assert abs(100 - cost - left) <= 0.0501  # mobility is kept in tenths
        seat.hang_up()


def test_bad_weather_adds_a_tenth_at_sea(langston, sky):
    sky(5, 0, 690)
    langston.put(5, 0, T.SEA)
    langston.launch(4, 0, ShipType.FREIGHTER, 1, mobility=100)
    assert "<78.9:78.9: 0,5>" in langston.sit().type("navigate 0 d")


@pytest.mark.parametrize(
    ("goods", "count", "cost"),
    [("c", 5, 1), ("m", 5, 1), ("o", 5, 1), ("g", 1, 2), ("s", 5, 2), ("p", 1, 4), ("b", 1, 10)],
)
@pytest.mark.parametrize(("ground", "times"), [(T.MINE, 1), (T.WILDERNESS, 2), (T.HIGHWAY, 0)])
def test_movement_costs(langston, goods, count, cost, ground, times):
    langston.put(0, 0, T.CAPITAL, 1, mobility=97, **{item.name.lower(): 50 for item in Item})
    langston.put(0, 1, ground, 1)
    assert f"<{97 - cost * times}.0:1,0>" in langston.sit().type(f"move {goods} 0,0 {count} r")


def test_the_examples_of_moving(langston):
    for x in (-3, -2, -1):
        langston.put(0, x, T.MINE, 1, civilians=30)
    langston.put(1, 0, T.BANK, 1, civilians=9, bars=2)
    langston.put(2, 0, T.WAREHOUSE, 1, civilians=9)
    langston.put(3, 0, T.MINE, 1, civilians=9, shells=19, bars=5)
    langston.put(4, 1, T.MINE, 1, civilians=9)
    seat = langston.sit()
    seat.type("move c -3,0 20 rrre", "move s 0,3 19 ue", "move b 0,1 4 ue")
    assert langston.sector(0, 0).bundles[Item.CIVILIANS] == 120
    assert [langston.sector(y, 0).bundles[Item.SHELLS] for y in (2, 3)] == [1, 9]  # one lot of ten
    assert langston.sector(1, 0).mobility == 127 - 4 * 10 // 2
    assert f"<{119 - 14.1}:1,4>" in seat.type("move b 0,3 1 \\r")


def test_attack_costs(langston):
    grounds = (T.HIGHWAY, T.MINE, T.WILDERNESS, T.MOUNTAIN)
    world = langston.game.read_world()
    assert [[marching_cost(world, source, target) / 1000 for target in grounds] for source in grounds] == [
        [0.125, 0.208, 0.291, 21.3],
        [0.167, 0.250, 0.333, 21.3],
        [0.208, 0.291, 0.375, 21.4],
        [10.7, 10.8, 10.9, 31.9],
    ]


@pytest.mark.parametrize("btus", [96, 3])
def test_a_battle_is_fought_out_and_costs_for_all_the_dead(langston, btus):
    langston.put(0, 1, T.MINE, 1, civilians=9, military=120)
    langston.put(0, 2, T.FORTRESS, 2, civilians=9, military=15)
    langston.set_country(1, btus=btus)
    said = langston.sit().type("attack 2,0", "120")
    dead = len(re.search(r"[!@*]+\n", said)[0]) - 1
    assert dead * 0.15 > 3
    assert langston.sector(0, 2).owner == 1
    assert langston.sector(0, 2).bundles[Item.MILITARY] == 135 - dead
    assert langston.country(1).btus == max(0, int(btus - 2 - dead * 0.15))
    assert langston.sector(0, 1).mobility == 127 - 30


def test_advantages_in_defence(langston):
    world = langston.game.read_world()

    def strength(kind, from_sea):
        return defending_strength(
            world, replace(Sector.blank(), type=kind, efficiency=100), from_sea=from_sea
        )

    kinds = (T.FORTRESS, T.CAPITAL, T.BANK, T.WILDERNESS)
    assert [strength(kind, False) for kind in kinds] == [4, 2, 2, 1]  # so 25 in a fortress match 100
    assert [strength(kind, True) for kind in kinds] == [2, 2, 1, 1]


def test_landing_chances(langston):
    chance, player = formulas.aircraft.landing_chance, player_of(langston.sit())
    assert [
        [chance(player, replace(Sector.blank(), type=kind, efficiency=each)) for each in (0, 50, 100)]
        for kind in (T.AIRPORT, T.HIGHWAY, T.MINE)
    ] == [[0, 83, 100], [40, 57, 73], [50, 30, 10]]


@pytest.mark.parametrize(
    ("mobility", "level", "bombs", "route", "prompt"),
    [
        (127, 0, 0, "", "<8.0:6:0:1,1>"),
        (5, 90, 0, "", "<10.0:6:0:1,1>"),
        (127, 10000, 0, "rv", "<30.0:6:0:2,1>"),
        (127, 10000, 2, "r", "<29.6:6:2:2,1>"),
        (127, 10000, 4, "rb", "<24.4:6:3:2,1>"),
        (127, 10000, 0, "\\r", "<30.5:6:0:2,2>"),
        (1, 0, 0, "vv", "insufficient fuel"),
    ],
)
def test_fuel(langston, mobility, level, bombs, route, prompt):
    langston.put(1, 1, T.AIRPORT, 1, civilians=9, military=20, planes=6, shells=99, mobility=mobility)
    langston.set_country(1, technology=level)
    assert prompt in langston.sit().type(f"fly 1,1 6 {bombs} {route}")


def test_a_flight_gives_back_no_more_than_it_took(langston):
    langston.put(1, 1, T.AIRPORT, 1, civilians=9, military=20, planes=6, mobility=50)
    langston.sit().type("fly 1,1 6 0 e")
    assert (langston.sector(1, 1).mobility, langston.sector(1, 1).bundles[Item.PLANES]) == (50, 6)


def test_damage_from_guns(langston):
    player = player_of(langston.sit())
    fortress, land = (replace(Sector.blank(), type=kind, efficiency=100) for kind in (T.FORTRESS, T.MINE))
    navy = [replace(Ship.blank(), type=kind, efficiency=100) for kind in ShipType]

    def span(gunner, guns, targets):
        found = [formulas.salvo_damage(player, gunner, guns, each) for each in targets for _ in range(99)]
        return min(found), max(found)

    gunners = ((fortress, 7), (navy[ShipType.PT_BOAT], 1), (navy[ShipType.BATTLESHIP], 4))
    assert [span(*gunner, [land]) for gunner in gunners] == [(11, 16), (7, 7), (25, 25)]
    assert [span(*gunner, navy) for gunner in gunners] == [(14, 49), (9, 28), (30, 64)]
    assert span(fortress, 7, [replace(land, type=T.BANK)]) == (6, 9)


def test_damage_from_torpedoes(langston):
    player = player_of(langston.sit())
    for kind, span in (
        (ShipType.PT_BOAT, (63, 100)),
        (ShipType.BATTLESHIP, (28, 56)),
        (ShipType.CARRIER, (28, 56)),
    ):
        found = [formulas.torpedo_damage(player, kind) for _ in range(999)]
        assert (min(found), max(found)) == span


@pytest.mark.parametrize(("place", "percent"), [((5, 5), 90), ((5, 6), 22), ((6, 6), 13), ((5, 7), 0)])
def test_torpedo_odds(either, place, percent):
    assert [torpedo_accuracy(either.game.read_world(), each) for each in range(3)] == [90, 22, 13]
    either.launch(5, 5, ShipType.SUBMARINE, 1, guns=1, shells=25)
    either.launch(*place, ShipType.BATTLESHIP, 2)
    seat, hits = either.sit(), 0
    for _ in range(400):
        hits += "BOOM" in seat.type("torpedo 1 0")
        either.engine.revert(seat.reply)
        trail = either.engine._trails[seat.client]  # the same again, with the dice rolled on
        either.engine._trails[seat.client] = trail.at(
            trail.checkpoint._replace(seed=seat.reply.seed), trail.idle
        )
    assert abs(hits / 4 - percent) <= (5 if percent else 0)


def test_torpedoes_cost_mobility_and_draw_depth_charges(either):
    either.launch(5, 5, ShipType.SUBMARINE, 1, guns=1, shells=6, mobility=90)
    either.launch(5, 5, ShipType.BATTLESHIP, 2)
    either.launch(5, 5, ShipType.DESTROYER, 2, shells=1)
    either.launch(5, 6, ShipType.DESTROYER, 2, shells=9)
    seat = either.sit()
    for mobility, charges in ((-10, 1), (-20, 0)):
        with either.game.ships.edit(0) as submarine:
            submarine.guns, submarine.shells, submarine.efficiency = 1, 3, 100
        damage = figures(r"depth charge hits you for (\d+)", seat.type("torpedo 1 0"))
        assert (either.ship(0).mobility, len(damage)) == (mobility, charges)
        assert all(30 <= each <= 40 for each in damage)
    notice = either.file("telegrams.02").decode("latin-1")
    assert "Submarine #0" in notice
    assert "Alpha" not in notice


def btus_for_a_day(table, seat, civilians, efficiency):
    table.put(0, 0, T.CAPITAL, 1, civilians=civilians, efficiency=efficiency)
    table.set_country(1, btus=0)
    player_of(seat).country.btus = 0
    table.wait(etus=48)
    seat.type("census 0,0")
    return table.country(1).btus


def test_btus_a_day(langston):
    seat = langston.sit()
    assert btus_for_a_day(langston, seat, 100, 100) == 96
    days = [btus_for_a_day(langston, seat, 38, 30) for _ in range(100)]
    assert (set(days), sum(days)) in (({10, 11}, 1094), ({10, 11}, 1095))  # 10.94 a day


def test_the_first_release_stops_at_96_btus(first):
    assert btus_for_a_day(first, first.sit(), 127, 100) == 96


def test_technology_settles_at_800_on_eight_a_day(langston):
    seat = langston.sit()
    for level, after in ((800, 800), (400, 404), (1200, 1196)):
        langston.set_country(1, technology=level)
        player_of(seat).country.technology = level
        langston.put(0, 0, T.CAPITAL, 1, civilians=100)
        for x in range(4):
            langston.put(1, x, T.TECHNICAL_CENTER, 1, civilians=100, production=50)
        langston.wait(etus=48)
        assert "Advances in technology made in 3,1" in seat.type("update")
        assert langston.country(1).technology == after


@pytest.mark.parametrize(("civilians", "hours"), [(100, 5), (50, 10)])
def test_ten_ore_make_a_gun(langston, civilians, hours):
    langston.put(1, 0, T.DEFENSE_PLANT, 1, civilians=civilians, ore=15)
    langston.wait(etus=2 * hours)
    seat = langston.sit()
    seat.type("update")
    assert (langston.sector(1, 0).production, langston.sector(1, 0).bundles[Item.ORE]) == (10, 5)
    langston.wait(etus=4)
    assert "guns built in 0,1" in seat.type("update")
    assert langston.sector(1, 0).bundles[Item.GUNS] == 1


def test_a_gold_sample_of_70_yields_140_ore(langston):
    langston.put(1, 0, T.GOLD_MINE, 1, civilians=127, gold=70)
    seat = langston.sit()
    for _ in range(8):
        langston.wait(etus=170)
        seat.type("update 0,1")
    mine = langston.sector(1, 0)
    assert (mine.gold, mine.bundles[Item.ORE], mine.production, mine.bundles[Item.BARS]) == (
        0,
        0,
        0,
        140 // 5,
    )


@pytest.mark.parametrize(
    ("name", "row"),
    [(FIRST, "{a} {b} {c} {e} {d} {f} {h} {g} {i}"), (LANGSTON, "{a} {b} {c} {d} {e} {f} {g}% {h} {i}")],
)
def test_the_power_formula(name, row, first, langston):
    either = first if name == FIRST else langston
    either.put(1, 1, T.MINE, 1, efficiency=50, civilians=20, military=7, guns=9, shells=31, planes=4, bars=3)
    either.launch(5, 5, ShipType.DESTROYER, 1, crew=12)
    a, b, c, d, e, f, g, h, i, tons, j = 2, 120, 69, 9, 31, 4, 75, 3, 1, 60, 5000
    k = (a * g + d) / 3 + (b + c + e + tons) / 10 + j / 100 + f + i + 5 * h
    figures = row.format(a=a, b=b, c=c, d=d, e=e, f=f, g=g, h=h, i=i)
    assert f"{figures} {j} {k:.0f} Alpha" in words(either.sit().type("power"))


def test_the_plague_formula(langston):
    sector = replace(Sector.blank(), bundles=[127, 127, 0, 0, 0, 50, 0], efficiency=20, mobility=30)
    assert likelihood(replace(langston.country(1), technology=450, research=50), sector) == 3


@pytest.mark.parametrize(("efficiency", "reach"), [(100, "6.1"), (25, "1.525")])
def test_the_range_of_radar(langston, efficiency, reach):
    langston.put(1, 0, T.RADAR, 1, efficiency=efficiency)
    assert f"range {reach}\n" in langston.sit().type("radar 0,1")


def test_a_five_by_eight_area_costs_a_spy_one_btu(langston):
    langston.put(0, 1, T.MINE, 2, civilians=44)
    seat = langston.sit()
    assert "Beta sector 1,0: a 100% efficient mine" in seat.type("spy 0:4,0:7")
    assert langston.country(1).btus == 126
    seat.type("spy 0:4,0:8")
    assert langston.country(1).btus == 124


def test_the_trade_report(langston):
    neighbours(langston)
    langston.put(3, 3, T.EXCHANGE, 2, civilians=9, guns=2, shells=100)
    langston.put(4, 4, T.EXCHANGE, 2, civilians=9, bars=3, shells=18)
    langston.put(7, 12, T.EXCHANGE, 1, civilians=9)
    langston.launch(5, 5, ShipType.SUBMARINE, 2, crew=25, guns=1, shells=4)
    langston.sit(2).type("set 3,3 g 127", "set 3,3 s 8", "set 4,4 b 810", "set 4,4 s 7", "set 0 50")
    said = words(langston.sit().type("trade", "0", "12,7", "2", "", ""))
    assert "2 guns @ $133.35 100 shells @ $8.40 lot #0 3 bars @ $850.50 18 shells @ $7.35 lot #1" in said
    assert "100% submarine crew:25 guns:1 shells:4 @ $3675.00 lot #2" in said
    assert "$266.70" in said
    assert (langston.country(1).money, langston.country(2).money) == (5000 - 267, 5000 + 254)
    assert [langston.sector(*place).bundles[Item.GUNS] for place in ((3, 3), (7, 12))] == [0, 2]
    assert (NewsType.MADE_SALE, 2, 1) in langston.news()


def test_the_examples_of_realm_and_update(langston):
    for y, x in ((-1, -1), (1, 1), (0, -3)):
        langston.put(y, x, T.MINE, 1)
    langston.put(-1, 0, T.HARBOR, 1, civilians=100, ore=9, production=127)
    langston.wait(etus=2)
    seat = langston.sit()
    said = seat.type("update -1:1,-1:1")
    assert "Production bottleneck in 0,-1\nRealm 0 is now -1:1,-1:1, and holds 4 of" in said
    assert seat.type("update").startswith("Realm 0 is now -3:1,-1:1, and holds 5 of")
    assert "Realm 0 is -3:2,4:4\n" in seat.type("realm 1 -3:2,4", "realm 0 #1", "realm 0")
    assert "invalid realm" in seat.type("realm 4")


def test_the_example_of_a_bridge(langston):
    langston.put(2, 2, T.BRIDGE_HEAD, 1, civilians=9, production=127)
    langston.put(3, 2, T.SEA)
    assert "Bridge span built over 2,3" in langston.sit().type("build 2,2", "d")
    assert langston.country(1).money == 3000


def test_the_example_of_shelling(langston):
    langston.put(18, 2, T.SHELL_INDUSTRY, 2, civilians=127, military=107, shells=127, production=101)
    langston.put(18, 3, T.FORTRESS, 1, military=5, guns=4, shells=1)
    [damage] = figures(r"Kaboom!!!\nShell does (\d+)%", langston.sit().type("fir 34,18", "35,18"))
    ruin = langston.sector(18, 2)
    assert 11 <= damage <= 16
    assert ruin.efficiency == 100 - damage
    assert abs(ruin.production - 101 * (100 - damage) / 100) < 1
    assert re.search("BULLETIN! dated .*\nAlpha shelled", langston.sit(2).type("read"))


def test_the_weather_map(langston, shared):
    """The manual names the centres. Their strengths are the pair that fits its map best."""
    manual = (shared / "specs/langston-empire-manual.txt").read_text()
    numbers = figures(r"-?\d", manual[manual.index("-8 3 3 3 3 2 1 1") :][:700])
    sky = weather.Sky(weather.Centre(-5, -22, 241), weather.Centre(2, 1, -207))
    world = replace(langston.game.read_world(), rows=64, columns=64)
    errors = [
        abs(weather.map_figure(weather.barometer(world, sky, y, x)) - numbers[(y + 8) * 26 + x + 24])
        for y in range(-8, 3)
        for x in range(-23, 1)
    ]
    assert (errors.count(0), errors.count(1)) == (253, 11)
