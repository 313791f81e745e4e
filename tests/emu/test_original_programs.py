"""The port against the original's programs in the emulator, for those who have them."""

import json
import os

import pytest

from support.scripts import SCRIPTS, WORLDS, read_lines

AMIGA = os.environ.get("EMPIRE_AMIGA")

pytestmark = [
    pytest.mark.skipif(not AMIGA, reason="EMPIRE_AMIGA does not name a copy of the original's programs"),
    pytest.mark.timeout(1800),
]


def compared(empire, tmp_path, scripts, worlds, *flags):
    report = tmp_path / "report.json"
    run = empire("compare", scripts, "--worlds", worlds, "--amiga", AMIGA, "--report", report, *flags)
    assert run.status == 0, run.out + run.err
    document = json.loads(report.read_text())
    assert "stand_in" not in document["provenance"]
    return document["totals"]


def test_our_scripts_give_the_digests_that_we_keep(empire, tmp_path):
    totals = compared(empire, tmp_path, SCRIPTS, WORLDS, "--record", tmp_path / "again", "--digests")
    assert totals["skipped"] == 0
    for path in SCRIPTS.glob("*.jsonl"):
        assert read_lines(tmp_path / "again" / path.name)[1:] == read_lines(path)[1:]


def test_every_shared_recording(empire, tmp_path, shared):
    assert compared(empire, tmp_path, shared / "recordings", shared / "worlds")["same"] == 173
