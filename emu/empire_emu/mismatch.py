"""The first place where two runs of a script part, and how to show it."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path

from empire_emu import langston
from empire_emu.file_changes import Files
from empire_emu.recording import Step
from empire_formats.difference import describe_differences

_MOST_FIELDS = 30
_MOST_ROWS = 40
_CONTEXT_ROWS = 3
_WIDEST_COLUMN = 79

Row = tuple[bool, str | None, str | None]  # whether the two lines are equal, and each of them


@dataclass(frozen=True)
class Mismatch:
    step: Step
    findings: tuple[str, ...]
    expected: str | None = None
    actual: str | None = None

    def describe(self, path: Path, expected_from: str = "recording") -> str:
        lines = [line for finding in self.findings for line in finding.split("\n")]
        if self.expected is not None and self.actual is not None:
            lines += _side_by_side(self.expected, self.actual, expected_from)
        elif self.actual:
            lines += ["the port said:", *(f"  {line}" for line in _lines(self.actual)[:_MOST_ROWS])]
        heading = f"{path}:{self.step.line}: step {self.step.number}, {self.step.describe()}"
        return "\n".join([heading, *(f"  {line}".rstrip() for line in lines)])


def first_difference(one: str, other: str) -> int | None:
    return next((at for at, (a, b) in enumerate(zip_longest(one, other)) if a != b), None)


def text_finding(expected: str, actual: str) -> str:
    same = expected[: first_difference(expected, actual)]
    line, column = same.count("\n") + 1, len(same) - same.rfind("\n")
    old, new = (ascii(text[len(same)]) if len(text) > len(same) else "no more" for text in (expected, actual))
    return f"text: at offset {len(same)} (line {line}, column {column}), expected {old}, got {new}"


def file_findings(expected: Files, actual: Files) -> list[str]:
    if expected == actual:
        return []
    describe = langston.describe_differences if langston.is_its_folder(expected) else describe_differences
    findings = [str(difference) for difference in describe(expected, actual)]
    if len(findings) > _MOST_FIELDS:
        findings[_MOST_FIELDS:] = [f"... and {len(findings) - _MOST_FIELDS} more stored differences"]
    return findings


def visible(text: str) -> str:
    """Text with its control characters spelled out, so that it cannot act on a terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def aligned_rows(expected: str, actual: str) -> list[Row]:
    old, new = _lines(expected), _lines(actual)
    return [
        (kind == "equal", left, right)
        for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        for left, right in zip_longest(old[a:b], new[c:d])
    ]


def _lines(text: str) -> list[str]:
    return [visible(line) for line in text.replace("\r\n", "\n").split("\n")]


def _side_by_side(expected: str, actual: str, expected_from: str) -> list[str]:
    rows = aligned_rows(expected, actual)
    first = next((at for at, (equal, _, _) in enumerate(rows) if not equal), len(rows) - _MOST_ROWS)
    start = max(0, first - _CONTEXT_ROWS)
    shown: list[Row] = [(True, expected_from, "port"), *rows[start : start + _MOST_ROWS]]
    width = min(_WIDEST_COLUMN, max(len(left or "") for _, left, _ in shown))
    lines = []
    for equal, left, right in shown:
        mark = "|" if equal else ">" if left is None else "<" if right is None else "!"
        for one, other in zip_longest(_folded(left), _folded(right), fillvalue=""):
            lines.append(f"{one:{width}} {mark} {other}")
    lines.insert(1, "-" * width + "-+-" + "-" * width)
    if hidden := len(rows) - (len(shown) - 1):
        lines.append(f"({hidden} more lines)")
    return lines


def _folded(line: str | None) -> list[str]:
    line = line or " "
    return [line[at : at + _WIDEST_COLUMN] for at in range(0, len(line), _WIDEST_COLUMN)]
