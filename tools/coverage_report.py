"""After the tests: how much of the port they and the shipped scripts ran, and which messages none printed.

    EMPIRE_PRINTED=FOLDER python3 run.py test --cov=empire_port --cov-branch
    .venv/bin/python tools/coverage_report.py FOLDER

Exits with 1 if any falls short, or if an unprinted message has no reason in tests/unprinted.toml.
"""

import json
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from coverage import Coverage

from empire_port.text.catalogue import all_messages

LEAST_BRANCHES = 0.95
LEAST_SHIPPED_LINES = 0.95
GAME = [f"*/empire_port/{folder}/*" for folder in ("commands", "rules", "dialogue")]
MOST_UNPRINTED = 0.02
REASONS = Path(__file__).parents[1] / "tests/unprinted.toml"


def measured(**choice: Any) -> Any:
    coverage = Coverage()
    coverage.load()
    with tempfile.NamedTemporaryFile("r") as report:
        coverage.json_report(outfile=report.name, **choice)
        return json.load(report)


def shipped_scripts_suffice() -> bool:
    """Only lines inside functions count, since the rest run on import. See tests/emu/test_shipped.py."""
    files = measured(include=GAME, contexts=["^shipped$"])["files"].values()
    bodies = [body["summary"] for file in files for name, body in file["functions"].items() if name]
    run, lines = (sum(int(body[key]) for body in bodies) for key in ("covered_lines", "num_statements"))
    print(f"Lines of 2.0's commands, rules and dialogue that the shipped scripts run: {run} of {lines}")
    return run >= LEAST_SHIPPED_LINES * lines


def branches_suffice() -> bool:
    totals = measured()["totals"]
    taken, branches = int(totals["covered_branches"]), int(totals["num_branches"])
    print(f"Branches of the port taken: {taken} of {branches} ({taken / branches:.1%})")
    return taken >= LEAST_BRANCHES * branches


def messages_suffice(folder: Path) -> bool:
    messages = all_messages().keys()
    unprinted = messages - {name for listing in folder.iterdir() for name in listing.read_text().split()}
    reasons = tomllib.loads(REASONS.read_text("utf-8"))
    print(f"Messages that no test prints: {len(unprinted)} of {len(messages)}")
    for name in sorted(unprinted):
        print(f"  {name}: {reasons.get(name, 'NO REASON GIVEN')}")
    return len(unprinted) <= MOST_UNPRINTED * len(messages) and unprinted <= reasons.keys()


if __name__ == "__main__":
    sys.exit(not all([branches_suffice(), shipped_scripts_suffice(), messages_suffice(Path(sys.argv[1]))]))
