"""Langston's own commands and concepts."""

import re

import pytest

from empire_formats.enums import Item, LoanState, NewsType, ShipType, Status
from empire_formats.errors import EmpireError
from empire_port.editions.langston import state, treaties, weather
from empire_port.events import Cancel
from support.editions import LANGSTON, T, edition_table, figures, neighbours, requests, words
from support.table import ETU


def test_the_prompt_and_the_census(langston):
    langston.put(
        18, 2, T.SHELL_INDUSTRY, 1, iron=17, gold=23, civilians=127, military=107, shells=127, price=5
    )
    seat = langston.sit()
    langston.wait(130)
    said = seat.type("deliver s 2,18 (127) 2,19", "cen 0:9,0:19 ?des=i&mil<108&mob>20")
    assert "2,18 $ ..4.... i 100% 17 23 127 127 107 127 0 0 0 0 0 1 sector [2:126] Command:" in words(said)


def test_designating_sector_by_sector(langston):
    for x in (1, 2, 3):
        langston.put(0, x, T.WILDERNESS, 1, civilians=9)
    seat = langston.sit()
    assert "2,0 100% wilderness: designation? " in seat.type("designate 1:3,0", "a", "", "+")
    assert "00 c a - + 00" in seat.type("map 0:3,0")
    assert "1 sector\n" in seat.type("census 0:3,0 ?des=a")
    assert "1,0: agribusiness" in seat.type("move c 0,0 1 rve")


def test_a_map_for_a_file_has_darker_mountains(langston):
    langston.put(0, 1, T.MOUNTAIN)
    seat = langston.sit(local=True)
    assert "00 c ^ 00" in seat.type("map 0:1,0")
    assert "00 c## 00" in seat.type("map 0:1,0 | tee a >b")
    assert requests(seat) == [("pipe", "tee a >b"), ("screen", "")]


@pytest.mark.parametrize("line", ["execute daily", "shell", "nation | lpr"])
def test_programs_are_for_the_local_player(langston, line):
    remote, local = langston.sit(), langston.sit(2, local=True)
    assert "host's own terminal" in remote.type(line)
    local.type(line)
    assert (requests(remote), len(requests(local)) > 0) == ([], True)


def test_execute_asks_for_its_file(langston):
    seat = langston.sit(local=True)
    seat.type("execute", "daily")
    assert requests(seat) == [("execute", "daily")]
    seat.type("execute", "")
    assert requests(seat) == []


def test_info_turns_pages(langston):
    seat = langston.sit()
    for topic in (
        "overview",
        "innards",
        "plague",
        "prayers",
        "research",
        "technology",
        "time",
        "sector-types",
    ):
        assert topic in seat.type("info")
        assert "Topics" not in seat.type(f"info {topic}")
    assert seat.type("info commands").count("\n") == 22
    assert "Propose a treaty" in seat.type("")
    assert seat.type("q").endswith("Command: ")
    assert "offer - 2 BTU's" in seat.type("command list")


@pytest.mark.parametrize(("count", "said"), [(1, "A new"), (10, "ten new"), (11, "several new")])
def test_new_telegrams_are_counted(langston, count, said):
    langston.sit().type(*["tel 2", "hello", "."] * count)
    beta = langston.sit(2)
    assert said in beta.greeting
    assert "telegram" not in beta.type("nation")


def test_change(langston):
    seat = langston.sit()
    assert "nothing is changed" in seat.type("change country name", "goofball")
    seat.type("change country name", "pw", "Mountainia", "change representative", "pw")
    assert (seat.reply.prompt.secret, seat.reply.prompt.hidden) == (True, False)
    seat.type("quasimodo")
    assert "1 to 31" in seat.type("change rep", "quasimodo", "")
    assert (langston.country(1).name, langston.country(1).password) == ("Mountainia", "quasimodo")


def test_change_user(langston):
    assert "host's own terminal" in langston.sit(2).type("change user", "pw", "me")
    langston.sit(local=True).type("change user", "pw", "me", "bye")
    refused = langston.sit(None)
    assert "only at the host's" in refused.type("Alpha")
    assert refused.reply.prompt is None
    langston.sit(None, local=True).type("Alpha", "pw", "change user", "pw", "any", "bye")
    assert "Command" in langston.sit(None).type("Alpha", "pw")


