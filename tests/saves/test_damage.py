import random

import pytest

from empire_bridge.saves import convert, inspect, load
from empire_formats.containers.disk import make_floppy
from empire_formats.editions import AMIGA_2_0
from empire_formats.enums import SectorType
from empire_formats.errors import EmpireError
from support.saves import edited, files_in, put, small_game, stored_lha_member, write_zip


def cut(name, size):
    return small_game() | {name: small_game()[name][:size]}


CASES = [
    (
        cut("empire.sector", 10_001),
        "empire.sector, record 250: expected 256 records of 40 bytes",
        "records 250 to 255 replaced by sea",
    ),
    (
        cut("empire.country", 1000),
        "empire.country, record 3: expected 45 records of 298 bytes",
        "records 3 to 44 replaced by an unclaimed country",
    ),
    (
        cut("empire.ship", 22),
        "empire.ship, record 1: expected 2 records of 22 bytes",
        "record 1 replaced by a sunken ship",
    ),
    (
        cut("empire.loan", 0),
        "empire.loan, record 0: expected 1 records of 18 bytes",
        "record 0 replaced by a declined loan",
    ),
    (cut("news.4453", 20), "news.4453, record 2: expected 8 bytes, found 4", "that record dropped"),
    (
        cut("telegrams.01", 30),
        "telegrams.01, record 1: expected 17 bytes at byte 17, found 13",
        "bytes 17 to 33 dropped",
    ),
    (
        cut("prop.4453", 5),
        "prop.4453, record 0: expected 10 bytes at byte 0, found 5",
        "bytes 0 to 4 dropped",
    ),
    (
        cut("empire.power", 30),
        "empire.power, record 0: expected 52 sound bytes, found 30",
        "the file dropped",
    ),
    (
        edited(small_game(), "empire.sector", 9, type=200),
        "empire.sector, record 9: expected type from 0 to 22, found 200",
        "record 9 replaced by sea",
    ),
    (
        edited(small_game(), "empire.ship", 0, row=16),
        "empire.ship, record 0: expected row from 0 to 15, found 16",
        "record 0 replaced by a sunken ship",
    ),
    (
        edited(small_game(), "empire.fleet", 0, count=300),
        "empire.fleet, record 0: expected count from 0 to 100, found 300",
        "record 0 replaced by an empty fleet",
    ),
]


@pytest.mark.parametrize(("files", "problem", "remedy"), CASES, ids=range(len(CASES)))
def test_damage_is_named_and_salvage_says_what_it_dropped(empire, tmp_path, files, problem, remedy):
    source = put(tmp_path / "old", files)
    refused = empire("convert", "old", "new", "--to", "amiga-2.0")
    assert (refused.status, list(tmp_path.iterdir())) == (2, [source])
    assert problem in refused.err
    assert "--salvage" in refused.err

    salvaged = empire("convert", "old", "new", "--to", "amiga-2.0", "--salvage")
    assert salvaged.status == 0
    assert remedy in salvaged.out
    recovered, name = load(tmp_path / "new").files, problem.partition(",")[0]
    spoiled = {name, "empire.country"} if name == "telegrams.01" else {name}
    assert {each for each in files if recovered.get(each) != files[each]} == spoiled
    assert files_in(source) == files


def test_files_padded_by_xmodem_are_salvaged_to_the_byte(tmp_path):
    wanted = ("empire.world", "empire.country")
    padded = {
        name: data + b"\x1a" * (-len(data) % 128) for name, data in small_game().items() if name in wanted
    }
    assert load(put(tmp_path, small_game() | padded), salvage=True).files == small_game()


def test_a_bad_block_costs_only_the_records_in_it(tmp_path):
    image = bytearray(make_floppy(small_game()))
    image[image.index(small_game()["empire.sector"][4 * 488 : 5 * 488])] ^= 1
    put(tmp_path, {"worn.adf": image})
    with pytest.raises(EmpireError, match=r"empire\.sector: expected bytes 1952 to 2439 in block \d+"):
        load(tmp_path / "worn.adf")
    save, whole = load(tmp_path / "worn.adf", salvage=True), AMIGA_2_0.read(small_game(), "empire.sector")
    assert [number for number, sector in enumerate(save.sectors) if sector != whole[number]] == [
        *range(48, 61)
    ]
    assert save.sectors[48].type == SectorType.SEA


