"""What a seat adds to the game: the `/` commands, the pager and "did you mean"."""

import pytest

from empire_bridge.games.wiring import game_file
from empire_bridge.seats.seat import Art, Window
from empire_port.events import Line
from support.away import journal_and_notes
from support.still_world import PASSWORD, still_game


@pytest.fixture
def access(tmp_path):
    with game_file(still_game(tmp_path / "game.db"), sync=False).reach() as access:
        yield access


@pytest.fixture
def seat(access):
    return access.sit(1, local=True)


def say(seat, line):
    return seat.send(Line(line)).text


def test_a_slashed_line_never_reaches_the_game_or_costs_anything(access, seat):
    prompt = seat.answer.text.splitlines()[-1]
    listed = say(seat, "/help")
    assert all(f"/{word}" in listed for word in ("help", "map", "page")) and listed.endswith(prompt)
    assert say(seat, " /nonsense") == f"There is no command /nonsense. /help lists them.\n{prompt}"
    assert "nonsense" not in journal_and_notes(access.game.path)


def test_inside_a_command_a_slash_is_only_text(access, seat):
    for line in ("telegram 2", "/help me", ".", ""):
        say(seat, line)
    assert b"/help me" in access.game.records.mailbox(2)


def test_the_map_draws_all_that_is_known_with_ships(seat):
    assert "atlas is empty" in say(seat, "/map")
    for line in ("map 0:1,0:1", "census 0,2:3", "ships 0,4"):
        say(seat, line)
    answer = seat.send(Line("/map"))
    assert answer.text.splitlines()[:3] == ["      0 1 2 3 4", "   0  c m * *@", "   1 !?!?"]
    assert "Your destroyer #0 was last seen at 0,4." in answer.text and "\x1b" not in answer.text
    assert "\x1b[1;32m *" in next(part.ansi for part in answer.output if isinstance(part, Art))
    assert say(seat, "/map 0,1:2").splitlines()[:2] == ["      1 2", "   0  m *"]
    assert "is not a box" in say(seat, "/map 3:1,0")


def test_a_map_wider_than_the_window_comes_in_strips(seat):
    say(seat, "map 0,0:5")
    seat.window = Window(12, 24)
    assert [line for line in say(seat, "/map").splitlines() if line.startswith("   0")] == [
        "   0  c m *",
        "   0  * .",
    ]


def test_the_pager_loses_no_text_and_no_line_typed_ahead(access, seat):
    whole = say(seat, "help")
    seat.window = Window(80, 7)
    assert "every 5 lines" in say(seat, "/page")
    pages = [say(seat, "help")]
    while not seat.answer.at_command:
        assert pages[-1].count("\n") == 5
        pages[-1] = pages[-1].rpartition("\n")[0] + "\n"
        pages.append(say(seat, ""))
    assert len(pages) > 2 and "".join(pages) == whole

    say(seat, "help")
    assert say(seat, "q") == whole.splitlines()[-1]
    say(seat, "help")
    say(seat, "designate 0,1 g")
    assert seat.answer.at_command and " g " in say(seat, "census 0,1")

    seat.close()
    again = access.sit(1, local=True)
    assert "Enter for more" in say(again, "help")
    say(again, "q")
    assert "Use: /page" in say(again, "/page 1")
    assert "off" in say(again, "/page off") and "Enter for more" not in say(again, "help")


@pytest.mark.parametrize("typed", ["c1", "C 1", "C1 "])
def test_a_name_that_is_nearly_a_countrys_gets_did_you_mean(access, typed):
    seat = access.sit(local=True)
    assert say(seat, typed) == "Did you mean C1? (y/n) "
    assert say(seat, "n").endswith("Enter country name: ")
    say(seat, typed)
    assert seat.send(Line("y")).prompt.secret
    assert seat.send(Line(PASSWORD)).at_command
    assert "does not exist" in say(access.sit(local=True), "C11")
