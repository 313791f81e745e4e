"""The dump format. The captures are of the 2.0 source compiled for the 68000, not of a 1990 binary."""

import json
import random

import pytest

from empire_formats.capture import read_capture
from empire_formats.dump import Dump, dump_game, format_dumps
from empire_formats.editions import AMIGA_2_0, AMIGA_2_2W
from empire_formats.folder import read_folder
from empire_formats.limits import MAX_DUMP_LINES, LimitExceeded
from support.saves import MARCH_1990, random_game, small_game

LINE = b"0F01!0102030405060708090A880B0C" + b"180" + b"800" * 6 + b"10"
DATE = b"Mon Mar 12 09:00:00 1990"


def with_parity(data, odd):
    return bytes(byte | (byte.bit_count() + odd) % 2 << 7 for byte in data)


def test_each_field_of_a_line():
    [dump], damage = read_capture(DATE + b"\n" + LINE + b"02011F16EF2610\n", "x")
    assert (dump.time, damage) == (MARCH_1990, [])
    assert {name: value for name, value in dump.sectors[0].items() if value and value != 8} == {
        "row": 15, "column": 1, "type": 18, "civilians": 1, "military": 2, "production": 3, "mobility": 4,
        "efficiency": 5, "shells": 6, "guns": 7, "ore": 9, "bars": 10,
        "defender": 0x88, "iron": 11, "gold": 12,
        "civilians_direction": 1, "civilians_threshold": 128, "contracted": 1,
        "owner": 2, "plague_stage": 1, "plague_time": 31, "last_update": MARCH_1990,
    }  # fmt: skip


def test_our_dump_of_the_saved_game_is_what_the_original_sent_just_before(shared):
    capture = (shared / "captures/3-later-visit.bin").read_bytes()
    ours = dump_game(read_folder(shared / "saves/compiled-2.0"), AMIGA_2_0, country=1)
    assert format_dumps([ours]).replace(b"\n", b"\r\n") in capture
    assert read_capture(capture, "x") == ([ours], [])


def test_every_dump_in_the_recordings_is_read_and_written_back(shared):
    lines = 0
    for path in (shared / "recordings").rglob("*.jsonl"):
        for step in filter(lambda line: '"send":"dump' in line, path.read_text().splitlines()):
            [text] = [text.encode("latin-1") for text in json.loads(step)["out"].values()]
            dumps, damage = read_capture(text, path.name)
            written = format_dumps(dumps).splitlines()
            assert (damage, written) == ([], [line for line in text.splitlines() if line in written])
            lines += len(written)
    assert lines > 300


@pytest.mark.parametrize(
    "mangle",
    [
        lambda data: with_parity(data, odd=False),
        lambda data: with_parity(data, odd=True),
        lambda data: data.replace(b"\r\n", b"\n"),
        lambda data: data.replace(b"\r\n", b"\r"),
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\r\n", b"  \r\n\r\n"),
        lambda data: data.decode().encode("utf-16"),
        lambda data: data.replace(b"\r\n", b"\x1b[0m\r\n\0\0").replace(b"88", b"8\x13\x118"),
        lambda data: data.replace(b"\r\n", b"~}\r\n{x\xfe"),
        lambda data: random.Random(1).randbytes(5000) + data + random.Random(2).randbytes(5000),
    ],
)
def test_a_capture_reads_the_same_however_it_was_saved(shared, mangle):
    for name, sectors in (("1-founding", 4), ("2-line-editing", 1), ("3-later-visit", 4)):
        data = (shared / f"captures/{name}.bin").read_bytes()
        [dump], damage = read_capture(data, name)
        assert (len(dump.sectors), damage) == (sectors, [])
        assert read_capture(mangle(data), name) == ([dump], [])


@pytest.mark.parametrize("broken", [LINE[:30], LINE[:7], LINE[:20] + b"~" + LINE[21:], LINE + b"0", LINE[9:]])
def test_a_broken_line_is_reported_by_number_and_the_rest_are_kept(broken):
    [dump], [damage] = read_capture(b"\r\n".join([DATE, LINE, broken, LINE]), "call.log")
    assert len(dump.sectors) == 2
    assert damage.startswith("call.log, line 3: expected a dump line of 54 characters (68 for the deity)")


def test_a_deitys_line_without_its_ending_is_not_taken_for_a_players():
    [dump], [damage] = read_capture(b"\n".join([DATE, LINE + b"0" * 14, LINE]), "x")
    assert len(dump.sectors) == 1
    assert "expected the deity's 68 characters, found 54" in damage


def test_a_date_from_an_earlier_command_does_not_date_a_dump():
    [dump], _ = read_capture(b"\n".join([b"on at " + DATE, b"[9:9] Command: dump #", LINE]), "x")
    assert dump == Dump(0, dump.sectors)


@pytest.mark.parametrize("seed", range(10))
def test_random_sectors_are_written_and_read_back(seed):
    files = random_game(seed, AMIGA_2_2W)
    dumps = [
        dump_game(files, AMIGA_2_2W),
        dump_game(small_game(), AMIGA_2_0),
        dump_game(small_game(), AMIGA_2_0, 1),
    ]
    assert read_capture(format_dumps(dumps), "x") == ([dump for dump in dumps if dump.sectors], [])


def test_too_many_lines_are_refused():
    with pytest.raises(LimitExceeded, match="100,000 dump lines"):
        read_capture((LINE + b"\n") * (MAX_DUMP_LINES + 1), "x")
