"""Run scripts or recordings on the port, and compare the results where the file has them."""

import argparse
from collections import Counter
from pathlib import Path

from empire_bridge.cli.wording import add_original_flag, chosen_copy, load_wordings
from empire_emu import replay as replaying
from empire_emu.collection import prepare_record_folder, read_scripts, read_worlds
from empire_emu.file_changes import Files
from empire_emu.mismatch import visible
from empire_emu.recording import Action, Recording
from empire_emu.replay import Replay, as_results, replay
from empire_emu.shipped import read_shipped
from empire_formats.destination import replace_file
from empire_formats.errors import EmpireError
from empire_port.editions import ruleset


def add_script_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "scripts",
        nargs="*",
        type=Path,
        metavar="SCRIPT",
        help="a script or recording, or a folder of them; without --worlds, some of those that ship with "
        "the program, such as amiga-2.0/war (default: all of those)",
    )
    parser.add_argument("--worlds", type=Path, metavar="DIR", help="the game folders that scripts start from")


def chosen_scripts(args: argparse.Namespace) -> tuple[list[Recording], dict[str, Files]]:
    if args.worlds is None:
        return read_shipped(args.scripts)
    if not args.scripts:
        raise EmpireError("--worlds needs a SCRIPT. Those that ship with the program have their own worlds")
    recordings = read_scripts(args.scripts)
    return recordings, read_worlds(args.worlds, recordings)


def configure(parser: argparse.ArgumentParser) -> None:
    add_script_arguments(parser)
    add_original_flag(parser)
    parser.add_argument(
        "--record", type=Path, metavar="DIR", help="write each with the port's results to DIR"
    )
    parser.add_argument("--show", action="store_true", help="print what is typed, and what the port says")


def run(args: argparse.Namespace) -> int:
    recordings, worlds = chosen_scripts(args)
    originals = load_wordings(
        chosen_copy(args), [ruleset(name) for name in sorted({each.edition for each in recordings})]
    )
    if args.record:
        prepare_record_folder(args.record, recordings)
    compared, verdicts = Counter[str](), Counter[str]()
    for recording in recordings:
        world, original = worlds[recording.world], originals.get(recording.edition)
        result = replay(recording, world, original, keep=bool(args.record or args.show))
        if args.show:
            _show(result)
        verdicts[_announce(result)] += 1
        compared += result.compared
        if args.record:
            _record(result, world, args.record, own_wording=original is None)
    _summarise(verdicts, compared)
    if args.worlds is None:
        print(*dict.fromkeys(each.provenance["note"] for each in recordings if each.provenance), sep="\n")
    return 1 if verdicts["different"] else 0


def _announce(result: Replay) -> str:
    recording = result.recording
    if result.mismatch:
        print(f"DIFFERENT {result.mismatch.describe(recording.path)}\n", flush=True)
        return "different"
    if step := result.stopped_at:
        print(f"stopped   {recording.path} (step {step.number}: {visible(step.results.stopped or '')})")
        return "stopped"
    verdict = "same" if result.compared.total() else "ran"
    print(f"{verdict:9} {recording.path} ({len(recording.steps)} steps)", flush=True)
    return verdict


def _show(result: Replay) -> None:
    transcript = ""
    for step, outcome in zip(result.recording.steps, result.outcomes, strict=False):
        typed = step.text if step.action is Action.SEND else f"<{step.describe()}>"
        transcript += f"{typed}\n{outcome.text}"
    print("\n".join(map(visible, transcript.split("\n"))))


def _record(result: Replay, world: Files, folder: Path, *, own_wording: bool) -> None:
    recording = result.recording
    if len(result.outcomes) < len(recording.steps):
        print(f"{recording.path} is not recorded, since the port could not play it to the end")
        return
    results = as_results(recording.steps, result.outcomes, world)
    recorded = recording.with_results(results, own_wording=own_wording, provenance=None)
    replace_file(folder / recording.path.name, recorded.to_text().encode())


def _summarise(verdicts: Counter[str], compared: Counter[str]) -> None:
    unchecked = compared.pop(replaying.UNCHECKED_TEXTS, 0)
    labels = {"same": "same", "different": "different", "ran": "run with no results to compare"}
    labels["stopped"] = "the same until the original stopped"
    print("Scripts:", ", ".join(f"{verdicts[key]} {label}" for key, label in labels.items() if verdicts[key]))
    if compared:
        print("Compared:", ", ".join(f"{count:,} {what}" for what, count in sorted(compared.items())))
    if unchecked:
        print(f"Not compared: {unchecked:,} {replaying.UNCHECKED_TEXTS} (see --original)")
