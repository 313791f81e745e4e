"""`/run` and `/standing`, and the scripts that players keep in a game."""

import pytest

from empire_bridge.orders.submission import fetch_report
from empire_bridge.scripting import library
from empire_bridge.scripting.library import allow_scripts, delete_script, list_scripts, save_script
from empire_bridge.store import check_journal
from empire_formats.errors import EmpireError
from empire_port.events import Continue, Interrupt, Line


@pytest.fixture
def seat(world):
    return world.access.sit(1, local=True)


def typed(seat, line):
    return seat.send(Line(line)).text


def upload(world, text, name="mine.lua", country=1):
    return world.access.call(save_script, country=country, name=name, text=text)


def test_a_shipped_script_runs_at_the_players_own_seat(world, seat):
    assert "/run explore" in typed(seat, "/run")
    assert typed(seat, "/run explore reserve=90") == "Claimed 2 sectors, which makes 4.\n[91:60] Command: "
    assert world.game.playing() == {1}
    assert not check_journal(world.path).problems


@pytest.mark.parametrize("stop", [False, True])
def test_a_scripts_long_command_runs_in_slices(world, seat, stop):
    upload(world, "empire.command('enumerate -63:64,-63:64') print('done')")
    seat.take(Line("/run mine"))
    while not seat.player.answer.is_busy:
        assert seat.take(Continue()).is_busy
    said = seat.send(Interrupt() if stop else Continue())
    assert said.at_command and said.text.startswith("Stopped." if stop else "done")
    assert "1 sectors matched" in typed(seat, "enumerate 0,0")


def test_a_countrys_own_scripts_are_its_own(world, seat):
    world.add_country("Rival")
    assert upload(world, "print(arg.word, io, os)", "My Script.LUA") == "my-script"
    upload(world, "print('secret')", "theirs", country=2)
    assert typed(seat, "/run my-script word=hello").split()[:3] == ["hello", "nil", "nil"]
    for name in ("theirs", "land", str(world.path), "../scripts/explore"):
        assert "There is no script" in typed(seat, f"/run {name}")
    assert world.access.call(list_scripts, country=1) == [
        {"name": "my-script", "text": "print(arg.word, io, os)"}
    ]
    world.access.call(delete_script, country=1, name="my-script")
    assert "There is no script" in typed(seat, "/run my-script")


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("big", "-" * (64 * 1024 + 1), "at most 64 KB"),
        ("explore.lua", "print(1)", "belongs to a shipped script"),
        ("<b>", "print(1)", "name is a letter"),
        ("blank", " \n", "empty"),
    ],
    ids=["large", "shipped", "markup", "empty"],
)
def test_a_bad_upload_is_refused(world, name, text, problem):
    with pytest.raises(EmpireError, match=problem):
        upload(world, text, name)
    assert world.access.call(list_scripts, country=1) == []


def test_a_country_keeps_ten_scripts_and_may_replace_one(world):
    for number in [*range(10), 0]:
        upload(world, "print(1)", f"s{number}")
    with pytest.raises(EmpireError, match="may keep 10"):
        upload(world, "print(1)", "more")


def test_a_script_that_fails_in_mid_command_leaves_the_player_at_the_command_prompt(world, seat):
    upload(world, "print('off we go')\nempire.command('move c 0,0 5', function() error('lost') end)")
    said = typed(seat, "/run mine")
    assert said.startswith("off we go\nmine.lua, line 2: lost\n") and said.endswith("Command: ")
    assert sum(each.bundles[0] for each in world.sectors_of(1)) == 128


def test_an_interrupt_stops_a_script(world, seat):
    upload(world, "print('begun') while true do end")
    answer = seat.take(Line("/run mine"))
    while "begun" not in answer.text:
        answer = seat.take(Continue())
    answer = seat.take(Interrupt())
    assert "Stopped." in answer.text and answer.at_command


def test_a_country_has_a_share_of_time(world, seat, monkeypatch):
    monkeypatch.setattr(library, "SECONDS_IN_AN_HOUR", 0)
    assert "which is their share" in typed(seat, "/run explore")
    assert len(world.sectors_of(1)) == 2


def test_the_host_can_turn_scripts_off(world, seat):
    typed(seat, "/standing run explore")
    assert "may not" in world.access.call(allow_scripts, setting="off")
    assert "turned scripts off" in typed(seat, "/run explore")
    with pytest.raises(EmpireError, match="turned scripts off"):
        upload(world, "print(1)")
    seat.close()
    world.pass_days(1)
    assert len(world.sectors_of(1)) == 2
    assert "turned scripts off" in world.telegrams(1)


def test_standing_orders_run_once_in_each_turn_that_begins_while_the_player_is_away(world, seat):
    upload(world, "empire.memory.n = (empire.memory.n or 0) + 1 print('Run ' .. empire.memory.n)")
    typed(seat, "/standing run mine")
    assert "  /run mine\n  census 0,1\n" in typed(seat, "/standing add census 0,1")
    assert "was not added" in typed(seat, "/standing add frobnicate")
    world.pass_days(1)
    seat.close()
    world.access.call(list_scripts, country=1)
    assert "Run" not in world.telegrams(1)

    world.pass_days(2)
    assert [world.telegrams(1).count(f"Run {count}") for count in (1, 2, 3)] == [1, 1, 0]
    assert "Line 1> census 0,1" in world.access.call(fetch_report, country=1, date=None)

    seat = world.access.sit(1, local=True)
    assert "Nothing runs" in typed(seat, "/standing off")
    seat.close()
    world.pass_days(1)
    assert "Run 3" not in world.telegrams(1)
