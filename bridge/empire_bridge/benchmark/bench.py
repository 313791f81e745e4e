"""What all the measurements of one run share."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from empire_bridge.benchmark.wolfpack import Wolfpack
from empire_bridge.store import Settings, create_game
from empire_port.editions import DEFAULT

_numbers = count()


@dataclass
class Bench:
    folder: Path  # for the run alone
    quick: bool
    wolfpack: Wolfpack | None

    def amount(self, in_full: int, when_quick: int) -> int:
        return when_quick if self.quick else in_full

    def new_path(self) -> Path:
        return self.folder / str(next(_numbers))

    def new_game(self, files: Mapping[str, bytes], rules: str = DEFAULT) -> Path:
        path = self.new_path()
        create_game(path, files, Settings(rules, clear_passwords=True))
        return path

    @property
    def environment(self) -> dict[str, str]:
        """For child processes, which keep their bytecode as an installed program does."""
        inherited = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        return {"PYTHONPYCACHEPREFIX": str(self.folder / "bytecode")} | inherited
