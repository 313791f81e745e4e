"""What the two editions share, and the commands of the first release."""

import re

import pytest

from empire_formats import names
from empire_formats.enums import Item, NewsType, ShipType
from empire_port.editions import ruleset
from empire_port.editions.common.pages import all_pages
from support.editions import FIRST, LANGSTON, T, figures, neighbours, requests, words

IN_BOTH = (
    "assault attack board build bye census change checkpoint contract country declare defend deliver "
    "designate enlist fire fleetadd fly grant load lookout map mine move nation navigate power radar read "
    "realm route spy telegram tend torpedo unload update edit examine translate help "
)
OWN = {
    FIRST: "? dump message ships",
    LANGSTON: "accept collect commands create dissolve execute forecast headlines info ledger lend list news "
    "offer repay set shell ship trade treaty vote weather",
}


@pytest.mark.parametrize("name", OWN)
def test_each_command_exists_and_has_a_page(name):
    commands, pages = (
        ruleset(name).commands,
        all_pages(ruleset(name).maker().__module__.rpartition(".")[0]),
    )
    assert set(commands) == set((IN_BOTH + OWN[name]).split())
    assert all(command.leaves or callable(command.function()) for command in commands.values())
    assert all(pages[word].startswith("Usage: ") for word in commands)
    assert all(len(line) <= 78 and line.isascii() for page in pages.values() for line in page.splitlines())


def test_help(first):
    seat = first.sit()
    assert "fleetadd - 1 BTU" in seat.type("?")
    assert seat.type("help torp").startswith("torpedo - 2 BTU's: ")
    assert "ROW,COLUMN" in seat.type("help syntax")
    assert "Topics: ship-types ships\n" in seat.type("help ship")
    assert "Unknown Empire command" in seat.type("lend")


def test_designate(either):
    either.put(1, 1, T.WILDERNESS, 1, civilians=100, iron=51, shells=19)
    either.put(2, 2, T.WILDERNESS, 1, civilians=99, iron=51)
    either.put(3, 3, T.MOUNTAIN, 1, civilians=127)
    either.put(4, 4, T.SANCTUARY, 1, civilians=127)
    seat = either.sit()
    seat.type("des -10:10,-10:12?designation=-&minerals>50&civ>99 w")
    assert [(each.type, each.efficiency) for each in (either.sector(1, 1), either.sector(2, 2))] == [
        (T.WAREHOUSE, 0),
        (T.WILDERNESS, 100),
    ]
    assert either.sector(1, 1).bundles[Item.SHELLS] == 1
    assert "0 sector(s)" in seat.type("des 3,3 m")
    assert "name another capital" in seat.type("des 0,0 m")
    assert "can't be designated" in seat.type("des 2,2 s")
    assert "no sectors matched" in seat.type("des 9,9 m")
    assert "breaking sanctuary" in seat.type("des 4,4 x")
    assert either.sector(4, 4).ship_count == 0
    seat.type("des 0:2,0:2 c")
    assert (either.country(1).capital_row, either.country(1).btus) == (
        2,
        either.game.read_world().max_btus - 5,
    )


def test_designate_needs_a_btu_and_drops_bridges(either):
    either.put(1, 1, T.BRIDGE_HEAD, 1, civilians=9)
    either.put(1, 2, T.BRIDGE_SPAN, 1)
    either.set_country(1, btus=1)
    seat = either.sit()
    assert "SPLASH" in seat.type("des 1,1 m")
    assert "more BTUs" in seat.type("des 1,1 h")
    either.sit(0).type("des 5,5 ^")
    assert either.sector(5, 5).type == T.MOUNTAIN


def test_enlist_gives_the_total_but_at_most_half(either):
    either.put(1, 1, T.MINE, 1, civilians=31)
    either.put(2, 2, T.URBAN, 1, civilians=100)
    seat = either.sit()
    assert figures(r"(\d+) joined", seat.type("enlist 0:2,0:2 13")) == [10, 3]
    assert figures(r"(\d+) joined", seat.type("enlist 0:2,0:2", "999")) == [45, 14]
    assert "0 new enlistees" in seat.type("enlist 2,2 5")


