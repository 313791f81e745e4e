"""Sightings against the screen, as an independent reader finds it."""

import json
import os
from collections import Counter

import pytest

from empire_formats.enums import SectorType, ShipType
from empire_port import editions
from empire_port.events import Line
from empire_port.sightings import (
    Income,
    NationReport,
    OwnFigures,
    Reason,
    Refusal,
    SeenCountry,
    SeenFactor,
    SeenRelation,
    SeenRow,
    SeenSector,
    SeenShip,
    Vantage,
    Whereabouts,
    WorldReport,
    merged,
    sighting_from_json,
    sighting_to_json,
)
from support.monkey import Sightseer
from support.rich_world import rich_table
from support.screen_reader import GOODS, ScreenReader
from support.table import SIZE, Table

GAMES = int(os.environ.get("EMPIRE_RANDOM_GAMES", "3"))
AMIGA_FAMILY = ("amiga-2.0", "amiga-1.0", "langston")
_HOLDER = {"ours", "owner"}
# What a command may add about a sector or ship that is or has just been the player's own.
_FOLLOWS_FROM_ORDER = {
    "designate": {"designation", "efficiency"},
    "deliver": {f"{goods}_{part}" for goods in GOODS for part in ("route", "threshold")},
    "navigate": {"place", *_HOLDER},
    "move": {"designation"},
    **{word: {"designation", *_HOLDER} for word in ("attack", "assault")},
    **dict.fromkeys(("grant", "collect", "load", "map", "route", "ships", "ship"), _HOLDER),
}


def facts_in(sightings):
    facts = set()
    for seen in sightings:
        for each in seen.sectors(SIZE) if isinstance(seen, SeenRow) else [seen]:
            fields = {name: value for name, value in each._asdict().items() if name not in ("rough", "name")}
            if isinstance(each, SeenSector):
                subject = fields.pop("row"), fields.pop("column")
            elif isinstance(each, SeenShip):
                subject, place = fields.pop("number"), (fields.pop("row"), fields.pop("column"))
                subject = "contact" if subject is None else subject
                fields["place"] = None if place[0] is None else place
            else:
                continue
            facts |= {(subject, name, value) for name, value in fields.items() if value is not None}
    return facts


def holdings(table, country):
    sectors = {divmod(n, SIZE) for n in range(SIZE**2) if table.game.sectors[n].owner == country}
    return sectors | {n for n in range(len(table.game.ships)) if table.game.ships[n].owner == country}


@pytest.mark.parametrize("rules", AMIGA_FAMILY)
def test_sightings_are_what_the_screen_and_the_notices_said(rules):
    checked = Counter()
    for seed in range(GAMES):
        table = rich_table(seed, editions.ruleset(rules))
        monkey, vantages, orders = Sightseer(table, seed), {}, {}
        for _ in range(1200):
            checked += _check_step(table, monkey, vantages, orders)
    assert checked["screen"] > 5000 and checked["ship"] > 300 and checked["notice"] > 5


def _check_step(table, monkey, vantages, orders):
    records, rules = table.engine.records, table.engine.rules
    mail, before = {n: len(records.mailbox(n)) for n in (1, 2, 3)}, dict(monkey.replies)
    queues = dict(table.game.roster.messages)
    client, event, reply = monkey.step()
    names = {country.name: country.number for country in records.countries()}
    was_at_command = client in before and before[client].prompt.at_command
    if was_at_command:
        orders[client] = event.text.split() if isinstance(event, Line) and event.text else [""]
    elif client in orders and isinstance(event, Line):
        orders[client].append(event.text)
    checked = Counter()

    if client in vantages and client in orders and reply.country is not None:
        word, *arguments = orders[client]
        # The messages that follow a command were notices, and were checked when they were sent.
        text = reply.text
        for message in queues.get(client, ()):
            text = text.replace(message, "")
        context = vantages[client], reply.country, names, rules.columns_first
        reader = ScreenReader(*context)
        if word not in ("read", "chat"):
            reader.read(text)
        if word in ("map", "radar"):
            reader.read_chart(text)
        elif word == "route":
            routes = {name.removesuffix("_route") for _, name, _ in facts_in(reply.sightings) if "_" in name}
            assert all(any(goods.startswith(each[:1]) for each in arguments if each) for goods in routes)
            reader.read_chart(text, routes_of=routes.pop() if routes else GOODS[0])
        sighted = facts_in(reply.sightings)
        # A question that is asked again says nothing new.
        asked = set() if was_at_command else ScreenReader(*context).read(before[client].text).facts
        assert reader.facts - asked - sighted == set(), text
        if unsaid := sighted - reader.facts:
            assert {field for _, field, _ in unsaid} <= _FOLLOWS_FROM_ORDER.get(word, set()), (unsaid, text)
            own = holdings(table, reply.country)
            if not {subject for subject, _, _ in unsaid} <= own and reply.country:
                table.engine.revert(reply)
                own |= holdings(table, reply.country)
                table.engine.step(client, event, table.now)
                assert {subject for subject, _, _ in unsaid} <= own, (unsaid, text)
        checked.update(screen=len(reader.facts), ship=sum(type(each[0]) is int for each in reader.facts))
    vantages.update((client, seen) for seen in reply.sightings if isinstance(seen, Vantage))

    for number, size in mail.items():
        notices = [
            each.text for each in records.telegrams_in(records.mailbox(number)[size:]) if each.sender is None
        ]
        for other, country in table.game.roster.countries.items():
            if country == number and other != client:
                notices += table.game.roster.messages.get(other, ())[len(queues.get(other, ())) :]
        filed = facts_in(each.sighting for each in reply.filed if each.country == number)
        if filed or (notices and number != reply.country):
            reader = ScreenReader(records.vantage(number), number, names, rules.columns_first)
            assert filed == reader.read("\n".join(notices)).facts, notices
            checked["notice"] += len(filed)
    return checked


