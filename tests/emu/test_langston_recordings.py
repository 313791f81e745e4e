"""The port against every recording of Langston's programs, in his own words."""

import shutil
import tarfile
from functools import cache
from pathlib import Path

import pytest

from empire_emu.langston import EDITION, read_world
from empire_emu.recording_reader import read_recording
from empire_emu.replay import RANDOM_STATES, TEXTS, WHOLE_FOLDERS, replay
from empire_port.editions import ruleset

REFERENCE = Path(__file__).resolve().parents[3] / "shared/langston"
GROUPS = sorted(path.name for path in REFERENCE.glob("recordings/*")) or ["absent"]

world_in = cache(read_world)


@pytest.mark.parametrize("group", GROUPS)
def test_every_byte_matches(shared, group):
    wording = ruleset(EDITION).wording(REFERENCE / "text.dat")
    assert wording.found == wording.total
    paths = sorted(REFERENCE.glob(f"recordings/{group}/*.jsonl"))
    assert paths
    for recording in map(read_recording, paths):
        result = replay(recording, world_in(REFERENCE / "worlds" / recording.world), wording)
        if result.mismatch:
            pytest.fail(result.mismatch.describe(recording.path), pytrace=False)
        assert result.compared[TEXTS] and result.compared[RANDOM_STATES] and result.compared[WHOLE_FOLDERS]


def test_the_shipped_ones_take_his_words_from_an_archive(shared, empire, tmp_path):
    (tmp_path / "EMP").mkdir()
    shutil.copy(REFERENCE / "text.dat", tmp_path / "EMP/emp1")
    with tarfile.open(tmp_path / "tape.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "EMP", "EMP")
    his = empire("replay", f"{EDITION}/war", "--original", tmp_path / "tape.tar.gz")
    assert his.status == 0 and "Not compared" not in his.out and "folders byte for byte" in his.out
    ours = empire("replay", f"{EDITION}/war")
    assert ours.status == 0 and "Not compared" in ours.out and "His C library is lost" in ours.out
