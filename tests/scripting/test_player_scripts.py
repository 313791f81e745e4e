"""The tables that a script gets, checked against the game's own records; and explore and upkeep."""

import pytest

from empire_bridge.scripting.playing import MEMORY
from empire_bridge.scripting.sandbox import ScriptFailed
from empire_formats import names
from empire_formats.enums import SECTOR_LETTERS, Item, SectorType, ShipType
from empire_formats.errors import EmpireError
from empire_formats.records import Sector, Ship
from empire_formats.world import World
from empire_port.events import HOST, HostWrite

EVERYTHING = """
    empire.memory = {
      sectors = empire.sectors(), ships = empire.ships(), nation = empire.nation(), world = empire.world(),
      countries = empire.countries(), costs = empire.factors("costs"), map = empire.map(-12, 3, -11, 4),
      radar = empire.radar(empire.ships()[1]),
    }
"""


def remembered(world, text):
    world.run(text)
    return world.game.notes.get(MEMORY, "1 test.lua")


def index_of(world, row, column):
    country = world.countries()[1]
    return (country.capital_row + row) % 32 * 32 + (country.capital_column + column) % 32


def put_sector(world, row, column, **values):
    index = index_of(world, row, column)
    sector = world.records(names.SECTORS, Sector)[index]
    for name, value in {"owner": 1, "last_update": world.now, **values}.items():
        setattr(sector, name, value)
    world.game.step(HOST, HostWrite(names.SECTORS, Sector.codec.encode(sector), index * Sector.codec.size))
    return sector


def furnish(world):
    """A far warehouse that delivers, and a ship."""
    sector = put_sector(
        world, -10, -11, type=SectorType.WAREHOUSE, efficiency=61, mobility=62, production=63,
        iron=64, gold=65, price=40, bundles=[1, 2, 3, 4, 5, 6, 7],
        direction=[8, 8, 8, 8, 8, 2, 8], threshold=[0, 0, 0, 0, 0, 3, 0],
    )  # fmt: skip
    row, column = divmod(index_of(world, -1, 2), 32)
    ship = Ship(world.now, 0, 1234, ShipType.PT_BOAT, "*", 1, 100, row, column, 9, 8, 1, 0, 0, 0, -7)
    record = world.record()
    record.next_ship = 1
    world.game.step(HOST, HostWrite(names.SHIPS, Ship.codec.encode(ship)))
    world.game.step(HOST, HostWrite(names.WORLD, World.codec.encode(record)))
    return sector


def test_the_tables_agree_with_the_records(world):
    furnish(world)
    world.add_country("New Rival")
    seen = remembered(world, "empire.command('declare war 2')" + EVERYTHING)

    assert [(each["row"], each["column"]) for each in seen["sectors"]] == [(-10, -11), (0, 0), (0, 1)]
    assert seen["sectors"][0] == {
        "row": -10, "column": -11, "designation": "w", "efficiency": 61, "mobility": 62, "production": 63,
        "iron": 64, "gold": 65, "civilians": 1, "military": 2, "shells": 30, "guns": 40, "planes": 5,
        "ore": 60, "bars": 7, "contracted": True, "checkpointed": False, "defended": False,
        "deliveries": {"ore": {"row": -10, "column": -10, "threshold": 30}},
    }  # fmt: skip
    assert seen["ships"] == [{
        "number": 0, "kind": "p", "name": "PT boat", "row": -1, "column": 2, "fleet": "*", "efficiency": 100,
        "technology": 1234, "crew": 9, "shells": 8, "guns": 1, "planes": 0, "ore": 0, "bars": 0,
        "mobility": -7,
    }]  # fmt: skip
    assert seen["nation"] == {
        "name": "Avalon", "sectors": 2, "money": 5000, "technology": 0, "research": 0, "btus": 94,
        "minutes": 60, "allies": [], "enemies": ["New Rival"],
    }  # fmt: skip
    assert seen["world"] == {
        "rows": 32, "columns": 32, "countries": 3, "most_countries": 7, "minutes": 60, "etu_seconds": 1800,
    }  # fmt: skip
    assert {each["name"]: (each["status"], each["playing"]) for each in seen["countries"]} == {
        "god": ("deity", False), "Avalon": ("active", True), "New Rival": ("active", False),
    }  # fmt: skip
    assert seen["costs"]["shipCostMult"] == 9

    sectors = world.records(names.SECTORS, Sector)
    assert len(seen["map"]) == 12 + 6  # only around its own sectors, and within the box
    assert len(seen["radar"]) > 20
    for place in seen["map"] + seen["radar"]:
        sector = sectors[index_of(world, place["row"], place["column"])]
        assert place["letter"] in (SECTOR_LETTERS[sector.type], "?" if sector.owner > 1 else "P")


