"""Turn the original's wording, typed into the catalogue, into fingerprints.

Give a message a one-line `typed = "..."` with the original's words and our slots. Then run

    python tools/seal_text.py ORIGINAL port/empire_port/text/catalogue/SUBJECT.toml

where ORIGINAL is anything that `--original` takes. Each such line becomes `original = "..."`.
With --show in place of sealing, it prints what each sealed message says.
"""

import argparse
import json
import sys
import tomllib
from pathlib import Path
from string import Formatter

from empire_formats.errors import EmpireError
from empire_formats.original_copy import read_original
from empire_port.text import Wording
from empire_port.text.catalogue import escaped, fingerprint


def split_into_pieces(text: str, known: set[str]) -> list[str]:
    """The fewest of the original's strings that make up the text. Anything but a letter may stand alone."""
    best: dict[int, list[str]] = {0: []}
    for end in range(1, len(text) + 1):
        options = [
            [*pieces, piece]
            for start, pieces in best.items()
            if (piece := text[start:end]) in known or not _has_letters(piece)
        ]
        if options:
            best[end] = min(options, key=len)
    if len(text) not in best:
        raise EmpireError(f"the original has no string that begins {text[max(best) :]!r}")
    return best[len(text)]


def seal(typed: str, known: set[str]) -> str:
    sealed = ""
    literal = ""
    for text, slot, layout, _ in [*Formatter().parse(typed), ("", "", "", None)]:
        literal += text
        if slot is not None:
            for piece in split_into_pieces(literal, known):
                sealed += fingerprint(piece) if _has_letters(piece) else escaped(piece)
            literal = ""
        if slot:
            sealed += f"{{{slot}:{layout}}}" if layout else f"{{{slot}}}"
    return sealed


def seal_file(path: Path, known: set[str]) -> None:
    lines = path.read_text("utf-8").splitlines()
    for number, line in enumerate(lines):
        if line.startswith("typed = "):
            try:
                lines[number] = "original = " + json.dumps(seal(tomllib.loads(line)["typed"], known))
            except (EmpireError, ValueError) as error:
                raise EmpireError(f"{path}, line {number + 1}: {error}") from None
    path.write_text("\n".join(lines) + "\n", "utf-8")


def _has_letters(piece: str) -> bool:
    return any(character.isalpha() for character in piece)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("original", type=Path)
    parser.add_argument("catalogue", type=Path, nargs="+")
    parser.add_argument("--show", action="store_true")
    args = parser.parse_args()
    try:
        copy = read_original(args.original)
        for path in args.catalogue:
            if not args.show:
                seal_file(path, set(copy.strings))
                continue
            for name, template in Wording.from_copy(copy).original_templates.items():
                if name.startswith(f"{path.stem}."):
                    print(f"{name}: {template!r}")
    except (EmpireError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
