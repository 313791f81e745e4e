"""The named messages. `catalogue/SUBJECT.toml` has a table NAME for the message `SUBJECT.NAME`.

Its `ours` is a template for `str.format`. Its `original`, where 2.0 has the message, is the same with each of
the original's pieces of text replaced by a fingerprint, `{#LENGTH:HASH}`. `tools/seal_text.py` makes those.
"""

import re
import tomllib
from functools import cache
from hashlib import blake2s
from pkgutil import get_data

FINGERPRINT = re.compile(r"\{#(\d+):[0-9a-f]{12}\}")


def fingerprint(piece: str) -> str:
    digest = blake2s(piece.encode("latin-1", "replace"), digest_size=6).hexdigest()
    return f"{{#{len(piece)}:{digest}}}"


def escaped(piece: str) -> str:
    return piece.replace("{", "{{").replace("}", "}}")


def subjects(folder: str = "") -> list[str]:
    """An edition with words of its own keeps them in a folder, such as "langston_1980/"."""
    from importlib.resources import files  # slow to import, and play needs no list

    entries = files(__package__).joinpath(f"catalogue/{folder}").iterdir()
    return sorted(folder + each.name.removesuffix(".toml") for each in entries if each.name.endswith(".toml"))


@cache
def messages_on(subject: str) -> dict[str, dict[str, str]]:
    source = (get_data(__package__, f"catalogue/{subject}.toml") or b"").decode()
    return {f"{subject}.{name}": templates for name, templates in tomllib.loads(source).items()}


def all_messages(folder: str = "") -> dict[str, dict[str, str]]:
    return {
        name: templates for subject in subjects(folder) for name, templates in messages_on(subject).items()
    }
