"""Turns what an Amiga did into a recording, in full or as digests."""

from dataclasses import replace
from typing import Any

from empire_emu import digests
from empire_emu.amiga_run import AmigaRun
from empire_emu.file_changes import Files
from empire_emu.port_run import Outcome
from empire_emu.recording import Recording, Results
from empire_emu.replay import as_results, replay


def as_recording(
    script: Recording, world: Files, run: AmigaRun, provenance: dict[str, Any], *, as_digests: bool = False
) -> Recording:
    """The steps that the Amiga finished, with its results."""
    outcomes = [exchange.outcome for exchange in run.exchanges]
    script = replace(
        script, steps=script.steps[: len(outcomes)], serial=True, own_wording=False, provenance=provenance
    )
    if not as_digests:
        return script.with_results(as_results(script.steps, outcomes, world))
    # Every digest is of the Amiga's bytes. The port only shows which texts need the original's wording.
    bare = script.with_results([Results()] * len(outcomes))
    in_our_words = dict(enumerate(each.text for each in replay(bare, world, None, keep=True).outcomes))
    return script.with_results([_digested(each, in_our_words.get(at)) for at, each in enumerate(outcomes)])


def _digested(outcome: Outcome, in_our_words: str | None) -> Results:
    hashes = {}
    if outcome.rng is not None:
        name = digests.PLAIN if outcome.text == in_our_words else digests.SAID
        hashes[name] = digests.text_digest(outcome.text)
    if outcome.files is not None:
        hashes[digests.STORED] = digests.files_digest(outcome.files)
        hashes[digests.RECORDS] = digests.files_digest(digests.without_wording(outcome.files))
    return Results(rng=outcome.rng, hidden=outcome.hidden, ended=outcome.ended, digests=hashes)
