"""Turns what an Amiga did into a recording, in full or as digests."""

from dataclasses import replace
from typing import Any

from empire_emu import digests
from empire_emu.amiga_run import AmigaRun
from empire_emu.file_changes import Files
from empire_emu.recording import Recording, Results
from empire_emu.replay import as_results, replay


def as_recording(
    script: Recording, world: Files, run: AmigaRun, provenance: dict[str, Any], *, as_digests: bool = False
) -> Recording:
    """The steps that the Amiga finished, with its results, and then any in which it crashed or hung."""
    outcomes = [exchange.outcome for exchange in run.exchanges]
    unfinished = script.steps[len(outcomes) :][:1]
    script = replace(
        script, steps=script.steps[: len(outcomes)], serial=True, own_wording=False, provenance=provenance
    )
    recording = script.with_results(as_results(script.steps, outcomes, world))
    recording = digested(recording, world) if as_digests else recording
    if run.breakdown:
        last = (replace(step, results=Results(stopped=run.breakdown.reason)) for step in unfinished)
        recording = replace(recording, steps=(*recording.steps, *last))
    return recording


def digested(recording: Recording, world: Files) -> Recording:
    """The recording with digests in place of its texts and files.

    Every digest is of the recorded bytes. The port only shows which texts need the original's wording.
    """
    bare = recording.with_results([Results()] * len(recording.steps))
    in_our_words = dict(enumerate(each.text for each in replay(bare, world, None, keep=True).outcomes))
    results, files = [], world
    for at, step in enumerate(recording.steps):
        recorded, hashes = step.results, {}
        if recorded.out is not None and recorded.rng is not None:
            text = recorded.out.get(step.client, "")
            hashes[digests.PLAIN if text == in_our_words.get(at) else digests.SAID] = digests.text_digest(
                text
            )
        if recorded.files is not None:
            files = recorded.files.applied_to(files)
            hashes[digests.STORED] = digests.files_digest(files)
            hashes[digests.RECORDS] = digests.files_digest(digests.without_wording(files))
        results.append(replace(recorded, out=None, files=None, folder_hash=None, digests=hashes))
    return recording.with_results(results)