def test_commands_update_a_sector_before_they_change_it(either):
    either.put(1, 1, T.MINE, 1, civilians=100, iron=100)
    either.put(2, 2, T.FORTRESS, 1, civilians=1)
    seat = either.sit()
    for lines in (
        ["contract 1,1", "y"],
        ["checkpoint 1,1", "pw", "7"],
        ["defend 1,1 2,2"],
        ["deliver o 1,1 (9) 0,0"],
    ):
        either.wait(etus=2)
        seat.type(*lines)
        assert either.sector(1, 1).last_update == either.now
    assert "Sector 1,1 (mine) threshold 9, to 0,0\n" in seat.type("deliver", "o", "1,1 -")


def test_update_is_quiet_or_verbose(either):
    either.put(
        1, 1, T.SHELL_INDUSTRY, 1, civilians=100, production=9, shells=9, direction=[8, 8, 7, 8, 8, 8, 8]
    )
    either.put(0, 0, T.CAPITAL, 1, civilians=100, shells=127)
    seat, seen = either.sit(), []
    for order in ("update quiet", "update 1,1?des=i", "update verbose", "update 1,1?des=m"):
        with either.game.sectors.edit(33) as plant:
            plant.production = 9
        either.wait(etus=2)
        said = seat.type(order)
        seen.append(("shells built in 1,1" in said, "Backlog of shells: 1,1 to 0,0" in said))
    assert seen == [(False, False), (True, False), (True, True), (False, False)]


def test_only_a_whole_update_sets_the_first_releases_realm(first):
    first.put(-2, 5, T.MINE, 1)
    seat = first.sit()
    assert seat.type("update -9:9,-9:9").startswith("2 sectors updated")
    assert seat.type("update").startswith("Realm 0 is now -2:0,0:5")
    assert "invalid realm" in seat.type("realm 4")


def test_map(first):
    first.put(0, 1, T.MOUNTAIN, 2)
    first.put(1, 0, T.MOUNTAIN)
    first.put(-1, -1, T.SEA)
    assert "-1 . - -   -1\n00 - c ?   00\n01 - ^ -   01\n" in first.sit().type("map -1:1,-1:2")
    assert "00 c ^ - 00" in first.sit(0).type("map 0,0:2")


@pytest.mark.parametrize(("name", "hours"), [(FIRST, 12), (LANGSTON, 1)])
def test_how_long_the_power_report_lasts(name, hours, first, langston):
    table = first if name == FIRST else langston
    seat = table.sit()
    assert "recomputing" in seat.type("power")
    table.wait(hours * 3600)
    assert "recomputing" not in seat.type("power")
    table.wait(1)
    assert "recomputing" in seat.type("power")
    assert ("recomputing" in seat.type("power force")) == (name == FIRST)


def test_fleets(either):
    none = "*" if either.engine.rules.name == FIRST else "~"
    for _ in range(34):
        either.launch(5, 5, ShipType.PT_BOAT, 1)
    seat = either.sit()
    assert "2 ship(s), and room for 30" in seat.type("fleetadd b 20/4")
    assert either.game.fleets[0].members == [4, 20]
    assert "No room for ship #33\nFleet b has 32" in seat.type("fleetadd", "b", "5,5")
    seat.type(f"fleetadd A {none}", f"fleetadd {none} b")
    assert [fleet.members for fleet in (either.game.fleets[0], either.game.fleets[1])] == [[], [32, 33]]
    assert f"0 PT boat 5,5 {none} 100% 0 0 0 0 0 0 127 1 ship(s)" in words(seat.type("ship 0"))
    assert "no ships matched" in seat.type("fleetadd c 9,9")


def test_a_ship_that_cannot_sail_is_still_in_its_sector(either):
    either.launch(5, 5, ShipType.SUBMARINE, 1, mobility=-10)
    assert "no mobility" in either.sit().type("navigate 0 r")
    assert either.sector(5, 5).ship_count == 1


def test_a_submarine_can_be_tended(either):
    either.launch(5, 5, ShipType.SUBMARINE, 1)
    either.launch(5, 5, ShipType.TENDER, 1, shells=50)
    either.sit().type("tend 0 1", "9")
    assert either.ship(0).shells == 9


