"""The report of a comparison: JSON, or one HTML page that needs nothing else and names no path."""

import hashlib
import json
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2

import empire_formats
import empire_port
from empire_emu.compare import Comparison, Verdict
from empire_emu.digests import files_digest
from empire_emu.file_changes import Files
from empire_emu.mismatch import Mismatch, aligned_rows, first_difference, visible
from empire_emu.probes import ProbeAnswer
from empire_emu.recording import Recording, Results
from empire_formats.destination import replace_file

FORMAT = 1
WHERE_TO_SEND = (
    "Attach this file to an issue in the repository that your copy of the port came from, and say where the "
    "programs came from. The port's makers have not been able to run the binaries of 1990, so a report on "
    "those is wanted whatever it shows."
)


@dataclass
class Report:
    subject: str  # what the port was compared with, as a phrase
    provenance: dict[str, Any]
    not_checked: Sequence[str]
    worlds: dict[str, Files] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    answers: list[ProbeAnswer] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)

    @property
    def found_fault(self) -> bool:
        return any(
            each.verdict in (Verdict.DIFFERENT, Verdict.CRASHED, Verdict.FAILED) for each in self.comparisons
        )

    def totals(self) -> dict[str, int]:
        verdicts = Counter(each.verdict for each in self.comparisons)
        counts = ("steps", "line_bytes", "folders")
        return {verdict.value: verdicts[verdict] for verdict in Verdict} | {
            name: sum(getattr(each, name) for each in self.comparisons) for name in counts
        }

    def summary(self) -> str:
        totals = self.totals()
        verdicts = ", ".join(f"{totals[verdict]} {verdict}" for verdict in Verdict if totals[verdict])
        if totals[Verdict.SKIPPED] == len(self.comparisons):
            return f"Scripts: {verdicts}. Nothing was compared."
        return (
            f"Scripts: {verdicts}. Equal on both sides: {totals['steps']:,} steps, "
            f"{totals['line_bytes']:,} bytes on the line, {totals['folders']:,} states of the game's files."
        )

    def closing_words(self) -> str:
        omissions = (f"Not checked: {each}." for each in self.not_checked)
        return "\n".join([*map(str, self.answers), *self.warnings, self.summary(), *omissions])

    def write(self, path: Path) -> None:
        document = self._document()
        if path.suffix.lower() == ".json":
            text = json.dumps(document, indent=2) + "\n"
        else:
            pages = jinja2.Environment(
                loader=jinja2.PackageLoader("empire_emu", "."),
                autoescape=True,
                finalize=lambda value: visible(str(value)),
                trim_blocks=True,
            )
            text = pages.get_template("report.html").render(document, report=self, rows=_rows)
        replace_file(path, text.encode())

    def _document(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "compared_with": self.subject,
            "answers": [each._asdict() for each in self.answers],
            "warnings": self.warnings,
            "provenance": self.provenance,
            "not_checked": list(self.not_checked),
            "where_to_send": WHERE_TO_SEND,
            "totals": self.totals(),
            "worlds": {name: files_digest(files) for name, files in sorted(self.worlds.items())},
            "scripts": [_script_json(each) for each in self.comparisons],
        }


def describe_port(note: str | None) -> dict[str, Any]:
    sources = hashlib.sha256()
    for package in (empire_formats, empire_port):
        for path in sorted(Path(package.__path__[0]).rglob("*")):
            if path.suffix in (".py", ".toml"):
                sources.update(path.read_bytes())
    facts = {
        "made_by": f"empire compare {version('amiga-empire')}",
        "commit": _commit() or "unknown: this copy is not a git checkout",
        "port_sha256": sources.hexdigest(),
        "date": f"{datetime.now(UTC):%Y-%m-%d}",
    }
    return facts | ({"note": note} if note else {})


def _commit() -> str | None:
    checkout = Path(empire_port.__path__[0]).parents[1]
    if not (checkout / ".git").exists():
        return None
    command = ["git", "describe", "--always", "--abbrev=40", "--exclude=*", "--dirty=, with changes"]
    try:
        return subprocess.run(
            command, cwd=checkout, capture_output=True, text=True, check=True
        ).stdout.strip()
    except (OSError, subprocess.SubprocessError):
        return None


def _inputs_digest(script: Recording) -> str:
    bare = script.with_results(
        [Results()] * len(script.steps), provenance=None, serial=False, own_wording=False
    )
    return files_digest({"script": bare.to_text().encode()})


def _script_json(comparison: Comparison) -> dict[str, Any]:
    mismatch, script = comparison.mismatch, comparison.recording
    return {
        "script": script.path.name
        if script.path.anchor or ".." in script.path.parts
        else script.path.as_posix(),
        "digest": _inputs_digest(script),
        "world": script.world,
        "verdict": comparison.verdict,
        "reason": comparison.reason or None,
        "first_attempt": None,  # part of format 1; no script needs a second attempt now
        "steps": comparison.steps,
        "line_bytes": comparison.line_bytes,
        "folders": comparison.folders,
        "unset_bytes": [asdict(each) for each in comparison.unset],
        "known": [each._asdict() for each in comparison.known.values()],
        "difference": mismatch and _mismatch_json(mismatch, comparison.lead_up),
    }


def _mismatch_json(mismatch: Mismatch, lead_up: str) -> dict[str, Any]:
    theirs, ours = mismatch.expected or "", mismatch.actual or ""
    return {
        "step": mismatch.step.number,
        "line": mismatch.step.line,
        "input": mismatch.step.describe(),
        "findings": mismatch.findings,
        "offset": first_difference(theirs, ours),
        "before": lead_up,
        "amiga": theirs,
        "port": ours,
    }


def _rows(difference: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    """The two transcripts side by side: each row's kind, the Amiga's line and the port's."""
    earlier, newline, prompt = difference["before"].rpartition("\r\n")
    if newline:
        yield from (("earlier", line or "", line or "") for _, line, _ in aligned_rows(earlier, earlier))
    for equal, theirs, ours in aligned_rows(prompt + difference["amiga"], prompt + difference["port"]):
        yield "equal" if equal else "changed", theirs or "", ours or ""