def test_taking_goods_from_a_foreign_sector(langston):
    for x, kind, code in ((1, T.HIGHWAY, 0), (-1, T.MINE, 7), (2, T.MINE, 0)):
        langston.put(0, x, kind, 2, civilians=9, ore=20, checkpoint=code)
    seat = langston.sit()
    seat.type("move o 1,0 5 le", "move o -1,0 6 re", "7")
    assert "denied" in seat.type("move o -1,0 6 re", "8")
    assert "not yours" in seat.type("move o 2,0 5 lle")
    assert langston.sector(0, 0).bundles[Item.ORE] == 11


def test_gold_ore_stays_in_gold_mines(langston):
    langston.put(0, 1, T.GOLD_MINE, 1, civilians=100, ore=50, efficiency=0, direction=[8, 8, 8, 8, 8, 6, 8])
    langston.put(0, 2, T.GOLD_MINE, 1, civilians=1)
    langston.wait(etus=1)
    seat = langston.sit()
    assert "Ore delivery refused in 1,0" in seat.type("update")
    assert "It all goes back" in seat.type("move o 1,0 5 le", "move o 1,0 7 re")
    assert [langston.sector(0, x).bundles[Item.ORE] for x in range(3)] == [0, 43, 7]


# Each over 40 half hours, with 100 civilians and 64 soldiers: 45 units of work, and $10 of supplies.
@pytest.mark.parametrize(
    ("kind", "before", "after", "income"),
    [
        (
            T.WILDERNESS,
            {"efficiency": 0, "mobility": 3},
            {"efficiency": 45, "mobility": 43, "civilians": 110},
            -45,
        ),
        (T.URBAN, {"ore": 15}, {"civilians": 115, "ore": 0}, 0),
        (T.BRIDGE_SPAN, {}, {"civilians": 90}, 0),
        (T.BANK, {"bars": 3}, {}, 60),
        (T.RADAR, {}, {}, -40),
        (T.RESEARCH_LAB, {"production": 24, "ore": 9}, {"production": 33}, -40),
        (T.SHELL_INDUSTRY, {"production": 9, "ore": 99}, {"shells": 4, "production": 46, "ore": 54}, 0),
        (T.AIRPORT, {"production": 51, "ore": 19, "price": 63}, {"planes": 2, "production": 0}, 63),
        (T.MINE, {"iron": 80}, {"ore": 36}, 0),
        (T.MINE, {"iron": 80, "price": 40}, {"ore": 0}, 72),
        (T.GOLD_MINE, {"gold": 80, "ore": 5, "production": 11}, {"bars": 2, "production": 6, "gold": 62}, 0),
    ],
)
def test_the_update(langston, kind, before, after, income):
    langston.put(0, 0, T.CAPITAL, 1)
    langston.put(1, 0, kind, 1, civilians=100, military=64, **before)
    langston.wait(etus=40)
    langston.sit().type("update")
    sector = langston.sector(1, 0)
    found = {item.name.lower(): sector.bundles[item] for item in Item}
    assert {name: found[name] if name in found else getattr(sector, name) for name in after} == after
    assert langston.country(1).money == 5000 - 10 + income


