import hashlib
import json
from collections import Counter

import pytest

from empire_bridge.cli.main import main
from empire_bridge.store import read_game
from empire_formats import names
from empire_formats.editions import AMIGA_2_0
from empire_formats.enums import SectorType
from empire_formats.records import Country, Sector
from empire_formats.world import World
from empire_port.creation.console import BadAnswer, Console
from empire_port.creation.create import GaveUp, create, game_files, grow
from empire_port.creation.plan import Plan
from empire_port.text import Wording

NUMBERS = (4, 5, 38, 20, 20, 3, 10, 4, 40, 15, 1, 1, 32, 96, 0, 96, 32, 96, 0, 96, 60, 1800, 5000)
SMALL = [*map(str, NUMBERS), "y", "y", "divine", "newcomer"]
CREATIONS = [f"size-{size}" for size in (16, 32, 64, 128, 256)]
CREATIONS += ["bad-answer-file", "changed-factors", "gives-up", "typed-defaults", "typed-mistakes"]


def new(tmp_path, *flags, name="game.db"):
    return main(["new", str(tmp_path / name), *map(str, flags)])


def answered(answers, *, interactive, seed=11):
    lines, shown = iter(answers), []
    console = Console(lambda secret: next(lines, None), shown.append, Wording(), interactive=interactive)
    try:
        return create(console, [seed], 0), "".join(shown)
    except BadAnswer as error:
        return error, "".join(shown)


def test_every_recorded_creation_is_listed_here(shared):
    assert {path.stem for path in (shared / "creations").glob("*.json")} == set(CREATIONS)


@pytest.mark.parametrize("name", CREATIONS)
def test_creation_equals_the_originals(shared, name, tmp_path, capsys, monkeypatch):
    recorded = json.loads((shared / "creations" / f"{name}.json").read_text())
    answers = tmp_path / "answers"
    answers.write_text("\n".join(recorded["answers"]) + "\n")
    with answers.open() as typed:
        monkeypatch.setattr("sys.stdin", typed)
        source = ["--ask"] if recorded["interactive"] else ["--answers", answers]
        flags = ["--seed", recorded["seed"], "--clock", recorded["clock"], "--clear-passwords"]
        status = new(tmp_path, *source, *flags, "--original", shared / "original/text.dat")
    assert capsys.readouterr().out == recorded["console"]
    assert status == (0 if recorded["files"] else 2)
    files = read_game(tmp_path / "game.db").files if status == 0 else {}
    made = {
        name: {"size": len(data), "sha256": hashlib.sha256(data).hexdigest()} for name, data in files.items()
    }
    assert made == recorded["files"]


def test_each_country_gets_two_sanctuaries_side_by_side():
    files = game_files(grow(Plan(), range(1, 200, 2)), 0, "", "")
    sectors = [Sector.codec.decode(files[names.SECTORS], 40 * cell) for cell in range(32 * 32)]
    assert Counter(each.owner for each in sectors if each.type == SectorType.SANCTUARY) == dict.fromkeys(
        range(1, 7), 2
    )
    first = Country.codec.decode(files[names.COUNTRIES], Country.codec.size)
    assert sectors[first.capital_row * 32 + (first.capital_column + 1) % 32].owner == 1


@pytest.mark.parametrize(
    ("plan", "reason"),
    [
        (Plan(power=4, countries=9, spacing=50, reachable=4), "did not fit"),
        (Plan(power=4, countries=3, reachable=200), "too little wilderness in reach"),
    ],
)
def test_a_hopeless_plan_says_why(plan, reason):
    with pytest.raises(GaveUp, match=f"2 seeds.*{reason}"):
        grow(plan, [11, 23])


def test_a_creation_that_gives_up_has_said_what_it_tried():
    lines, shown = iter(map(str, (*NUMBERS[:8], 200, *NUMBERS[9:]))), []
    with pytest.raises(GaveUp):
        create(Console(lambda secret: next(lines), shown.append, Wording(), interactive=False), [11], 0)
    assert "That spot has too little free land in reach.\n" in "".join(shown)
    assert "".join(shown).endswith("The sanctuaries do not fit this world.\n")


def test_gold_that_falls_unevenly_is_laid_again():
    answers = [*map(str, (*NUMBERS[:10], 50, 1, *NUMBERS[12:])), *SMALL[len(NUMBERS) :]]
    _, shown = answered(answers, interactive=False, seed=5)
    assert "so the gold is laid again.\n" in shown
    assert "so the iron is laid again" not in shown


