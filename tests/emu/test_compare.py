"""The harness in the real emulator, with our stand-in for the original. This proves nothing about Empire."""

import hashlib
import json
import shutil
import signal
import struct
import subprocess
import sys
import time

import pytest

from empire_emu.amiga import build
from empire_emu.emulator import Emulator
from empire_emu.guest import Answer, GuestFailure, running
from empire_emu.programs import find_programs
from empire_emu.recording_reader import read_recording
from empire_formats.folder import read_folder
from support import stand_in
from support.scripts import CLOCK, FOUNDING, TWO_VISITS, WORLD, WORLDS, read_lines, visit, write_script
from support.stand_in import ECHO_OFF, HANG, READ_LINE, TELL_TIME, send, set_seed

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
    programs = find_programs(stand_in.install(tmp_path / "amiga", {7: first, 0xFFFF: TELL_TIME}))
    with running(Emulator.find(), programs, {"empire.log": b""}, CLOCK, 60) as guest:
        assert guest.connect(7, CLOCK) == Answer(everything, rng=7, hidden=False, ended=False)
        nine_o_clock = struct.pack(">3L", 4453, 540, 0)
        assert guest.type(burst + b"\r", CLOCK) == Answer(burst + b"\r\n" + nine_o_clock, 7, True, False)
        later = struct.pack(">3L", 4463, 541, 100)
        assert guest.type(b"secret\r", CLOCK + 864_062) == Answer(b"\r\n" + later, 0xBEEF, True, True)
        assert guest.connect(0xFFFF, 0) == Answer(bytes(12), 0xFFFF, hidden=False, ended=True)
        with pytest.raises(GuestFailure, match="SEREmp ended without holding a visit"):
            guest.connect(9, CLOCK)  # it has no cues for this seed


def test_an_equal_run_is_reported_and_recorded(empire, tmp_path):
    def leave_garbage(number, text, files):
        countries = bytearray(files["empire.country"])
        countries[201] = countries[199] = 0xAD  # padding, and after the deity's password
        return text, files | {"empire.country": bytes(countries)}

    arguments = prepared(tmp_path, TWO_VISITS, tamper=leave_garbage)
    crowded = write_script(tmp_path / "crowded.jsonl", visit(1, 7) + visit(2, 8))
    before = contents(tmp_path / "amiga") | contents(WORLDS)
    run = empire(
        "compare", crowded, *arguments, "--report", tmp_path / "r.JSON", "--record", tmp_path / "rec"
    )
    assert run.status == 0, run.out
    assert f"[1/2] {crowded}: skipped (step 2 needs two clients at once)" in run.out
    assert "[2/2]" in run.out and "1 same, 1 skipped" in run.out and "not with the original" in run.out
    assert contents(tmp_path / "amiga") | contents(WORLDS) == before

    report = json.loads((tmp_path / "r.JSON").read_text())
    provenance, (_, script) = report["provenance"], report["scripts"]
    assert provenance["stand_in"] and "FS-UAE" in provenance["emulator"] and "AROS" in provenance["rom"]
    assert (
        provenance["programs_sha256"]["SEREmp"] == hashlib.sha256(stand_in.PROGRAM.read_bytes()).hexdigest()
    )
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
    def hang(number, text, files):
        return (None if number == 2 else text), files

    run = empire("compare", *prepared(tmp_path, FOUNDING, tamper=hang), "--timeout", 4)
    assert run.status == 1
    assert "failed (step 2: the Amiga hung" in run.out and "a first attempt hung after 1 steps" in run.out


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
