"""Everything but the input that decides what a step does. A journal replays only with the same."""

import functools
import json
import os
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass

import empire_formats
import empire_port
from empire_bridge.store.errors import DamageFound
from empire_bridge.store.settings import Settings
from empire_formats.errors import EmpireError
from empire_port.editions import ruleset
from empire_port.engine import Engine
from empire_port.text import Wording


@functools.cache
def release() -> str:
    """A checksum of the rules, their texts and the record layouts, so that an edited copy counts as new."""
    checksum = 0
    for package in (empire_formats, empire_port):
        for folder, subfolders, file_names in os.walk(package.__path__[0]):
            subfolders[:] = sorted(name for name in subfolders if name != "__pycache__")
            for name in sorted(file_names):
                with open(os.path.join(folder, name), "rb", buffering=0) as file:
                    checksum = zlib.crc32(file.read(), checksum)
    return f"{checksum:08x}"


def read_wording(rules: str, original: str | None) -> Wording:
    return Wording() if original is None else ruleset(rules).wording(original)


@dataclass(frozen=True)
class Provenance:
    release: str
    rules: str
    fixes: tuple[str, ...]
    original: str | None  # the copy whose wording was in use, and how many messages it had
    messages_found: int

    @classmethod
    def current(cls, settings: Settings, original: str | None, wording: Wording) -> "Provenance":
        found = wording.found if original else 0
        return cls(release(), settings.rules, settings.fixes, original, found)

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Provenance":
        try:
            value = json.loads(text)
            return cls(**{**value, "fixes": tuple(value["fixes"])})
        except (TypeError, KeyError) as error:
            raise DamageFound("a snapshot's description cannot be read") from error

    def wording(self) -> Wording:
        """The same wording again, or an EmpireError if the copy that it came from is no longer there."""
        wording = read_wording(self.rules, self.original)
        if self.original and wording.found != self.messages_found:
            raise EmpireError(f"{self.original} no longer holds the messages that it did")
        return wording

    def engine(self, files: Mapping[str, bytes], wording: Wording) -> Engine:
        return Engine(files, rules=ruleset(self.rules, fixes=self.fixes), wording=wording)
