"""`empire replay` must notice each kind of difference, and say where it is."""

import pytest

from empire_emu.digests import without_wording
from empire_formats import names
from empire_formats.folder import read_folder
from empire_formats.records import NOBODY, Country, TelegramHead
from empire_port.visit import command_loop
from support.scripts import FOUNDING, TWO_VISITS, WORLD, WORLDS, read_lines, visit, write_lines, write_script

LOGGED_IN, CENSUS, MOVE = 6, 7, 8


@pytest.fixture
def recording(empire, tmp_path):
    script = write_script(tmp_path / "visit.jsonl", TWO_VISITS)
    run = empire("replay", script, "--worlds", WORLDS, "--record", tmp_path / "recorded")
    assert run.status == 0 and "no results to compare" in run.out
    return tmp_path / "recorded/visit.jsonl"


def replay_altered(empire, recording, number, alter):
    lines = read_lines(recording)
    alter(lines[number])
    write_lines(recording, lines)
    return empire("replay", recording, "--worlds", WORLDS)


def test_what_is_recorded_replays(empire, recording):
    run = empire("replay", recording.parent, "--worlds", WORLDS)
    assert run.status == 0
    assert "1 same" in run.out and "15 random states" in run.out and "Not compared" not in run.out


def test_changed_text_is_shown_side_by_side(empire, recording):
    def alter(step):
        step["out"]["1"] = step["out"]["1"].replace("0,1\n", "0,\x1b\n")

    run = replay_altered(empire, recording, CENSUS, alter)
    assert run.status == 1
    assert f'{recording}:8: step 7, client 1 types "census #"' in run.out
    assert "(line 4, column 73), expected '\\x1b', got '1'" in run.out
    (changed,) = (line for line in run.out.splitlines() if " ! " in line)
    assert "0,\\x1b ! " in changed and changed.endswith("0,1")


def test_a_changed_byte_is_decoded_to_its_field(empire, recording):
    def alter(step):
        step["files"]["empire.country"].append([Country.codec.size + 16, "00001389"])

    run = replay_altered(empire, recording, LOGGED_IN, alter)
    assert run.status == 1
    assert "empire.country, country 1, money: expected 5001, found 5000" in run.out


@pytest.mark.parametrize(
    ("number", "alter", "finding"),
    [
        (MOVE, lambda step: step.update(rng=step["rng"] ^ 1), "random state: expected"),
        (3, lambda step: step.pop("hidden"), "expected no password"),
        (CENSUS, lambda step: step.update(ended=True), "expected the client to leave"),
        (CENSUS, lambda step: step.pop("files"), "expected a command to be under way"),
        (2, lambda step: step.update(files={}), "expected no command to be under way"),
        (CENSUS, lambda step: step["out"].update({"2": "hello"}), "for client 2"),
        (CENSUS, lambda step: step.update(files={"sizes": {"empire.temp": 0}}), "empire.temp"),
        (MOVE, lambda step: step["files"].pop("empire.sector"), "empire.sector, sector"),
        (MOVE, lambda step: step.update(digests={"plain": "0" * 16}), "text: expected the digest"),
        (MOVE, lambda step: step.update(digests={"said": "0" * 16}), "text: expected the digest"),
        (MOVE, lambda step: step.update(digests={"stored": "0" * 16}), '"stored" digest'),
        (MOVE, lambda step: step.update(digests={"records": "0" * 16}), '"records" digest'),
    ],
)
def test_each_result_is_checked(empire, recording, number, alter, finding):
    run = replay_altered(empire, recording, number, alter)
    assert run.status == 1
    assert f"step {number}," in run.out and finding in run.out


def test_in_another_wording_records_still_count_and_the_rest_is_owned_up_to(empire, recording):
    run = replay_altered(empire, recording, 0, lambda header: header.pop("wording"))
    assert run.status == 0 and "Not compared: 15 texts" in run.out
    run = replay_altered(empire, recording, MOVE, lambda step: step["files"].pop("empire.sector"))
    assert run.status == 1 and "empire.sector, sector" in run.out


def with_telegrams(*telegrams, seen):
    files = read_folder(WORLDS / WORLD)
    stored = [TelegramHead.codec.encode(TelegramHead(0, by, len(text), 9)) + text for by, text in telegrams]
    deity = Country.codec.decode(files[names.COUNTRIES])
    deity.telegrams_seen, deity.telegrams_end = sum(map(len, stored[:seen])), sum(map(len, stored))
    files[names.COUNTRIES] = Country.codec.encode(deity) + files[names.COUNTRIES][Country.codec.size :]
    return without_wording(files | {names.telegrams(0): b"".join(stored)})


def test_only_the_text_of_the_games_own_telegrams_counts_as_wording():
    game = with_telegrams((NOBODY, b"Storm!\0"), (1, b"Hello\0"), seen=1)
    assert game == with_telegrams((NOBODY, b"A great wind\0"), (1, b"Hello\0"), seen=1)
    assert game != with_telegrams((NOBODY, b"Storm!\0"), (1, b"Hullo\0"), seen=1)
    assert game != with_telegrams((NOBODY, b"Storm!\0"), (1, b"Hello\0"), seen=2)
    assert game != with_telegrams((1, b"Hello\0"), seen=0)


def test_an_error_in_the_port_is_a_failure_with_its_cause(empire, tmp_path, monkeypatch):
    def broken_clock(player):
        raise KeyError("no such minute")

    monkeypatch.setattr(command_loop, "charge_minutes", broken_clock)
    script = write_script(tmp_path / "a.jsonl", FOUNDING)
    run = empire("replay", script, "--worlds", WORLDS, "--record", tmp_path / "out")
    assert run.status == 1
    assert "step 7," in run.out and "KeyError: 'no such minute'" in run.out and "in broken_clock" in run.out
    assert not list((tmp_path / "out").iterdir())


def test_show_prints_the_transcript(empire, tmp_path):
    run = empire("replay", write_script(tmp_path / "a.jsonl", FOUNDING), "--worlds", WORLDS, "--show")
    assert "Command: census #\n" in run.out and "<wait 7200 seconds>" in run.out


def test_bad_use_is_one_message_and_status_2(empire, tmp_path, recording):
    gone = write_script(tmp_path / "gone.jsonl", visit(1, 7, "", "map"))
    lost = write_script(tmp_path / "lost.jsonl", [], world="atlantis")
    outside = write_script(tmp_path / "outside.jsonl", [{"wait": 1, "files": {"empire.ship": [[5, "00"]]}}])
    before = recording.read_bytes()
    for arguments, message in [
        ([gone], "gone.jsonl:4: client 1 has already left"),
        ([lost], "its world, atlantis, is not in"),
        ([outside], "outside.jsonl:2: the run at 5 lies outside empire.ship"),
        ([recording, "--record", recording.parent], "would replace this script"),
        ([recording, tmp_path / "visit.jsonl", "--record", tmp_path / "x"], "would both be recorded"),
        ([recording, "--record", gone], "cannot make this folder"),
    ]:
        run = empire("replay", *arguments, "--worlds", WORLDS)
        assert run.status == 2 and message in run.err and run.err.count("\n") == 1
    assert recording.read_bytes() == before
