"""The recordings that ship with the program, which need nothing from outside the package."""

import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from coverage import Coverage

from empire_emu import digests
from empire_emu.collection import read_scripts, read_worlds
from empire_emu.replay import RANDOM_STATES, RECORDS_ALONE, replay
from empire_emu.shipped import read_archive, read_shipped, shipped_editions

PROJECT = Path(__file__).parents[2]
GROUPS = sorted(
    {
        f"{edition}/{name.split('/')[1]}"
        for edition in shipped_editions()
        for name in read_archive(edition)
        if name.startswith("recordings/")
    }
)


@pytest.fixture
def counted_apart():
    """Lets tools/coverage_report.py tell which lines these scripts ran."""
    if coverage := Coverage.current():
        coverage.switch_context("shipped")
    yield
    if coverage:
        coverage.switch_context("")


@pytest.mark.parametrize("group", GROUPS)
def test_in_our_wording_the_game_is_the_same(group, counted_apart):
    recordings, worlds = read_shipped([Path(group)])
    for recording in recordings:
        result = replay(recording, worlds[recording.world], None)
        if result.mismatch:
            pytest.fail(result.mismatch.describe(recording.path), pytrace=False)
        assert result.compared[RANDOM_STATES] and result.compared[RECORDS_ALONE]


@pytest.mark.parametrize(
    ("edition", "folder", "count"), [("amiga-2.0", "", 173), ("langston-1980", "langston", 405)]
)
def test_every_digest_is_of_the_reference(shared, edition, folder, count):
    references = read_scripts([shared / folder / "recordings"])
    recordings, worlds = read_shipped([Path(edition)])
    assert len(recordings) == count and worlds == read_worlds(shared / folder / "worlds", references)
    for recording, reference in zip(recordings, references, strict=True):
        assert (recording.world, recording.clock) == (reference.world, reference.clock)
        files = worlds[reference.world]
        for step, recorded in zip(recording.steps, reference.steps, strict=True):
            ours, theirs = step.results, recorded.results
            assert step.describe() == recorded.describe()
            assert (ours.rng, ours.hidden, ours.ended) == (theirs.rng, theirs.hidden, theirs.ended)
            expected = set()
            if theirs.rng is not None:
                expected.add(digests.text_digest(theirs.out.get(step.client, "")))
            if theirs.files is not None:
                files = theirs.files.applied_to(files)
                expected |= {digests.files_digest(each) for each in (files, digests.without_wording(files))}
            assert set(ours.digests.values()) == expected


@pytest.mark.parametrize("edition", shipped_editions())
def test_no_sentence_of_an_original_is_inside(shared, tmp_path, edition):
    lines = set()
    for name, content in read_archive(edition).items():
        if name.endswith(".jsonl"):
            steps = [json.loads(line) for line in content.splitlines()]
            assert not any(step.keys() & {"out", "files"} for step in steps)
            lines |= {step.get("send") or step.get("about", "") for step in steps}
        else:
            lines |= set(re.findall("[ -~]{9,}", content.decode("latin-1")))
    (tmp_path / "text").write_text("\n".join(lines).replace("\0", " "), "utf-8")
    for command in (["git", "init", "-q"], ["git", "add", "text"], [shared / "tools/copied-text"]):
        subprocess.run(command, cwd=tmp_path, check=True)


def test_no_two_editions_have_a_world_of_one_name():
    worlds = [
        world
        for edition in shipped_editions()
        for world in {name.split("/")[1] for name in read_archive(edition) if name.startswith("worlds/")}
    ]
    assert len(worlds) == len(set(worlds))


def test_a_script_of_ones_own_needs_its_worlds(empire, tmp_path):
    for arguments in ([tmp_path], ["amiga-2.0/nothing"], ["amiga-2.0/../../worlds"], ["--worlds", tmp_path]):
        run = empire("replay", *arguments)
        assert run.status == 2 and "--worlds" in run.err


def test_from_a_wheel_they_pass_until_a_constant_of_the_update_changes(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=PROJECT, env=os.environ | {"EMPIRE_XTERM": "none"}, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")

    def replayed():
        command = [sys.executable, "-B", "-m", "empire_bridge", "replay", "amiga-2.0/peace"]
        return subprocess.run(command, cwd=tmp_path / "site", capture_output=True, text=True)

    run = replayed()
    assert run.returncode == 0 and "not from the binaries shipped in 1990" in run.stdout
    rules = tmp_path / "site/empire_port/rules/sector_update.py"
    changed, count = re.subn(r"(?m)^(_?PLATOON = )32$", r"\g<1>33", rules.read_text())
    assert count == 1
    rules.write_text(changed)
    run = replayed()
    assert run.returncode == 1 and "DIFFERENT amiga-2.0/peace/" in run.stdout
