"""Long commands, run in slices. A slice is made tiny here, so that a small world needs many."""

import os
import random

import pytest

from empire_formats.enums import SectorType
from empire_port import editions
from empire_port.engine import Engine
from empire_port.events import Abort, Connect, Continue, HangUp, Interrupt, Line, Recover
from empire_port.state import slices
from support.monkey import Monkey
from support.rich_world import rich_table
from support.table import ETU, Table

AMIGA_FAMILY = ("amiga-2.0", "amiga-1.0", "langston")
GAMES = int(os.environ.get("EMPIRE_RANDOM_GAMES", "2"))
BOX = "-5:5,-5:5"
SCANS = [
    *(f"{word} {BOX}" for word in ("census", "dump", "enumerate", "map", "spy", "update", "weather")),
    f"map {BOX}?civ>9",
    f"route c {BOX}",
    f"enlist {BOX} 90",
    f"designate {BOX}?des=m g",
    f"deliver o {BOX} +5",
    f"build {BOX} p",
    "power force",
    "ships",
    "ship",
    "fleet *",
    "radar 3",
    "lookout 3",
    "trade",
    "fleetadd a *",
    "headlines 30",
    "newspaper 30",
    "news 30",
]
SCANNER = 99


@pytest.fixture(autouse=True)
def tiny_slices(monkeypatch):
    monkeypatch.setattr(slices, "SECTORS_IN_A_SLICE", 7)


def scanner(table, *, sliced=True, country=1):
    table.engine.step(SCANNER, Connect(5, country, sliced=sliced), table.now)
    return lambda event: table.engine.step(SCANNER, event, table.now)


def finish(step, reply):
    replies = [reply]
    while replies[-1].prompt and replies[-1].prompt.busy:
        replies.append(step(Continue()))
    assert not any(each.error for each in replies)
    return replies


def overdue_table(rules="amiga-2.0", seed=1):
    table = rich_table(seed, editions.ruleset(rules))
    table.set_world(anyone_forces_power=True)
    table.wait(etus=9)
    return table


@pytest.mark.parametrize("rules", AMIGA_FAMILY)
def test_with_nobody_in_between_the_slices_equal_one_whole_step(rules):
    whole_table, sliced_table = overdue_table(rules), overdue_table(rules)
    whole, sliced = scanner(whole_table, sliced=False), scanner(sliced_table)
    for line in [*SCANS, "lookout ~"] if rules == "langston" else SCANS:
        if line.split()[0] not in whole_table.engine.rules.commands:
            continue
        expected, replies = whole(Line(line)), finish(sliced, sliced(Line(line)))
        assert len(replies) > 2, line
        assert "".join(each.text for each in replies) == expected.text
        assert [seen for each in replies for seen in each.sightings] == expected.sightings
        assert (replies[-1].seed, replies[-1].prompt) == (expected.seed, expected.prompt)
        assert sliced_table.engine.files.snapshot() == whole_table.engine.files.snapshot()
        assert max(len(b"".join(each.recovery)) for each in replies) < 2000


@pytest.mark.parametrize("rules", AMIGA_FAMILY)
@pytest.mark.parametrize("word", ["census", "update", "map"])
def test_an_interrupt_stops_a_scan_midway(rules, word):
    step = scanner(overdue_table(rules))
    step(Line(f"{word} {BOX}"))
    assert step(Interrupt()).prompt.busy
    replies = finish(step, step(Continue()))
    assert len(replies) == 1 and "Interrupt!!!" in replies[0].text and replies[0].prompt.at_command


def test_only_the_right_events_answer_a_busy_prompt():
    step = scanner(overdue_table())
    with pytest.raises(ValueError, match="not between slices"):
        step(Continue())
    step(Line(f"census {BOX}"))
    with pytest.raises(ValueError, match="is between slices"):
        step(Line("bye"))


def test_a_scan_that_is_cut_off_is_paid_for():
    table = Table()
    for column in range(1, 20):
        table.put(0, column, SectorType.MINE, owner=1, civilians=100, efficiency=0)
    table.set_country(1, btus=50)
    step = scanner(table)
    step(Line("update 0,0"))
    table.wait(10 * ETU)
    money, btus = table.country(1).money, table.country(1).btus
    step(Line("update 0,1:19"))
    step(HangUp())
    built = sum(table.sector(0, column).efficiency for column in range(1, 20))
    assert built == 7 * 10
    assert (table.country(1).money, table.country(1).btus) == (money - built, btus - 1)


def test_a_slice_that_is_reverted_ends_the_visit_as_a_replay_would():
    tables = overdue_table(), overdue_table()
    live, replay = map(scanner, tables)
    live(Line(f"update {BOX}"))
    tables[0].engine.revert(live(Continue()))
    assert live(Continue()).event == Abort()
    replay(Line(f"update {BOX}"))
    assert replay(Abort()).prompt is None
    assert tables[0].engine.files.snapshot() == tables[1].engine.files.snapshot()


@pytest.mark.parametrize("seed", range(GAMES))
@pytest.mark.parametrize("rules", AMIGA_FAMILY)
def test_others_act_at_every_slice_and_the_journal_replays(rules, seed):
    """Now and then the scanner hangs up between slices, and a crash there must come to the same."""
    table, chance = overdue_table(rules, seed), random.Random(seed)
    engine, monkey, journal = table.engine, Monkey(table, seed), []
    start, crashes = engine.files.snapshot(), 0

    def step(event):
        journal.append((SCANNER, event, table.now))
        reply = engine.step(SCANNER, event, table.now)
        assert reply.error is None
        return reply

    reply = step(Connect(5, 1, sliced=True))
    for line in [*SCANS, f"contract {BOX}", f"deliver c {BOX}"]:
        reply = step(Line(line)) if reply.prompt else reply
        while reply.prompt and not reply.prompt.at_command:
            client, event, other = monkey.step()
            assert other.error is None
            journal.append((client, event, table.now))
            if reply.prompt.busy and chance.random() < 0.04:
                restarted = Engine(engine.files.snapshot(), engine.rules)
                assert restarted.step(SCANNER, Recover(reply.recovery), table.now).error is None
                step(HangUp())
                assert restarted.files.snapshot() == engine.files.snapshot()
                reply, crashes = step(Connect(5, 1, sliced=True)), crashes + 1
            else:
                reply = step(Continue() if reply.prompt.busy else Line(chance.choice(["y", ""])))
    assert crashes > 1

    replayed = Engine(start, engine.rules)
    for client, event, now in journal:
        replayed.step(client, event, now)
    assert replayed.files.snapshot() == engine.files.snapshot()