def test_when_there_is_no_update(langston):
    for x, owner, last in (
        (1, 2, langston.now - 47 * ETU),
        (2, 2, 0),
        (3, 1, 0),
        (4, 2, langston.now - 300 * ETU),
    ):
        langston.put(0, x, T.MINE, owner, civilians=100, iron=10, last_update=last)
    langston.set_country(2, money=0)
    langston.sit().type("update")
    ages = [(langston.now - langston.sector(0, x).last_update) // ETU for x in (1, 2, 3, 4)]
    assert ages == [47, langston.now // ETU, 0, 300 - 256]
    assert langston.sector(0, 4).bundles[Item.ORE] == 0  # its owner is broke


def test_the_plague_runs_its_course_and_spreads(langston):
    langston.set_country(1, technology=60000)
    langston.put(0, 0, T.CAPITAL, 1)
    langston.put(5, 0, T.MINE, 1, civilians=127, military=127, efficiency=0, mobility=0, iron=99)
    langston.put(5, 1, T.MINE, 1)
    seat, stages, said, least = langston.sit(), "", "", 254
    seat.type("deliver o 0,5 1,5")
    while "30" not in stages:
        langston.wait(etus=8)
        said += seat.type("update 0,5")
        stages += str(langston.sector(5, 0).plague_stage)
        least = min(least, sum(langston.sector(5, 0).bundles[:2]))
    assert re.fullmatch("1{4,8}2{4,8}3{4,}0", stages)  # the last few people are seldom updated
    assert "Plague has broken out at 0,5" in said
    assert "the plague has killed" in said
    assert 0 < least < 60
    assert langston.sector(5, 1).plague_stage == 1


def test_bad_weather(langston, sky):
    langston.put(5, 5, T.HARBOR, 1, civilians=100, efficiency=50)
    langston.launch(5, 5, ShipType.PT_BOAT, 1, crew=5)
    seat = langston.sit()
    sky(5, 5, 650)
    langston.wait(etus=4)
    said = seat.type("update", "load 0", "lookout 5,5")
    assert all(
        each in said for each in ("Weather delays building in 5,5", "storm makes loading", "range 0.5\n")
    )
    sky(5, 5, 620)
    langston.wait(etus=4)
    assert "20% hurricane damage in 5,5" in seat.type("update quiet")
    assert langston.sector(5, 5).efficiency == 40
    langston.put(5, 5, T.BRIDGE_SPAN, 1, civilians=100, efficiency=20)
    langston.put(5, 4, T.SEA)
    langston.wait(etus=4)
    assert "Hurricane damage to PT boat" in seat.type("update", "navigate 0 lr")
    assert langston.sector(5, 5).type == T.SEA


def test_ships_that_sail_into_a_hurricane_are_counted_where_they_end(langston, sky):
    sky(5, 5, 600)
    langston.put(5, 5, T.SEA)
    for kind, efficiency in (("BATTLESHIP", 100), ("BATTLESHIP", 60), *[("PT_BOAT", 60)] * 6):
        langston.launch(5, 4, ShipType[kind], 1, efficiency=efficiency)
    said = langston.sit().type("fleetadd a ~", "navigate a re")
    assert "too badly damaged" in said
    assert "It sinks" in said
    afloat = sum(langston.ship(number).owner for number in range(8))
    assert (langston.sector(5, 4).ship_count, langston.sector(5, 5).ship_count) == (0, afloat)
    assert 70 < langston.ship(0).mobility < 100


def test_the_forecast_comes_true():
    table = edition_table(LANGSTON)
    table.put(1, 0, T.WEATHER_STATION, 1, civilians=30)
    seat = table.sit()

    def row(text):
        return re.search(r"^01(.*) 01$", text, re.M)[1]

    forecast, today = seat.type("forecast -9:9,1 0,1 30"), seat.type("weather -7:7,1")
    assert "a civilian for each hour" in seat.type("forecast 0,0 0,1 31")
    assert "no weather station" in seat.type("forecast 0,0 0,0 1")
    table.wait(etus=60)
    later = seat.type("weather -7:7,1")
    assert row(forecast) == f"    {row(later)}    " != f"    {row(today)}    "
    assert re.search("In 30 hour.s.(: .*)", forecast)[1] == re.search("Now(: .*)", later)[1]


def test_the_weather_roams_and_is_mostly_fair():
    world = edition_table(LANGSTON).game.read_world()
    skies = [weather.sky_at(world, hour * 3600) for hour in range(2000)]
    readings = [weather.barometer(world, each, 0, 0) for each in skies]
    assert len({each.low[:2] for each in skies}) > 500
    assert 0 < sum(each < 630 for each in readings) < sum(each < 700 for each in readings) < 700


def test_lookout_and_radar(langston):
    for x in range(-7, 8):
        langston.put(5, x, T.SEA)
    langston.put(4, 0, T.RADAR, 1, civilians=9)
    langston.put(4, 1, T.MINE, 1, civilians=9)
    for x, kind in ((2, T.MINE), (4, T.MINE), (5, T.WILDERNESS)):
        langston.put(4, x, kind, 2)
    langston.launch(5, 0, ShipType.DESTROYER, 1)
    for x, kind in ((2, "SUBMARINE"), (3, "SUBMARINE"), (-4, "BATTLESHIP"), (-3, "PT_BOAT"), (-6, "CARRIER")):
        langston.launch(5, x, ShipType[kind], 2)
    seat = langston.sit()

    def seen(order):
        return figures(r"(?:Snorkel|#\d) at (-?\d),5", seat.type(order))

    assert seen("lookout 0") == seen("lookout ~") == seen("radar 0") == [0, 2, -4]
    assert seen("lookout 1,4") == [0]
    assert seen("lookout 0,4") == seen("radar 0,4") == [0, -4, -6]
    assert "04 - - - - - - ) m m - ? - - 04\n05 ? . ? . . . D . . . . . . 05" in seat.type("radar 0,4")
    for order in ("radar 1,4", "radar 1", "lookout 2,4"):
        assert "***" in seat.type(order)


def test_defend_asks_once(langston):
    langston.put(0, 1, T.FORTRESS, 1, civilians=9)
    langston.put(0, 2, T.MINE, 1, civilians=9)
    said = langston.sit().type("defend", "0:2,0 ?des#f", "1,0", "defend 0:2,0 %", "pw")
    assert figures(r"at 1,0 cover (\d),0", said) == [0, 2]


def test_spies_need_btus_and_a_border(langston):
    langston.set_country(1, btus=1)
    seat = langston.sit()
    assert "more BTUs" in seat.type("spy 0:9,0:9")
    assert "no soldiers next to" in seat.type("spy 0,0")
    assert langston.country(1).btus == 1


def sign(table, clauses):
    """Alpha promises Beta these, for two days. Gives Alpha's seat."""
    alpha, beta = table.sit(), table.sit(2)
    alpha.type("offer Beta", *"n" * 7, *("yn"[clause not in clauses] for clause in state.TreatyTerm), "2")
    beta.type("vote 0 yes", "bye")
    return alpha


# For each clause, a command that breaks it, and the answers that follow the warning.
BREACHES = [
    (state.TreatyTerm.SHIP_ATTACKS, "assault 1,0 0 9", []),
    (state.TreatyTerm.SHIP_ATTACKS, "board 1 0 9", []),
    (state.TreatyTerm.SHIP_SHELLING, "fire 1 0", []),
    (state.TreatyTerm.SECTOR_ATTACKS, "attack 1,0", ["30"]),
    (state.TreatyTerm.SECTOR_SHELLING, "fire 1,0 0", []),
    (state.TreatyTerm.SPYING, "spy 0,0", []),
    (state.TreatyTerm.ENLISTING, "enlist 0,0 5", []),
    (state.TreatyTerm.SHIPBUILDING, "build 0,1 p", []),
]


@pytest.fixture
def border(langston):
    langston.put(0, 1, T.MINE, 2, civilians=9, military=1)
    langston.put(1, 0, T.HARBOR, 1, civilians=9, production=99)
    langston.launch(1, 1, ShipType.BATTLESHIP, 1, crew=99, guns=1, shells=9)
    langston.launch(1, 1, ShipType.FREIGHTER, 2, price=5)
    return langston


@pytest.mark.parametrize(("clause", "order", "answers"), BREACHES)
def test_a_breach_is_warned_of_and_then_reported(border, clause, order, answers):
    seat = sign(border, [clause])

    def records():
        return border.file("empire.sector"), border.file("empire.ship"), border.country(1).btus

    before = records()
    assert f"break treaty #0 with Beta: {clause}" in seat.type(order, "no")
    assert records() == before
    assert border.news() == [(NewsType.SIGNED_TREATY, 2, 1), (NewsType.HONORED_TREATY, 1, 2)]
    seat.type(order, "yes", *answers)
    assert records() != before
    assert border.news().count((NewsType.VIOLATED_TREATY, 1, 2)) == 1
    assert seat.reply.prompt.at_command


@pytest.mark.parametrize(("clause", "order", "answers"), BREACHES)
def test_other_clauses_forbid_nothing(border, clause, order, answers):
    seat = sign(border, set(state.TreatyTerm) - {clause})
    assert "treaty" not in seat.type(order, *answers)
    assert (NewsType.VIOLATED_TREATY, 1, 2) not in border.news()


def test_what_is_no_breach(border):
    border.put(-1, 0, T.MINE, 3, civilians=9)
    seat = sign(border, state.TreatyTerm)
    seat.type("attack 1,0", "y", "0", "build 0,1 b", "y", "enlist 0,0 0", "y", "attack 0,-1", "5")
    assert "treaty" not in border.sit(2).type("enlist 0,0 5")
    border.wait(etus=97)
    assert "treaty" not in seat.type("", "spy 0,0")
    assert NewsType.VIOLATED_TREATY not in [item[0] for item in border.news()]
    assert "no treaties" in seat.type("treaty")


def test_a_captured_ship_is_no_longer_for_sale(border):
    border.sit().type("board 1 0 9")
    assert (border.ship(1).owner, border.ship(1).price) == (1, 0)


def test_voting(langston, monkeypatch):
    alpha, beta, gamma = (langston.sit(number) for number in (1, 2, 3))
    assert "other than your own" in alpha.type("offer 1")
    assert "no treaty offered" in alpha.type("offer 2", *"n" * 14, "5")
    alpha.type("offer 2", *"y" * 7, *"n" * 7, "5")
    assert "awaits your vote" in gamma.type("vote 0 yes")
    assert "still pending" in alpha.type("vote 0 yes")
    assert "still pending" in beta.type("vote 0", "abstain")
    assert "pending, expires Sat Mar 17 09:00:00 1990\n  Alpha: no terms\n  Beta: no ship" in beta.type(
        "treaty"
    )
    assert "treaty" not in beta.type("enlist 0,0 5")
    monkeypatch.setattr(treaties, "_MOST_PROPOSED", 1)
    assert "too many" in alpha.type("offer 3")
    beta.type("vote 0")
    assert "is void" in alpha.type("vote 0 no")
    assert "awaits your vote" in beta.type("yes")


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b'{"version": 2, "entries": []}', "format 2"),
        (b'{"version": 1, "entries": [{"number": -1}]}', "damaged: expected a whole number"),
        (b"[", "damaged"),
    ],
)
def test_damaged_state_is_refused(content, problem):
    with pytest.raises(EmpireError, match=f"langston.treaties.*{problem}"):
        state.check_files({state.TREATIES: content})


