"""The report of a comparison: JSON, or one HTML page that needs nothing else."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from html import escape
from typing import Any

from empire_emu.compare import Comparison, Verdict
from empire_emu.mismatch import Mismatch, aligned_rows, first_difference, visible

FORMAT = 1

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; margin: 2rem auto; max-width: 90rem; padding: 0 1rem }
table { border-collapse: collapse; margin: .5rem 0 1.5rem }
th, td { border: 1px solid #8886; padding: .2rem .6rem; text-align: left; vertical-align: top }
code { overflow-wrap: anywhere }
.number { text-align: right }
.same { color: #18792f } .different, .failed { color: #c22; font-weight: bold }
.warning { border: 2px solid #c22; padding: .6rem; font-weight: bold }
.transcripts { width: 100%; table-layout: fixed }
.transcripts td { font: 13px/1.3 monospace; white-space: pre-wrap; overflow-wrap: anywhere; height: 1.3em;
                  border-width: 0 1px; padding: 0 .6rem }
.earlier { color: #777 } .changed { background: #f003 }
"""


@dataclass(frozen=True)
class Report:
    subject: str  # what the port was compared with, as a phrase
    provenance: dict[str, Any]
    not_checked: Sequence[str]
    comparisons: Sequence[Comparison]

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

    def to_json(self) -> str:
        document = {
            "format": FORMAT,
            "compared_with": self.subject,
            "provenance": self.provenance,
            "not_checked": list(self.not_checked),
            "totals": self.totals(),
            "scripts": [_script_json(each) for each in self.comparisons],
        }
        return json.dumps(document, indent=2) + "\n"

    def to_html(self) -> str:
        title = f"The Empire port, compared with {_text(self.subject)}"
        warning = '<p class="warning">This is no evidence about the original.</p>'
        parts = [
            '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width">',
            f"<title>{title}</title><style>{_STYLE}</style></head><body><h1>{title}</h1>",
            warning if self.provenance.get("stand_in") else "",
            f"<p>{_text(self.summary())}</p>",
            f"<h2>What was run</h2><table>{''.join(_fact_rows(self.provenance))}</table>",
            f"<h2>What was not checked</h2>{_list(self.not_checked)}",
            "<h2>Scripts</h2><table><tr><th>Script<th>Verdict<th>Equal steps<th>Bytes<th>Remarks</tr>",
            *(_script_row(number, each) for number, each in enumerate(self.comparisons)),
            "</table>",
            *(_section(n, each, each.mismatch) for n, each in enumerate(self.comparisons) if each.mismatch),
            "</body></html>\n",
        ]
        return "\n".join(parts)


def _script_json(comparison: Comparison) -> dict[str, Any]:
    mismatch = comparison.mismatch
    return {
        "script": str(comparison.recording.path),
        "world": comparison.recording.world,
        "verdict": comparison.verdict,
        "reason": comparison.reason or None,
        "first_attempt": comparison.first_attempt,
        "steps": comparison.steps,
        "line_bytes": comparison.line_bytes,
        "folders": comparison.folders,
        "unset_bytes": [asdict(each) for each in comparison.unset],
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


def _text(value: object) -> str:
    return escape(visible(str(value)))


def _list(items: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{_text(item)}</li>' for item in items)}</ul>"


def _fact_rows(facts: dict[str, Any]) -> Iterable[str]:
    for name, value in facts.items():
        label = name.replace("_sha256", ", SHA-256").replace("_", " ")
        if isinstance(value, dict):
            yield from _fact_rows({f"{key}_sha256": each for key, each in value.items()})
        else:
            yield f"<tr><th>{_text(label)}<td><code>{_text(value)}</code></tr>"


def _script_row(number: int, comparison: Comparison) -> str:
    name, verdict = _text(comparison.recording.path), comparison.verdict
    if comparison.mismatch:
        name = f'<a href="#script-{number}">{name}</a>'
    remarks = _text("; ".join(filter(None, (comparison.reason, comparison.first_attempt))))
    if comparison.unset:
        total = sum(each.count for each in comparison.unset)
        places = _list(f"{each.file}, {each.count:,}: {each.kind}" for each in comparison.unset)
        remarks += f"<details><summary>{total:,} bytes never set, and not counted</summary>{places}</details>"
    counts = f'<td class="number">{comparison.steps:,}<td class="number">{comparison.line_bytes:,}'
    return f'<tr><td>{name}<td class="{verdict}">{verdict}{counts}<td>{remarks}</tr>'


def _section(number: int, comparison: Comparison, mismatch: Mismatch) -> str:
    earlier, newline, prompt = comparison.lead_up.rpartition("\r\n")
    rows = [("earlier", *row[1:]) for row in aligned_rows(earlier, earlier) if newline]
    for equal, *pair in aligned_rows(prompt + (mismatch.expected or ""), prompt + (mismatch.actual or "")):
        rows.append(("equal" if equal else "changed", pair[0], pair[1]))
    step = mismatch.step
    return "\n".join(
        [
            f'<h2 id="script-{number}">{_text(comparison.recording.path)}</h2>',
            f"<p>Step {step.number} (line {step.line}): {_text(step.describe())}.",
            "What is “expected” is the Amiga's.</p>",
            _list(line for finding in mismatch.findings for line in finding.split("\n")),
            '<table class="transcripts"><tr><th>Amiga<th>Port</tr>',
            *(f'<tr class="{kind}"><td>{_text(a or "")}<td>{_text(b or "")}</tr>' for kind, a, b in rows),
            "</table>",
        ]
    )
