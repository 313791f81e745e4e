"""The harness in the real emulator, with our stand-in for the original. This proves nothing about Empire."""

import hashlib
import json
import shutil
import signal
import struct
import subprocess
import sys
import time

import psutil
import pytest

from empire_emu import campaign, orders
from empire_emu.amiga import build
from empire_emu.emulator import Emulator
from empire_emu.guest import Guest
from empire_emu.programs import find_programs
from empire_emu.recording_reader import read_recording
from empire_emu.transcript import read_transcript
from empire_formats.folder import read_folder
from support import stand_in
from support.scripts import CLOCK, FOUNDING, TWO_VISITS, WORLD, WORLDS, read_lines, visit, write_script
from support.stand_in import (
    DIVIDE_BY_ZERO,
    ECHO_OFF,
    HANG,
    LOCK_SECTOR,
    OVERRUN,
    READ_LINE,
    TELL_TIME,
    UNLOCK_SECTOR,
    send,
    set_seed,
)

pytestmark = pytest.mark.skipif(not shutil.which("fs-uae"), reason="fs-uae is not installed")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Every test ends with no emulator running, and no boot drive left behind."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr("tempfile.tempdir", None)
    yield folder
    assert not emulators(folder)
    assert not list(folder.iterdir())


def emulators(scratch):
    commands = subprocess.run(["ps", "-Awwo", "args"], capture_output=True, text=True, check=True).stdout
    return [command for command in commands.splitlines() if f"--hard_drive_0={scratch}" in command]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def prepared(tmp_path, steps, **tamper):
    script = write_script(tmp_path / "script.jsonl", steps)
    cues = stand_in.mimic(read_recording(script), read_folder(WORLDS / WORLD), **tamper)
    return [script, "--worlds", WORLDS, "--amiga", stand_in.install(tmp_path / "amiga", cues)]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("program", "sources"), [(build.HARNESS, build.HARNESS_SOURCES), (stand_in.PROGRAM, [stand_in.SOURCE])]
)
def test_each_binary_is_what_its_source_builds(program, sources):
    if not shutil.which(build.COMPILER):
        pytest.skip(f"{build.COMPILER} is not installed")
    version = subprocess.run([build.COMPILER, "-dumpfullversion"], capture_output=True, text=True).stdout
    if version.strip() != build.COMPILER_VERSION:
        pytest.skip(f"the binaries were built by GCC {build.COMPILER_VERSION}")
    assert build.build(sources) == program.read_bytes()


def test_the_line_carries_every_byte_and_the_host_sets_clock_and_seed(tmp_path):
    everything, burst = bytes(range(256)) * 8, bytes(range(32, 127)) * 5
    first = send(everything) + READ_LINE + TELL_TIME + ECHO_OFF + READ_LINE + TELL_TIME + set_seed(0xBEEF)
    cues = {7: first, 0xFFFF: READ_LINE + stand_in.cue("l", b"\4")}
    programs = find_programs(stand_in.install(tmp_path / "amiga", cues))
    steps = visit(1, 7, burst.decode(), 864_062, "secret") + visit(2, 0xFFFF, "a\t\xe9b") + visit(3, 9)
    script = read_recording(write_script(tmp_path / "script.jsonl", steps))
    transcript = read_transcript(
        Guest(Emulator.find(), programs).run(orders.to_play(script, {}, programs), 60)
    )
    assert [(each.data, each.seed, each.hidden, each.ended) for each in transcript.moments] == [
        (everything, 7, False, False),
        (burst + b"\r\n" + struct.pack(">3L", 4453, 540, 0), 7, True, False),
        (b"\r\n" + struct.pack(">3L", 4463, 541, 100), 0xBEEF, True, True),
        (b"", 0xFFFF, False, False),
        (b"a  b\r\na\t\xe9b", 0xFFFF, False, True),
    ]
    assert "SEREmp quit without ending its visit" in transcript.breakdown.reason  # it has no cues for seed 9


@pytest.mark.parametrize(("typed", "made"), [(True, "typed"), (False, "read")])
def test_the_creator_is_given_its_answers_and_a_clock_that_makes_its_seed(tmp_path, typed, made):
    programs = find_programs(stand_in.install(tmp_path / "amiga", {}))
    to_create = orders.to_create(b"4\ny\n", CLOCK, 40000, programs, typed=typed)
    transcript = read_transcript(Guest(Emulator.find(), programs).run(to_create, 60))
    day, minute, tick = struct.unpack(">3L", transcript.moments[0].files[made])
    assert (transcript.console, minute ^ tick) == ("4\ny\n", 40000)
    assert day * 86400 + minute * 60 + tick // 50 == orders.creation_time(CLOCK, 40000)