def test_an_offer_of_a_loan_lapses(langston):
    langston.sit().type("lend 2 100 10 1", "lend 2 100 10 3")
    langston.wait(etus=49)
    beta = langston.sit(2)
    assert "no longer open" in beta.type("accept 0")
    assert "$100 has been paid" in beta.type("accept 1", "accept")


def test_the_lender_must_border_on_what_is_collected(langston):
    langston.put(0, 1, T.WILDERNESS, 2, efficiency=0, mobility=0)
    langston.put(1, 0, T.SANCTUARY, 2)
    alpha = langston.sit()
    alpha.type("lend 2 2000 10 1")
    langston.sit(2).type("accept 0", "accept")
    langston.wait(etus=96)
    said = alpha.type("collect 0 10,10", "collect 0 0,1", "collect 0 1,0")
    assert said.count("border on your land") == 2
    assert "stands at $2598" in said  # 10%, and then 20% for the day that it is overdue, in 2.0's rounding
    assert langston.sector(0, 1).owner == 1


def test_dissolve(langston):
    langston.put(0, 1, T.SANCTUARY, 1, civilians=9)
    for _ in range(20):
        langston.launch(5, 5, ShipType.FREIGHTER, 1)
    langston.launch(5, 5, ShipType.FREIGHTER, 2)
    alpha = sign(langston, state.TreatyTerm)
    beta = langston.sit(2)
    beta.type("lend 1 1000 10 5", "lend 3 50 10 5", "lend 1 9 9 9")
    alpha.type("", "accept 0", "accept", "accept 2", "decline", "lend 3 70 10 5")
    said = alpha.type("dissolve", "pw")
    assert all(fate in said for fate in ("riots", "goes up for sale", "is scuttled"))
    assert [langston.sector(0, x).owner for x in (0, 1)] == [0, 0]
    assert (langston.country(1).status, langston.country(2).money) == (Status.RESIGNED, 5000)
    assert [langston.game.loans[n].state for n in (0, 1, 3)] == [
        LoanState.PAID_UP,
        LoanState.OFFERED,
        LoanState.PAID_UP,
    ]
    assert "no treaties" in beta.type("treaty")
    assert beta.type("trade naval", "").count("freighter") == said.count("for sale")
    assert "can't dissolve" in langston.sit(0).type("dissolve")


