"""The port against every recording of the 2.0 source (run on a host; not the binaries of 1990)."""

from functools import cache
from pathlib import Path

import pytest

from empire_emu.recording_reader import read_recording
from empire_emu.replay import RANDOM_STATES, TEXTS, WHOLE_FOLDERS, replay
from empire_formats.folder import read_folder
from empire_formats.original_copy import read_original
from empire_port.text import Wording

RECORDINGS = Path(__file__).resolve().parents[3] / "shared" / "recordings"
# With no recordings, one case remains, to be skipped with the reason.
NAMES = sorted(path.relative_to(RECORDINGS).as_posix() for path in RECORDINGS.glob("*/*.jsonl")) or ["absent"]

read_world = cache(read_folder)


@pytest.fixture(scope="module")
def original(shared):
    return Wording.from_copy(read_original(shared / "original/text.dat"))


def replayed(shared, name, wording):
    recording = read_recording(RECORDINGS / name)
    result = replay(recording, read_world(shared / "worlds" / recording.world), wording)
    if result.mismatch:
        pytest.fail(result.mismatch.describe(recording.path), pytrace=False)
    return result.compared


@pytest.mark.parametrize("name", NAMES)
def test_in_the_original_wording_every_byte_matches(shared, original, name):
    compared = replayed(shared, name, original)
    assert compared[TEXTS] and compared[RANDOM_STATES] and compared[WHOLE_FOLDERS]