def test_several_clients_an_interrupt_a_hang_up_and_a_lost_carrier(empire, tmp_path):
    steps = [
        *FOUNDING[:6],
        *visit(2, 8, "god", "divine"),
        *visit(3, 9, "Nobody"),
        {"c": 1, "interrupt": True},
        {"c": 2, "send": "census\t0,0"},
        {"c": 1, "send": "census #"},
        {"c": 1, "send": "move c 0,0 9 r"},
        {"c": 3, "drop": "ye"},
        {"c": 1, "hangup": True},
        {"c": 2, "send": "bye"},
    ]
    run = empire("compare", *prepared(tmp_path, steps), "--record", tmp_path / "rec")
    assert run.status == 0 and f"same ({len(steps)} steps" in run.out, run.out
    recorded = read_lines(tmp_path / "rec/script.jsonl")[1:]
    assert "Interrupt!!!" in recorded[13]["out"]["1"] and "Interrupt" not in recorded[12]["out"]["2"]
    assert [step["c"] for step in recorded if step.get("ended")] == [3, 1, 2]
    assert empire("replay", tmp_path / "rec", "--worlds", WORLDS).status == 0


@pytest.mark.parametrize(
    ("cue", "how"),
    [(DIVIDE_BY_ZERO, "the processor raised exception 5"), (OVERRUN, "SEREmp overran its stack")],
)
def test_a_crash_is_called_that_in_the_report_and_the_recording(empire, tmp_path, cue, how):
    arguments = prepared(tmp_path, FOUNDING, before={7: cue})
    run = empire("compare", *arguments, "--report", tmp_path / "r.json", "--record", tmp_path / "rec")
    (script,) = json.loads((tmp_path / "r.json").read_text())["scripts"]
    assert (run.status, script["verdict"]) == (1, "crashed")
    assert script["reason"] == f"step 7: the original crashed: {how}"
    replayed = empire("replay", tmp_path / "rec", "--worlds", WORLDS).out
    assert replayed.startswith("stopped") and f"(step 7: the original crashed: {how})" in replayed