def test_the_originals_wording_gives_the_same_tables_and_the_same_robot(new_world, shared):
    results = []
    for original in (None, shared / "original" / "text.dat"):
        world = new_world(original=original)
        world.add_country("Avalon")
        world.run("robot")
        furnish(world)
        results.append((remembered(world, EVERYTHING), world.game.read_file(names.SECTORS)))
    assert world.game.wording.found > 0
    assert results[0] == results[1]


def test_commands_cost_btus_and_prompts_take_answers(world):
    seen = remembered(
        world,
        """
        local asked = {}
        local given = empire.command("move", "c", "0,1", 5, "l", "e")
        local by_function = empire.command("move m 0,0", function(prompt)
          asked[#asked + 1] = prompt
          return ({3, "re"})[#asked]
        end)
        local left = empire.command("designate 0,1")
        local secret = empire.command("change password", "a", "a", "a")
        empire.memory = {given, by_function, left, secret, asked, empire.btus, empire.sectors("0,0")[1]}
        """,
    )
    given, by_function, left, secret, asked, btus, capital = seen
    assert "unanswered" not in given | by_function
    assert "How many (up to 64)? 5\n" in given["text"]
    assert asked == ["How many (up to 64)?", "<100.0:0,0>"]
    assert left["unanswered"] == "Enter type to designate:"
    assert secret["unanswered"] == "Enter your current password:"
    assert (btus, capital["civilians"], capital["military"]) == (92, 69, 61)


def test_memory_lasts_from_run_to_run_for_one_country(world):
    world.add_country("Rival")
    counting = """
        local memory = empire.memory
        memory[0], memory[7] = (memory[0] or 0) + 1, memory[7] or {"a", 1.5, false}
        print(memory[0], table.unpack(memory[7]))
    """
    assert [world.run(counting, who).split() for who in (1, "avalon", 2)] == [
        [count, "a", "1.5", "false"] for count in "121"
    ]


def test_a_country_that_is_logged_on_is_left_alone(world):
    seat = world.access.sit(1)
    with pytest.raises(EmpireError, match=r"test\.lua was not run: .*Avalon"):
        world.run("print(1)")
    assert seat.answer.prompt and world.game.playing() == {1}


@pytest.mark.parametrize("rules", ["amiga-1.0", "langston"])
def test_other_rules_have_commands_and_tables_but_no_robot(new_world, rules):
    world = new_world(rules=rules)
    with pytest.raises(EmpireError, match=r"knows only the amiga-2\.0 rules"):
        world.add_robot()
    assert len(world.countries()) == 1
    assert "god" in world.run("print(empire.command('country').text)", who=0)
    world.add_country("Avalon")
    put_sector(world, -10, 3, type=SectorType.MINE, iron=64, bundles=[9, 0, 0, 0, 0, 0, 0])
    seen = remembered(world, "empire.memory = {empire.sectors(), empire.nation(), empire.map(0, 0, 0, 1)}")
    sectors = {(each["row"], each["column"]): each for each in seen[0]}
    assert sectors.keys() == {(-10, 3), (0, 0), (0, 1)}
    assert [sectors[-10, 3][name] for name in ("designation", "iron", "civilians")] == ["m", 64, 9]
    assert seen[1]["money"] == 5000
    assert seen[2] == [{"row": 0, "column": column, "letter": "s"} for column in (0, 1)]