def seen_after(seat, *lines, kind):
    seat.type(*lines)
    return [each for each in seat.reply.sightings if isinstance(each, kind)]


def test_the_reports_that_programs_read():
    table = Table()
    table.set_country(1, btus=40, technology=7)
    table.sit(2).type("declare war 1")
    alpha = table.sit(1)
    assert alpha.reply.sightings == [Vantage(0, 0, SIZE, SIZE), OwnFigures(40, 1440)]
    assert seen_after(alpha, "nation", kind=NationReport | SeenRelation) == [
        NationReport("Alpha", 1, 5000, 7, 0),
        SeenRelation(2, "Beta", "at war", theirs=True),
    ]
    assert SeenCountry("Alpha", "active", 40, True) in seen_after(alpha, "country", kind=SeenCountry)
    assert seen_after(alpha, "info", kind=WorldReport) == [WorldReport(SIZE, SIZE, 4, 6, 1440, 1800)]
    assert SeenFactor("gun cost", table.game.read_world().gun_cost) in seen_after(
        alpha, "info production", kind=SeenFactor
    )
    table.wait(10 * 1800)
    assert Income(-10, "utilities") in seen_after(alpha, "update 0,0", kind=Income)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("xyzzy", Reason.UNKNOWN_COMMAND),
        ("de", Reason.AMBIGUOUS_COMMAND),
        ("propaganda", Reason.TOO_FEW_BTUS),
        ("census 5,5", Reason.NO_SECTORS),
        ("power", Reason.NO_POWER_REPORT),
        ("move c 0,0 50 r", Reason.NO_MOBILITY),
    ],
)
def test_a_refusal_has_a_name(line, reason):
    table = Table()
    table.put(0, 0, SectorType.CAPITAL, owner=1, civilians=100, mobility=0)
    table.set_country(1, btus=4)
    assert [each.reason for each in seen_after(table.sit(), line, kind=Refusal)] == [reason]


def test_a_second_caller_is_refused_by_name():
    table = Table()
    table.sit(2)
    assert table.sit(2).reply.sightings == [Refusal(Reason.ALREADY_PLAYING, "2")]


def test_places_stay_absolute_when_the_capital_moves():
    table = Table()
    table.put(10, 11, SectorType.MINE, owner=2, civilians=9)
    beta = table.sit(2)
    (mine,) = seen_after(beta, "census 0,1", kind=SeenSector)
    (vantage,) = seen_after(beta, "designate 0,1 c", kind=Vantage)
    assert (mine.row, mine.column) == (10, 11) and vantage.relative(10, 10) == (0, -1)
    assert seen_after(beta, "move c 0,-1 1 u", kind=Whereabouts) == [Whereabouts(9, 10)]


def test_the_deity_examines_a_sector_and_a_ship():
    table = Table()
    table.launch(3, 4, ShipType.TENDER, 2, crew=5)
    deity = table.sit(0)
    (sector,) = seen_after(deity, "examine sector 10,10", kind=SeenSector)
    (ship,) = seen_after(deity, "examine ship 0", kind=SeenShip)
    assert (sector.owner, sector.ours, sector.civilians) == (2, False, 100)
    assert (ship.row, ship.column, ship.owner, ship.crew) == (3, 4, 2, 5)


def test_sightings_merge_and_survive_json():
    spied = SeenSector(1, 2, False, 3, "f", True, efficiency=90, military=40)
    assert merged(spied, SeenSector(1, 2, designation="c", military=0)) == spied._replace(
        designation="c", military=0
    )
    for each in (spied, SeenRow(1, 2, "- ?"), Refusal(Reason.OTHER, "no")):
        back = sighting_from_json(json.loads(json.dumps(sighting_to_json(each))))
        assert (type(back), back) == (type(each), each)