@pytest.mark.parametrize(("cues", "status"), [(LOCK_SECTOR, 0), (LOCK_SECTOR + UNLOCK_SECTOR, 1)])
def test_files_are_not_compared_while_a_record_is_held(empire, tmp_path, cues, status):
    def unwritten(number, text, files):
        return text, files | {"empire.ship": bytes(number // 8)}

    steps = [*FOUNDING[:7], {"c": 1, "send": "move"}]
    assert empire("compare", *prepared(tmp_path, steps, tamper=unwritten, before={8: cues})).status == status


def test_a_failed_boot_check_is_named_and_the_rest_is_compared(empire, tmp_path):
    arguments = prepared(tmp_path, FOUNDING)
    cues = tmp_path / "amiga/Doc/cues-03e9"
    cues.write_bytes(cues.read_bytes().replace(ECHO_OFF, stand_in.ECHO_ON))
    run = empire("compare", *arguments, "--record", tmp_path / "rec")
    assert run.status == 0 and f"same ({len(FOUNDING)} steps" in run.out
    assert "Boot check failed: the echo switch" in run.out and "failed: the random" not in run.out
    assert not list((tmp_path / "rec").iterdir())


def test_a_run_that_is_cut_short_resumes(empire, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    arguments = ["compare", *prepared(tmp_path, FOUNDING), "--report", tmp_path / "r.html"]
    with monkeypatch.context() as patch:
        patch.setattr(campaign, "_announce", interrupt)
        assert empire(*arguments).status == 130
    monkeypatch.setattr(Emulator, "booted", None)  # all that the Amiga had to do is done
    run = empire(*arguments)
    assert run.status == 0 and "Resuming" in run.out and "1 same" in run.out
    assert [path.name for path in tmp_path.glob("r.*")] == ["r.html"]


def test_an_equal_run_is_reported_and_recorded(empire, tmp_path):
    def leave_garbage(number, text, files):
        countries = bytearray(files["empire.country"])
        countries[201] = countries[199] = 0xAD  # padding, and after the deity's password
        return text, files | {"empire.country": bytes(countries)}

    arguments = prepared(tmp_path, TWO_VISITS, tamper=leave_garbage)
    overlong = write_script(tmp_path / "overlong.jsonl", visit(1, 7, "a" * 499))
    before = contents(tmp_path / "amiga") | contents(WORLDS)
    run = empire(
        "compare", overlong, *arguments, "--report", tmp_path / "r.JSON", "--record", tmp_path / "rec"
    )
    assert run.status == 0, run.out
    assert f"[1/2] {overlong}: skipped (step 2 is longer than one line" in run.out
    assert "[2/2]" in run.out and "1 same, 1 skipped" in run.out and "not with the original" in run.out
    assert contents(tmp_path / "amiga") | contents(WORLDS) == before

    report = json.loads((tmp_path / "r.JSON").read_text())
    assert str(tmp_path) not in json.dumps(report) and "issue" in report["where_to_send"]
    assert list(report["worlds"]) == [WORLD] and len({each["digest"] for each in report["scripts"]}) == 2
    provenance, (_, script) = report["provenance"], report["scripts"]
    assert provenance["stand_in"] and "FS-UAE" in provenance["emulator"] and "AROS" in provenance["rom"]
    assert (
        provenance["programs_sha256"]["SEREmp"] == hashlib.sha256(stand_in.PROGRAM.read_bytes()).hexdigest()
    )
    assert provenance["commit"] and provenance["boot_checks"] == "seed passed, echo passed, clock passed"
    assert (script["verdict"], script["steps"]) == ("same", len(TWO_VISITS))
    assert [(each["file"], each["count"]) for each in script["unset_bytes"]] == [("empire.country", 2)]

    # The stand-in repeats the port, so the Amiga's recording must be the one that the port makes.
    recorded = tmp_path / "rec/script.jsonl"
    assert empire("replay", recorded, "--worlds", WORLDS, "--record", tmp_path / "port").status == 0
    assert read_lines(recorded)[1:] == read_lines(tmp_path / "port/script.jsonl")[1:]
    assert read_lines(recorded)[0]["provenance"] == provenance


def test_one_planted_byte_on_the_line_is_found_and_located(empire, tmp_path):
    def plant(number, text, files):
        return (text.replace(b"0,1\r", b"0,<\r") if number == 7 else text), files

    arguments = prepared(tmp_path, FOUNDING, tamper=plant)
    run = empire(
        "compare", *arguments, "--report", tmp_path / "r.html", "--record", tmp_path / "d", "--digests"
    )
    assert run.status == 1
    assert 'script.jsonl:8: step 7, client 1 types "census #"' in run.out
    assert "(line 5, column 73), expected '<', got '1'" in run.out
    page = (tmp_path / "r.html").read_text()
    assert page.count('<tr class="changed">') == 1 and "0,&lt;<td>" in page and "0,<<" not in page
    assert "no evidence about the original" in page and "src=" not in page and "<link" not in page
    assert str(tmp_path) not in page
    steps = read_lines(tmp_path / "d/script.jsonl")[1:]
    assert not any("out" in step or "files" in step for step in steps)
    assert [n for n, step in enumerate(steps, 1) if "said" in step["digests"]] == [7]


def test_one_planted_byte_in_a_file_is_found_and_decoded(empire, tmp_path):
    def plant(number, text, files):
        countries = bytearray(files["empire.country"])
        countries[298 + 19] += number == 8
        return text, files | {"empire.country": bytes(countries)}

    # The script ends in the middle of a command, where a recording would hold no files.
    run = empire("compare", *prepared(tmp_path, [*FOUNDING[:7], {"c": 1, "send": "move"}], tamper=plant))
    assert run.status == 1
    assert "step 8: empire.country, country 1, money: expected 5001, found 5000" in run.out


def test_a_guest_that_hangs_is_reported_and_ended(empire, tmp_path):
    run = empire("compare", *prepared(tmp_path, FOUNDING, before={2: HANG}), "--timeout", 2)
    assert run.status == 1 and "failed (step 2: the original hung" in run.out


def test_time_that_the_emulator_is_not_given_is_not_a_hang(empire, tmp_path, monkeypatch):
    def starved(self, line, stream):
        """As soon as the harness has spoken, the emulator stands still for longer than the limit."""
        if booted and not pauses:
            for child in psutil.Process().children():
                pauses.append(child.suspend())
                time.sleep(2.5)
                child.resume()
        is_open = receive(self, line, stream)
        booted.extend([True] * (b"<harness>" in stream))
        return is_open

    receive, pauses, booted = Guest._receive, [], []
    monkeypatch.setattr(Guest, "_receive", starved)
    run = empire("compare", *prepared(tmp_path, FOUNDING), "--timeout", 2)
    assert pauses and run.status == 0 and "Boot check" not in run.out


@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)]
)
def test_a_signal_ends_the_emulator(tmp_path, scratch, number, status):
    if number == signal.SIGKILL and not shutil.which("setpriv"):
        pytest.skip("setpriv is not installed")
    amiga = stand_in.install(tmp_path / "amiga", {7: HANG})
    script = write_script(tmp_path / "script.jsonl", visit(1, 7))
    empire = [sys.executable, "-c", "from empire_bridge.cli.main import main; exit(main())"]
    with subprocess.Popen(
        [*empire, "compare", script, "--worlds", WORLDS, "--amiga", amiga],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_until(lambda: process.poll() or any("setpriv" not in each for each in emulators(scratch)))
        process.send_signal(number)
        assert process.wait() == status
        assert process.stderr.read() == b""
    if number == signal.SIGKILL:
        wait_until(lambda: not emulators(scratch))
        shutil.rmtree(next(scratch.iterdir()))
