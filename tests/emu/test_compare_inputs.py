"""What `empire compare` finds, refuses and skips before it boots anything."""

import shutil
import subprocess
import sys
import zipfile

import pytest

from empire_emu.cable import cable_obstacles
from empire_emu.programs import find_programs
from empire_emu.recording_reader import read_recording
from empire_formats.errors import EmpireError
from empire_formats.original_copy import read_original
from support import stand_in
from support.scripts import WORLDS, visit, write_script

needs_emulator = pytest.mark.skipif(not shutil.which("fs-uae"), reason="fs-uae is not installed")


@pytest.fixture
def amiga(tmp_path):
    return stand_in.install(tmp_path / "amiga", {7: b""})


@pytest.fixture
def compare(empire, tmp_path):
    script = write_script(tmp_path / "script.jsonl", visit(1, 7))
    return lambda *flags: empire("compare", script, "--worlds", WORLDS, *flags)


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ([*visit(2, 8), {"c": 1, "send": "a"}], "step 3 needs two clients at once"),
        ([{"c": 1, "send": "a", "rng": 7}, *visit(2, 8)], "step 3 needs two clients at once"),
        ([{"c": 1, "hangup": True}], "step 2 is a hang-up"),
        ([{"c": 1, "interrupt": True}], "step 2 is a ^C"),
        ([{"c": 1, "send": "a\tb"}], "step 2 has characters"),
        ([{"c": 1, "send": "Åland"}], "step 2 has characters"),
        ([{"c": 1, "send": "a" * 499}], "step 2 is longer"),
    ],
)
def test_what_one_line_cannot_carry_has_a_reason(tmp_path, steps, reason):
    script = read_recording(write_script(tmp_path / "a.jsonl", visit(1, 7) + steps))
    assert next(cable_obstacles(script)).startswith(reason)


def test_programs_are_found_in_an_archive_and_on_a_disk_in_any_case(tmp_path, amiga):
    with zipfile.ZipFile(tmp_path / "empire.zip", "w") as archive:
        for name in ("c/EMPSERV", "c/seremp", "empcre", "libs/empire.library"):
            archive.write(stand_in.PROGRAM, f"Empire/{name}")
        for page in (amiga / "Doc").iterdir():
            archive.write(page, f"Empire/doc/{page.name}")
    xdftool = [sys.executable, "-m", "amitools.tools.xdftool"]
    subprocess.run([*xdftool, tmp_path / "empire.adf", "format", "Empire", "+", "write", amiga], check=True)
    for copy in ("empire.zip", "empire.adf"):
        assert find_programs(tmp_path / copy) == find_programs(amiga)


@pytest.fixture
def aminet(tmp_path):
    with zipfile.ZipFile(tmp_path / "Empire.zip", "w") as archive:
        for release in ("1.33w", "2.0", "2.2w"):
            for name in ("Game/EmpServ", "Game/SEREmp", "Libs/Empire.library"):
                archive.writestr(
                    f"Empire/{release}/{name}",
                    stand_in.PROGRAM.read_bytes() + b"\0of %b\0" % release.encode(),
                )
            archive.writestr(f"Empire/{release}/Help/only-{release}", "A page.")
    return tmp_path / "Empire.zip"


@pytest.mark.parametrize(("chosen", "release"), [("", "2.0"), ("2.2W", "2.2w")])
def test_programs_wording_and_help_come_from_one_release(aminet, chosen, release):
    programs, copy = find_programs(aminet / chosen), read_original(aminet / chosen)
    assert (programs.release, list(programs.pages)) == (release, [("Help", f"only-{release}")])
    assert all(content.endswith(f"of {release}\0".encode()) for content in programs.executables.values())
    assert list(copy.help) == [f"only-{release}"]
    assert [each for each in copy.strings if each.startswith("of ")] == [f"of {release}"]


def test_a_release_that_is_not_there_is_named(empire, compare, aminet):
    for run in (
        compare("--amiga", aminet, "--release", "2.3w"),
        empire("replay", "amiga-2.0/deity", "--release", "2.3w", "--original", aminet),
    ):
        assert run.status == 2 and "has no release 2.3w; it has 1.33w, 2.0, 2.2w" in run.err


@needs_emulator
def test_with_another_release_differences_are_expected(compare, aminet):
    run = compare("--amiga", aminet, "--release", "2.2w")
    assert run.out.splitlines()[1] == "The port is of release 2.0, not 2.2w: differences are expected."


def test_two_versions_in_one_release_are_refused(amiga):
    (amiga / "Doc/EmpServ").write_bytes(stand_in.PROGRAM.read_bytes() + bytes(4))
    with pytest.raises(EmpireError, match="more than one version of EmpServ"):
        find_programs(amiga)


def test_a_missing_program_is_named(compare, amiga):
    (amiga / "SEREmp").unlink()
    (amiga / "EmpServ").write_text("not a program")
    run = compare("--amiga", amiga)
    assert run.status == 2 and "no Amiga program named EmpServ or SEREmp" in run.err


def test_a_missing_emulator_is_named(compare, amiga, monkeypatch):
    monkeypatch.setenv("PATH", str(amiga))
    run = compare("--amiga", amiga)
    assert run.status == 2 and "apt install fs-uae" in run.err


def test_an_emulator_that_dies_is_quoted(compare, amiga, monkeypatch):
    (amiga / "fs-uae").write_text('#!/bin/sh\necho no display\ntest "$1" = --version\n')
    (amiga / "fs-uae").chmod(0o755)
    monkeypatch.setenv("PATH", str(amiga))
    run = compare("--amiga", amiga)
    assert run.status == 2 and "It said: no display" in run.err


@needs_emulator
@pytest.mark.parametrize(
    ("rom", "cause"),
    [
        (b"text", "not a Kickstart"),
        (b"AMIROMTYPE1", "encrypted"),
        (b"\x11\x11\x4e\xf9".ljust(13, b"\0") + b"\x22".ljust((256 << 10) - 13, b"\0"), "version 34"),
    ],
    ids=range(3),
)
def test_a_rom_that_cannot_serve_is_refused(compare, amiga, tmp_path, rom, cause):
    (tmp_path / "kick.rom").write_bytes(rom)
    run = compare("--amiga", amiga, "--kickstart", tmp_path / "kick.rom")
    assert run.status == 2 and cause in run.err


def test_flags_that_cannot_work_are_refused_at_once(compare, amiga, tmp_path):
    for flags, cause in [
        (["--amiga", amiga, "--digests"], "needs --record"),
        (["--amiga", amiga, "--report", tmp_path / "absent/report.html"], "a folder that exists"),
        (["--serial", "loop://", "--record", tmp_path], "need the emulator"),
        (["--serial", "loop://"], "needs --original"),
    ]:
        run = compare(*flags)
        assert run.status == 2 and cause in run.err