@pytest.mark.parametrize(("kind", "fires"), [(T.FORTRESS, 1), (T.CAPITAL, 1), (T.AIRPORT, 1), (T.BANK, 0)])
def test_flak_needs_no_declaration_of_war(either, kind, fires):
    either.put(1, 1, T.AIRPORT, 1, civilians=9, military=20, planes=6)
    either.put(2, 2, kind, 2, military=50, guns=5, shells=20)
    assert either.sit().type("fly 1,1 6 0 3").count("Flak") == fires


def test_who_answers_a_shot_at_a_ship(either):
    for number in (1, 2):
        either.set_country(number, technology=30000)
    either.launch(5, 5, ShipType.BATTLESHIP, 1, guns=4, shells=20)
    for place in ((5, 6), (5, 6), (5, 6), (5, 9)):
        either.launch(*place, ShipType.DESTROYER, 2, guns=1, shells=20)
    either.launch(5, 6, ShipType.FREIGHTER, 2, guns=9, shells=20)
    either.sit(2).type("fleetadd a 2/4/5")
    answers = figures(r"#(\d) at \S+ shoots back", either.sit().type("fire 5 0", "1"))
    assert answers == ([2] if either.engine.rules.name == FIRST else [1, 2, 3])
    assert either.ship(0).efficiency < 100
    assert [either.ship(each).shells for each in (2, 4)] == [19, 20]


def test_a_fortress_and_its_defender_answer(either):
    neighbours(either)
    either.set_country(2, technology=30000)
    either.put(1, 1, T.FORTRESS, 1, civilians=99, military=99, guns=7, shells=9)
    for place in ((2, 2), (3, 3)):
        either.put(*place, T.FORTRESS, 2, military=50, guns=7, shells=9)
    either.sit(2).type("defend 2,2 3,3")
    said = either.sit().type("fire 2,2 1,1")
    damage = figures(r"opens up on you, for (\d+)", said)
    assert len(damage) == 2
    assert abs(either.sector(1, 1).efficiency - (100 - damage[0]) * (100 - damage[1]) / 100) < 1
    assert either.sector(3, 3).bundles[Item.SHELLS] == 8


def test_shots_that_do_nothing(either):
    either.put(1, 1, T.FORTRESS, 1, military=9, guns=7, shells=9)
    either.put(2, 2, T.SANCTUARY, 2, civilians=9)
    either.launch(1, 1, ShipType.SUBMARINE, 2)
    either.launch(1, 1, ShipType.FREIGHTER, 1, guns=9, shells=9)
    either.launch(1, 1, ShipType.SUBMARINE, 1, guns=2, shells=9)
    either.launch(1, 1, ShipType.SUBMARINE, 0)
    seat = either.sit()
    for order, answer in {
        "fire 2,2 1,1": "Bounce",
        "fire 3,3 1,1": "Out of range",
        "fire 0 1,1": "Splash",
        "fire 2,2 0,0": "a fortress needs",
        "fire 1,1 2,2": "not yours",
        "fire 2,2 1": "a warship needs",
        "fire 2,2 2 0": "no guns fired",
        "fire 3 2 1": "is sunk",
        "torpedo 1 0": "not yours",
        "torpedo 0 1": "takes a submarine",
        "torpedo 3 2": "no such target",
    }.items():
        assert answer in seat.type(order)
    assert either.sector(1, 1).bundles[Item.SHELLS] == 6
    assert (either.sector(2, 2).efficiency, either.ship(0).efficiency) == (100, 100)


def test_a_shelled_bridge_head_takes_its_span_with_it(either):
    either.put(1, 1, T.FORTRESS, 1, military=9, guns=7, shells=9)
    either.put(2, 2, T.BRIDGE_HEAD, 2, civilians=99, efficiency=20)
    either.put(2, 3, T.BRIDGE_SPAN, 2)
    either.sit().type("fire 2,2 1,1")
    assert either.sector(2, 3).type == T.SEA


def test_telegrams(either):
    alpha, beta = either.sit(), either.sit(2)
    assert "No telegrams" in beta.type("read")
    alpha.type("telegram Beta", "Dear Beta,", "bye")
    assert "Telegram sent" in alpha.end_of_file()
    assert "nothing sent" in alpha.type("telegram", "Beta", ".")
    assert "Prayer sent" in alpha.type("tel 0", "HELP!!", ".")
    assert either.news() == [(NewsType.SENT_TELEGRAM, 1, 2)]
    assert "Telegram from Alpha, dated Mon Mar 12 09:00:00 1990\nDear Beta,\nbye\n" in beta.type("read")
    assert "the rest is left out" in alpha.type("tel 2", *["x" * 400] * 3, ".")
    said = beta.type("y", "read", "n")
    assert "Dear" not in said
    assert said.count("x") == (510 if either.engine.rules.name == LANGSTON else 986)