def test_an_archive_cut_short_gives_up_what_it_has(tmp_path):
    order = sorted(small_game().items(), key=lambda item: item[0] == "empire.sector")
    put(tmp_path, {"cut.lha": b"".join(stored_lha_member(*item) for item in order)[:-240]})
    save = load(tmp_path / "cut.lha", salvage=True)
    assert save.files["empire.sector"][:10_000] == small_game()["empire.sector"][:10_000]
    assert "records 250 to 255 replaced by sea" in save.dropped[1]


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        (cut("empire.world", 100), "expected 534 bytes, found 100"),
        (edited(small_game(), "empire.world", 0, rows=65535), "expected rows from 1 to 256, found 65535"),
        (edited(small_game(), "empire.world", 0, seconds_per_etu=0), "expected seconds_per_etu from 1"),
    ],
)
def test_the_worlds_record_cannot_be_salvaged(tmp_path, files, problem):
    with pytest.raises(EmpireError, match=f"empire.world, record 0: {problem}"):
        load(put(tmp_path, files), salvage=True)


def test_a_missing_telegram_file_is_no_bar_to_play(tmp_path):
    files = small_game()
    del files["telegrams.01"]
    done = convert(put(tmp_path / "old", files), tmp_path / "live", clear_passwords=True)
    assert "telegrams.01 is missing" in done.notes[0]
    assert load(tmp_path / "live").countries[1].telegrams_end == 0


@pytest.mark.parametrize("seed", range(15))
def test_whatever_is_salvaged_is_sound_and_can_be_used(tmp_path, seed):
    chance, files = random.Random(seed), small_game()
    for name in chance.sample(sorted(files.keys() - {"empire.world"}), 4):
        start = chance.randint(0, len(files[name]))
        ending = files[name][start + 60 :] if chance.random() < 0.6 else b""
        files[name] = files[name][:start] + chance.randbytes(60) + ending
    source = put(tmp_path / "old", files)
    for to in ("amiga-2.2w", "json", "csv", "dump"):
        assert convert(source, tmp_path / to, to, salvage=True, allow_loss=True).dropped
    assert inspect(load(tmp_path / "json")).summary == inspect(load(source, salvage=True)).summary


def test_a_name_in_an_error_cannot_steer_the_terminal(empire, tmp_path):
    write_zip(tmp_path / "a.zip", {"one\x1b[2J/empire.world": b"", "two/empire.world": b""})
    assert "\n  one?[2J\n" in empire("inspect", "a.zip").err


def test_no_name_in_an_archive_reaches_outside_the_destination(empire, tmp_path):
    strays = {"../up": b"x", f"{tmp_path}/absolute": b"x", "..\\back": b"x", "..": b"x", "C:drive": b"x"}
    write_zip(tmp_path / "a.zip", small_game() | strays)
    put(tmp_path, {"a.lha": b"".join(stored_lha_member(*item) for item in (small_game() | strays).items())})
    (tmp_path / "out").mkdir()
    for kind in ("zip", "lha"):
        assert "Left out '..'" in empire("convert", f"a.{kind}", f"out/{kind}", "--to", "amiga-2.0").out
        assert files_in(tmp_path / "out" / kind) == small_game()
    assert {path.name for path in [*tmp_path.iterdir(), *tmp_path.glob("out/*")]} == {
        "a.zip",
        "a.lha",
        "out",
        "zip",
        "lha",
    }


@pytest.mark.parametrize("to", ["game", "amiga-2.0", "json", "adf", "dump", "csv"])
def test_nothing_is_overwritten_and_the_source_folder_is_left_alone(empire, folder, tmp_path, to):
    put(tmp_path, {"taken": b"mine", "full/file": b"mine"})
    for destination, message in (
        ("taken", "exists"),
        ("full", "exists"),
        ("old/new", "own folder"),
        ("no/new", "no/new"),
    ):
        ran = empire("convert", "old", destination, "--to", to, "--clear-passwords")
        assert (ran.status, message in ran.err) == (2, True)
    assert ((tmp_path / "taken").read_bytes(), files_in(tmp_path / "full")) == (b"mine", {"file": b"mine"})
    assert files_in(folder) == small_game()
