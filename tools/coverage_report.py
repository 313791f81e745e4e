"""After the tests: how many of the port's branches they took, and which messages none of them printed.

    EMPIRE_PRINTED=FOLDER python3 run.py test --cov=empire_port --cov-branch
    .venv/bin/python tools/coverage_report.py FOLDER

Exits with 1 if either falls short, or if an unprinted message has no reason in tests/unprinted.toml.
"""

import json
import sys
import tempfile
import tomllib
from pathlib import Path

from coverage import Coverage

from empire_port.text.catalogue import all_messages

LEAST_BRANCHES = 0.95
MOST_UNPRINTED = 0.02
REASONS = Path(__file__).parents[1] / "tests/unprinted.toml"


def branches_suffice() -> bool:
    coverage = Coverage()
    coverage.load()
    with tempfile.NamedTemporaryFile("r") as report:
        coverage.json_report(outfile=report.name)
        totals = json.load(report)["totals"]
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
    sys.exit(not all([branches_suffice(), messages_suffice(Path(sys.argv[1]))]))