@pytest.mark.parametrize("line", ["census >out #", "census # >>out", "census>out #", "telegram 2 letter"])
def test_remote_players_reach_no_file(either, line):
    seat = either.sit()
    assert "host's own terminal" in seat.type(line)
    assert (requests(seat), seat.reply.prompt.at_command) == ([], True)


def test_the_local_player_diverts_output(either):
    seat = either.sit(local=True)
    for line, request in {"census >a #?civ>99": ("write", "a"), "cen # >> ~/b": ("append", "~/b")}.items():
        assert "100" in seat.type(line)
        assert requests(seat) == [request, ("screen", "")]
    for line in ("census # >", ">a", "census # >a >b"):
        assert "one place" in seat.type(line)
    seat.type("census #?civ>99")
    assert requests(seat) == []


def test_a_telegram_from_a_file_ends_only_with_the_file(either):
    seat = either.sit(local=True)
    seat.type("telegram Beta my letter")
    assert requests(seat) == [("send", "my letter")]
    seat.type("one", ".", "bye")
    seat.end_of_file()
    assert b"one\n.\nbye\n" in either.file("telegrams.02")


def test_the_deity_has_three_kinds_of_record(either):
    deity = either.sit(0)
    assert "password: 'pw'" in deity.type("examine c 1")
    assert "unknown 'what'" in deity.type("edit weather")
    deity.type("edit sector 1,1", "", "77", *[""] * 16)
    assert either.sector(1, 1).iron == 77
    assert either.sit().type("edit world", "examine country 2").count("deity alone") == 2


def test_the_deity_sees_only_what_the_edition_has(first, langston):
    for table, has_plague in ((first, False), (langston, True)):
        deity = table.sit(0)
        assert re.findall(r"(\d) = \(", deity.type("examine country 1")) == list("0123")
        assert ("plague" in deity.type("examine sector 1,1")) == has_plague
        assert ("Plague" in deity.type("edit sector 1,1", *[""] * 10)) == has_plague


def test_message(first):
    seat = first.sit()
    seat.type("message", "May I have more time?")
    assert requests(seat) == [("message", "Message from Alpha: May I have more time?")]
    assert b"more time?" in first.file(names.LOG)
    assert "Message sent" in seat.type("message hello")
    assert "Message sent" not in seat.type("message", "")


def test_what_the_first_release_lacks(first):
    first.put(0, 1, T.MINE, 2, civilians=9)
    first.launch(1, 1, ShipType.PT_BOAT, 1)
    seat = first.sit()
    assert "unknown 'what'" in seat.type("change notify")
    assert "Beta sector 0,1: a roughly 100% efficient mine" in seat.type("lookout 0")
    assert "Beta sector" not in seat.type("lookout 0,0")
    assert "illegal direction" in seat.type("navigate 0 v", "e")
    assert "invalid sector designation" in seat.type("designate 0,0 a")
    assert "Beta on at" in seat.type("change c Beta", "pw")


def test_a_realm_takes_no_conditions(either):
    seat = either.sit()
    assert "no conditions" in seat.type("realm 1 2,3", "realm 1 0,0?civ>3")
    assert "Realm 1 is 2:2,3:3\n" in seat.type("realm 1")


@pytest.mark.parametrize(
    ("lines", "done"),
    [(["lookout 0"], "Beta sector 5,6"), (["radar", "0"], "#1"), (["tend 1", "0"], "how many")],
)
def test_a_ship_of_the_first_release_does_nothing_below_60_percent(first, lines, done):
    first.put(5, 5, T.SEA)
    first.put(5, 6, T.MINE, 2, civilians=9)
    first.launch(5, 5, ShipType.TENDER, 1, crew=9, efficiency=57)
    first.launch(5, 5, ShipType.BATTLESHIP, 1, efficiency=50)
    seat = first.sit()
    refused = seat.type(*lines)
    assert "until it is at 60%" in refused and done not in refused
    first.wait(etus=3)
    assert done in seat.type(*lines)