def test_selling_a_ship(langston):
    langston.launch(5, 5, ShipType.PT_BOAT, 2)
    langston.launch(5, 5, ShipType.BATTLESHIP, 2)
    alpha, beta = langston.sit(), langston.sit(2)
    assert "Nothing is for sale" in alpha.type("trade")
    assert "none of your ships" in alpha.type("set 0")
    assert "#0: $300.00" in beta.type("fleetadd a ~", "set a", "10", "127")
    assert "to yourself" in beta.type("trade", "0", "")
    assert "Nothing is for sale" in alpha.type("trade land")
    assert "can't cover" in alpha.type("trade naval", "1")
    beta.type("set 1 0", "set 1", "")
    assert "has changed" in alpha.type("1")
    assert "You now own PT boat #0" in alpha.type("0", "")
    assert (langston.ship(0).owner, langston.ship(0).fleet, langston.game.fleets[0].members) == (1, "*", [1])
    assert (langston.country(1).money, langston.country(2).money) == (5000 - 315, 5000 + 300)


def test_nobody_pays_a_price_that_they_did_not_see(langston):
    neighbours(langston)
    langston.put(3, 3, T.EXCHANGE, 2, civilians=9, ore=100)
    langston.put(4, 4, T.EXCHANGE, 1, civilians=9, ore=100)
    alpha, beta = langston.sit(), langston.sit(2)
    assert "can't be sold" in beta.type("set 3,3 c")
    assert "ore: $0.50" in beta.type("set 3,3", "", "", "", ".5", "0")
    assert "an exchange of yours" in alpha.type("trade", "0", "0,0")
    assert "(max 27)" in alpha.type("0", "4,4")
    beta.type("set 3,3 o 12")
    assert "has changed" in alpha.type("27", "")
    assert langston.country(1).money == 5000


