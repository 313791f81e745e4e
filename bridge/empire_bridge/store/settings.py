"""What a game knows about itself, beyond the original's files."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

# A game that uses one of these has its key in `Settings.extras`.
TURNS, ROBOTS, HOUSE_RULES = "turns", "robots", "house_rules"


@dataclass(frozen=True)
class Settings:
    rules: str = "amiga-2.0"
    fixes: tuple[str, ...] = ()
    clear_passwords: bool = False
    salt: str = ""  # empty until the passwords have been turned into digests
    original: str | None = None  # the path of the user's copy, for its wording
    time_shift: int = 0  # seconds by which the game's clock is ahead of the host's
    extras: dict[str, Any] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"fixes": list(self.fixes)}

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> "Settings":
        return cls(**{**value, "fixes": tuple(value.get("fixes", ()))})
