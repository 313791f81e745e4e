"""Game folders as they really turn up."""

import pytest

from empire_formats.containers import list_container
from empire_formats.containers.disk import make_floppy
from empire_formats.errors import EmpireError
from empire_formats.finding import find_game
from empire_formats.folder import canonical, read_folder, write_folder
from support.saves import files_in, put, small_game, telegram, write_zip

MOVABLE = ["log", "world", "country", "sector", "ship", "fleet", "loan", "offer"]


def under(folder, files):
    return {f"{folder}/{name}": data for name, data in files.items()}


def paths(device, **others):
    lines = [others.get(kind, f"{device}empire.{kind}") for kind in MOVABLE]
    return "\n".join([*lines, "/Help/", "/Doc/", ""]).encode()


def test_a_subfolder_any_letter_case_and_clutter(tmp_path):
    game = small_game() | {"empire.conMess": b"Welcome\n"}
    messy = {name.upper(): data for name, data in game.items()}
    messy |= {
        "ReadMe": b"kept",
        "Game.info": b"icon",
        "EMPIRE.WORLD.uaem": b"----rwed",
        "._EMPIRE.WORLD": b"",
    }
    archive = under("Empire/Game", messy) | under("__MACOSX/Empire/Game", {"empire.world": b"fork"})
    assert read_folder(write_zip(tmp_path / "a.zip", archive)) == game | {"ReadMe": b"kept"}


def test_empty_files_that_an_archiver_left_out_come_back(tmp_path):
    present = {name: data for name, data in small_game().items() if data}
    assert "empire.offer" not in present
    assert read_folder(put(tmp_path, present)) == small_game()


def test_several_games_are_listed_and_one_can_be_chosen(tmp_path):
    other = small_game() | {"empire.log": b"the second\n"}
    listing = list_container(put(tmp_path, small_game() | under("Old/Two", other)))
    with pytest.raises(EmpireError, match=r"holds 2 games; choose one with --game:\n  \.\n  Old/Two"):
        find_game(listing)
    assert find_game(listing, "old/two/").files == other
    assert find_game(listing, ".").files == small_game()


def test_two_spellings_of_one_file_are_not_guessed_between(tmp_path):
    with pytest.raises(EmpireError, match=r"are both empire\.ship"):
        read_folder(write_zip(tmp_path / "a.zip", small_game() | {"Empire.Ship": b""}))


@pytest.mark.parametrize(
    "resave",
    [bytes, lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b" \r\n\r\n")],
    ids=["clean", "windows"],
)
def test_a_game_spread_over_folders(tmp_path, resave):
    game = small_game()
    listed = resave(paths("", world="DH1:Big/EMPIRE.WORLD", sector="/Data/map", ship="Work:Navy/empire.ship"))
    moved = {
        "empire.world": "Big/empire.world",
        "empire.sector": "Data/Map",
        "empire.ship": "Navy/empire.ship",
    }
    spread = {moved.get(name, f"Game/{name}"): data for name, data in game.items()}
    put(tmp_path, spread | {"Game/empire.files": listed, "Backup/empire.ship": b"stale"})
    assert read_folder(tmp_path) == game | {"empire.files.old": listed}
    with pytest.raises(EmpireError, match=r"empire\.files, line 2: DH1:Big/EMPIRE\.WORLD is not in"):
        read_folder(tmp_path / "Game")


def test_a_game_spread_over_two_floppies(tmp_path):
    game, listed = small_game(), paths("DF0:", sector="DF1:empire.sector")
    first = {name: data for name, data in game.items() if name != "empire.sector"} | {"empire.files": listed}
    second = {"empire.sector": game["empire.sector"]}
    put(tmp_path, {"one.adf": make_floppy(first), "two.adf": make_floppy(second)})
    assert read_folder(tmp_path) == game | {"empire.files.old": listed}


def test_a_list_of_paths_that_moves_nothing_is_kept(tmp_path):
    game = small_game() | {"empire.files": paths("DF0:")}
    assert read_folder(put(tmp_path, game)) == game


@pytest.mark.parametrize(
    "files", [{"empire.world": bytes(90), "empire.country": bytes(2000)}, {"empire.data": b"1"}]
)
def test_what_looks_like_a_1x_save_is_called_one(tmp_path, files):
    with pytest.raises(EmpireError, match=r"Amiga Empire 1\.x, whose layout is not known"):
        read_folder(put(tmp_path, files))


def test_a_2_2w_folder_is_not_misread_as_2_0(shared):
    with pytest.raises(EmpireError, match=r"a game of amiga-2\.2w"):
        read_folder(shared / "saves/compiled-2.2w")


def test_a_folder_is_written_whole_and_over_nothing(tmp_path):
    for bad, message in (
        ({"a": b"", "../b": b""}, "not a plain file name"),
        ({"é" * 5: b"", "界" * 99: b""}, "cannot write"),
    ):
        with pytest.raises(EmpireError, match=message):
            write_folder(tmp_path / "out", bad)
        assert list(tmp_path.iterdir()) == []
    (tmp_path / "out").mkdir()
    write_folder(tmp_path / "out", small_game())
    with pytest.raises(EmpireError, match="already exists"):
        write_folder(tmp_path / "out", {"other": b""})
    assert files_in(tmp_path / "out") == small_game()


def test_canonical_bytes_clear_exactly_what_means_nothing():
    clean = small_game()
    clean["telegrams.01"] = clean["telegrams.01"].removesuffix(b"dead")
    clean["prop.4453"] = b"\0\0" + telegram(b"We are winning\n")[2:]
    dirty = {name: bytearray(data) for name, data in small_game().items()}
    for name, offset in (
        ("empire.world", 55),
        ("empire.country", 298 + 150),
        ("empire.country", 201),
        ("empire.sector", 79),
        ("empire.ship", 21),
        ("empire.fleet", 6),
        ("empire.loan", 17),
        ("empire.power", 6 + 38),
        ("news.4453", 7),
    ):
        dirty[name][offset] = 0xAA
    assert canonical({name: bytes(data) for name, data in dirty.items()}) == clean