@pytest.mark.parametrize(
    "lines",
    [
        ["telegram Beta", "Dear Beta,"],
        ["offer Beta", "y"],
        ["accept 0"],
        ["contract -1:0,0:1"],
        ["designate -1:0,0:1"],
        ["move c 0,0 10"],
        ["navigate 0"],
        ["fire 1,0"],
        ["dissolve"],
    ],
)
def test_control_c_ends_a_command_at_any_question(border, lines):
    border.put(0, -1, T.MINE, 1, civilians=9, price=40)
    border.sit(2).type("lend 1 100 10 5")
    seat = border.sit()
    seat.type("update")

    def records():
        return [border.file(name) for name in ("empire.sector", "empire.ship", "empire.loan", "telegrams.02")]

    before = records()
    seat.type(*lines)
    assert seat.reply.prompt.cancellable
    said = seat.step(Cancel())
    assert seat.reply.prompt.at_command and not seat.reply.prompt.cancellable
    assert said.count("Interrupt") == 1 and "?" not in said
    assert records() == before
    assert "3 sectors" in seat.type("census", "-1:0,0:1")


def test_control_c_is_not_kept_for_the_next_command(border):
    seat = border.sit()
    seat.interrupt()
    assert "2 sectors" in seat.type("census 0,0:1")


def test_control_c_cancels_nothing_at_the_login_or_in_another_edition(langston, first):
    seats = langston.sit(None), first.sit()
    seats[0].type("Alpha")
    seats[1].type("telegram Beta")
    assert [seat.reply.prompt.cancellable for seat in seats] == [False, False]