def test_the_atlas_gives_what_earlier_commands_showed_and_no_more(world):
    furnish(world)
    world.add_country("Rival")
    put_sector(world, -1, 0, owner=2, type=SectorType.BANK, efficiency=77, bundles=[50, 0, 0, 0, 0, 0, 0])
    reading = "empire.memory = {empire.atlas {top = -1, bottom = -1, left = 0, right = 0}, empire.contacts()}"
    assert remembered(world, reading) == [[], []]
    world.run("empire.command('lookout 0,0') empire.sectors() empire.ships()")
    world.now += 5 * 1800
    (bank,), (boat,) = remembered(world, reading)
    assert bank == {
        "row": -1, "column": 0, "ours": False, "foreign": True, "holder": "Rival", "designation": "b",
        "efficiency": 70, "age": 5, "figures_age": 5,
    }  # fmt: skip
    assert (boat["row"], boat["column"], boat["kind"], boat["age"]) == (-1, 2, "p", 5)
    assert world.run("print(#empire.atlas {ours = true}, #empire.atlas {ours = false})").split() == ["3", "1"]
    with pytest.raises(ScriptFailed, match="the bottom must be a whole number"):
        world.run("empire.atlas {top = 1}")


def test_explore_settles_within_its_limits_and_drowns_nobody(world):
    assert world.run("explore", reserve="90") == "Claimed 2 sectors, which makes 4.\n"
    assert world.countries()[1].btus == 91
    assert world.run("explore", sectors="6") == "Claimed 2 sectors, which makes 6.\n"
    sectors = world.sectors_of(1)
    assert [sum(each.bundles[item] for each in sectors) for item in (Item.CIVILIANS, Item.MILITARY)] == [
        128
    ] * 2


def test_upkeep_updates_designates_feeds_sells_and_spreads(world):
    people = [40, 0, 0, 0, 0, 0, 0]
    plots = {
        "rich": (1, 0, SectorType.WILDERNESS, 90, 0, [120, 0, 0, 0, 0, 0, 0]),
        "golden": (1, 1, SectorType.WILDERNESS, 10, 90, people),
        "poor": (1, 2, SectorType.WILDERNESS, 10, 10, people),
        "factory": (-1, 0, SectorType.DEFENSE_PLANT, 0, 0, people),
        "feeder": (-1, -1, SectorType.MINE, 80, 0, people),
    }
    for row, column, kind, iron, gold, bundles in plots.values():
        put_sector(world, row, column, type=kind, iron=iron, gold=gold, bundles=bundles, mobility=60)
    world.pass_days(1)
    assert world.run("upkeep").startswith("Avalon has ")

    sectors = world.records(names.SECTORS, Sector)
    after = {name: sectors[index_of(world, *plot[:2])] for name, plot in plots.items()}
    assert "".join(SECTOR_LETTERS[each.type] for each in after.values()) == "mg+dm"
    assert after["factory"].efficiency > 0
    assert [bool(each.price) for each in after.values()] == [True, True, False, False, False]
    assert after["feeder"].direction[Item.ORE] == 2
    assert after["rich"].bundles[Item.CIVILIANS] == 127 - 40


def test_require_with_no_name_is_the_scripts_mistake(world):
    with pytest.raises(ScriptFailed, match="line 1: require knows only"):
        world.run("require(arg.missing)")


def test_a_memory_that_is_no_table_is_not_kept_to_break_the_next_run(world):
    with pytest.raises(ScriptFailed, match="must be a table"):
        world.run("empire.memory = 5")
    assert world.run("print(next(empire.memory))") == "nil\n"