@pytest.mark.parametrize(
    ("flags", "countries"),
    [(["--size", 128], 45), (["--countries", 12], 12), (["--size", 16, "--countries", 5], 5)],
)
def test_flags_alone_make_a_large_or_a_crowded_world(tmp_path, capsys, flags, countries):
    assert new(tmp_path, *flags, "--seed", 1) == 0
    assert f"To fit {countries} countries" in capsys.readouterr().out
    sectors = AMIGA_2_0.read(read_game(tmp_path / "game.db").files, names.SECTORS)
    assert {sector.owner for sector in sectors} == set(range(countries))


def test_flags_alone_give_the_originals_usual_world(shared, tmp_path):
    recorded = json.loads((shared / "creations/size-32.json").read_text())
    assert new(tmp_path, "--seed", recorded["seed"], "--clock", recorded["clock"]) == 0
    sectors = read_game(tmp_path / "game.db").files[names.SECTORS]
    assert hashlib.sha256(sectors).hexdigest() == recorded["files"][names.SECTORS]["sha256"]


def test_flags_set_the_size_and_the_pace(tmp_path):
    assert new(tmp_path, "--size", 16, "--quick", "--money", 7, "--creation-password", "", "--clock", 99) == 0
    files = read_game(tmp_path / "game.db").files
    world = World.codec.decode(files[names.WORLD])
    assert (world.rows, world.seconds_per_etu, world.max_countries, world.created) == (16, 30, 3, 99)
    assert world.password == ""
    assert Country.codec.decode(files[names.COUNTRIES]).money == 7


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--seed", 65536], "--seed must be from 0 to 65535"),
        (["--countries", 46], "--countries must be from 2 to 45"),
        (["--ask", "--size", 16], "--size can't go with"),
        (["--deity-password", "x" * 32], "at most 31"),
        (["--answers", "nowhere"], "nowhere: No such file"),
    ],
)
def test_bad_flags_make_no_game(tmp_path, capsys, flags, message):
    assert new(tmp_path, *flags) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_game_is_never_overwritten(tmp_path, capsys):
    (tmp_path / "game.db").write_text("precious")
    assert new(tmp_path) == 2
    assert "already exists" in capsys.readouterr().err
    assert (tmp_path / "game.db").read_text() == "precious"


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ([*SMALL[:2], "", "95"], "line 4: 'Percent wilderness' needs a number from 5 to 94"),
        (["four"], "line 1: "),
        (SMALL[:5], "after its last line: "),
        ([*SMALL[:23], "perhaps"], "line 24: 'Display the resulting terrain?' needs y or n"),
    ],
)
def test_a_bad_answer_file_gets_one_message(tmp_path, capsys, answers, message):
    (tmp_path / "answers").write_text("\n".join(answers))
    assert new(tmp_path, "--answers", tmp_path / "answers", "--seed", 11) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err


@pytest.mark.parametrize(
    "saved",
    [
        "\r\n".join(SMALL).encode("utf-8-sig"),
        "\n".join(["", *SMALL, "", ""]).encode("utf-16"),
        "  \n\n".join(SMALL).encode(),
    ],
)
def test_an_answer_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    games = []
    for name, content in (("clean", "\n".join(SMALL).encode()), ("saved", saved)):
        (tmp_path / name).write_bytes(content)
        flags = ["--answers", tmp_path / name, "--seed", 11, "--clock", 5, "--clear-passwords"]
        assert new(tmp_path, *flags, name=f"{name}.db") == 0
        games.append(read_game(tmp_path / f"{name}.db").files)
    assert games[0] == games[1]


def test_a_blank_line_in_its_place_is_an_empty_password(tmp_path):
    (tmp_path / "answers").write_text("\n".join([*SMALL[:25], "", "newcomer"]))
    assert new(tmp_path, "--answers", tmp_path / "answers", "--seed", 11, "--clear-passwords") == 0
    files = read_game(tmp_path / "game.db").files
    assert Country.codec.decode(files[names.COUNTRIES]).password == ""
    assert World.codec.decode(files[names.WORLD]).password == "newcomer"


def test_a_person_is_asked_again_after_a_mistake():
    files, shown = answered(["x", "3", "9", *SMALL[:23], "what", "n", "n"], interactive=True)
    assert files is None
    for complaint in ("Invalid number", "below the least", "above the most", "Type y or n"):
        assert complaint in shown


def test_the_end_of_typed_input_stops_creation():
    error, shown = answered(["4", "x" * 150], interactive=True)
    assert isinstance(error, BadAnswer)
    assert shown.endswith("\n*** the answers ran out *** - aborting.\n")


def test_terrain_that_never_fits_is_given_up(monkeypatch):
    # A hundred misses in a row is too rare to find a seed for.
    monkeypatch.setattr("empire_port.creation.land._TERRAIN_RETRIES", 0)
    with pytest.raises(GaveUp, match=r"that seed.*within 1%"):
        answered(SMALL, interactive=False)
