"""The project's own scripts hold digests of what the original did, so a bare clone has evidence too."""

import pytest

from empire_emu import digests
from empire_emu.collection import read_scripts
from empire_emu.recording import Action
from empire_formats.folder import read_folder
from support.scripts import CLOCK, SCRIPTS, WORLD, WORLDS

PATHS = sorted(SCRIPTS.glob("*.jsonl"))
each_script = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)


@each_script
def test_in_our_wording(empire, path):
    run = empire("replay", path, "--worlds", WORLDS)
    assert run.status == 0, run.out
    assert "Scripts: 1 same" in run.out


@each_script
def test_in_the_original_wording(empire, shared, path):
    run = empire("replay", path, "--worlds", WORLDS, "--original", shared / "original/text.dat")
    assert run.status == 0, run.out
    assert "byte for byte" in run.out and "Not compared" not in run.out


def test_every_step_has_digests_from_an_amiga():
    for script in read_scripts([SCRIPTS]):
        assert script.provenance["programs_sha256"] and script.provenance["note"]
        assert "stand_in" not in script.provenance
        for step in script.steps:
            assert step.action is Action.WAIT or step.results.digests.keys() & {digests.SAID, digests.PLAIN}
        assert script.steps[-1].results.digests.keys() >= {digests.STORED, digests.RECORDS}


def test_the_world_is_the_one_that_we_make(empire, tmp_path):
    recipe = ["--answers", WORLDS / f"{WORLD}.answers", "--seed", 11, "--clock", CLOCK, "--clear-passwords"]
    assert empire("new", tmp_path / "game", *recipe).status == 0
    assert empire("convert", tmp_path / "game", tmp_path / "world", "--to", "amiga-2.0").status == 0
    assert read_folder(tmp_path / "world") == read_folder(WORLDS / WORLD)
