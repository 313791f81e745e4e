from dataclasses import replace

import pytest

from empire_formats import names
from empire_formats.enums import Item
from empire_formats.errors import EmpireError
from empire_formats.records import Country, Ship
from empire_port import events, visit
from empire_port.arithmetic import divide, remainder, s8, s16, s32
from empire_port.chance import Generator, live_seed
from empire_port.editions import ruleset
from empire_port.engine import Engine
from empire_port.events import Abort, Connect, HostLog, HostWrite, Line, Recover, Start
from empire_port.state.files import Table as RecordTable
from empire_port.state.screen import Screen
from support.table import START, Table

ON_THE_ROAD = ("move c 0,0 40", "r")


def after_hang_up(lines):
    table = Table()
    seat = table.sit()
    seat.type(*lines)
    seat.hang_up()
    return table.engine.files.snapshot()


def fail_once(monkeypatch):
    """The next sector to be stored raises, after it has been stored."""
    store = RecordTable.__setitem__

    def broken(self, index, record):
        store(self, index, record)
        monkeypatch.undo()
        raise ZeroDivisionError

    monkeypatch.setattr(RecordTable, "__setitem__", broken)


@pytest.mark.parametrize("lines", [(), ON_THE_ROAD, ("telegram 2", "half a")])
def test_recovery_after_a_crash_equals_a_hang_up(lines):
    table = Table()
    seat = table.sit()
    seat.type(*lines)
    engine = Engine(table.engine.files.snapshot())
    reply = engine.step(seat.client, Recover(seat.reply.recovery), table.now)
    assert (reply.prompt, reply.error) == (None, None)
    assert engine.files.snapshot() == after_hang_up(lines)


def test_an_error_in_a_command_loses_nothing_and_disturbs_nobody(monkeypatch):
    table = Table()
    alpha, beta = table.sit(1), table.sit(2)
    alpha.type(*ON_THE_ROAD)
    fail_once(monkeypatch)
    reply = table.engine.step(alpha.client, Line("r"), table.now)
    assert isinstance(reply.error, ZeroDivisionError)
    assert (reply.event, reply.prompt) == (Abort(), None)
    assert "Your last line was undone" in reply.text
    assert b"internal error: client 1" in table.file(names.LOG)
    assert table.file(names.SECTORS) == after_hang_up(ON_THE_ROAD)[names.SECTORS]
    assert sum(table.sector(0, column).bundles[Item.CIVILIANS] for column in range(3)) == 100
    assert not table.country(1).logged_on
    assert beta.type("").endswith("Command: ")


def test_a_journalled_abort_has_the_same_effect_as_the_error(monkeypatch):
    games = []
    for event in (Line("r"), Abort()):
        table = Table()
        seat = table.sit()
        seat.type(*ON_THE_ROAD)
        if event != Abort():
            fail_once(monkeypatch)
        table.engine.step(seat.client, event, table.now)
        games.append(table.engine.files.snapshot())
    assert games[0] == games[1]


def test_a_client_is_logged_off_even_if_hanging_up_fails(monkeypatch):
    table = Table()
    seat = table.sit()
    monkeypatch.setattr(visit, "_log_off", lambda player: 1 / 0)
    reply = table.engine.step(seat.client, Line("bye"), table.now)
    assert (reply.prompt, table.country(1).logged_on) == (None, False)


def test_reverted_steps_can_be_typed_again():
    table = Table()
    seat = table.sit()
    seat.type(*ON_THE_ROAD)
    before = table.engine.files.snapshot()
    replies = [table.engine.step(seat.client, Line(line), table.now) for line in ("r", "e", "bye")]
    after = table.engine.files.snapshot()
    for reply in reversed(replies):
        table.engine.revert(reply)
    assert table.engine.files.snapshot() == before
    assert seat.type("r", "e", "bye") == "".join(reply.text for reply in replies)
    assert table.engine.files.snapshot() == after


def test_recovery_from_a_later_release_is_refused():
    with pytest.raises(EmpireError, match="format 2"):
        Table().engine.step(1, Recover((b'[2,{"event":"Connect","seed":1},null]',)), START)


def test_a_client_must_connect_once():
    table = Table()
    with pytest.raises(ValueError, match="not connected"):
        table.engine.step(1, Line(""), START)
    with pytest.raises(ValueError, match="already connected"):
        table.engine.step(table.sit().client, Connect(1), START)


def test_what_the_host_writes_reaches_the_players():
    table = Table()
    seat = table.sit()
    world = replace(table.game.read_world(), next_ship=1)
    renamed = Country.codec.encode(replace(table.country(1), btus=5))
    for event in (
        HostWrite(names.COUNTRIES, renamed, Country.codec.size),
        HostWrite(names.WORLD, world.codec.encode(world)),
        HostWrite(names.BULLETIN, b"news\n"),
        HostLog("noted"),
    ):
        assert table.engine.step(0, event, START).changes
    assert seat.type("") == "[5:1440] Command: "
    assert "no ship has that number" not in seat.type("navigate 0")
    assert table.file(names.LOG).endswith(b" - noted\n")


def test_records_that_were_never_made_are_vacant():
    table = Table()
    assert (table.ship(3).owner, table.ship(3).fleet) == (0, "*")
    table.game.ships[2] = replace(Ship.blank(), owner=1)
    assert [table.ship(number).owner for number in range(len(table.game.ships))] == [0, 0, 1]


@pytest.mark.parametrize(
    "event", [Start(), Connect(7, 2, True), Line("é"), Recover((b"[1]",)), HostWrite("x", b"\xff", 3)]
)
def test_events_survive_the_journal(event):
    assert events.event_from_json(events.event_to_json(event)) == event


def test_unknown_rules_are_refused():
    with pytest.raises(EmpireError, match=r"amiga-2\.0"):
        ruleset("chess")


def test_arithmetic_is_the_68000s():
    assert (s8(200), s16(40000), s32(1 << 31)) == (-56, -25536, -(1 << 31))
    assert (divide(-7, 2), divide(7, -2), divide(7, 0), remainder(-7, 2)) == (-3, -3, 0, -1)


def test_live_seeds_are_those_of_the_two_longest_cycles():
    cycles, unseen = [], set(range(0x10000))
    while unseen:
        generator, cycle = Generator(unseen.pop()), set()
        while generator.seed not in cycle:
            cycle.add(generator.seed)
            generator.below(1)
        unseen -= cycle
        cycles.append(cycle)
    *_, second, first = sorted(cycles, key=len)
    offered = iter(range(0x20000))
    chosen = {live_seed(lambda limit: next(offered) % limit) for _ in range(len(first | second))}
    assert chosen == first | second


def test_the_screen_holds_at_most_499_characters():
    screen = Screen()
    screen.held = True
    screen.write("x\n" * 260)
    assert (screen.take_sent(), screen.pending) == (["x\n" * 250], "x\n" * 10)
