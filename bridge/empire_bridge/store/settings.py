"""What a game knows about itself, beyond the original's files."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from empire_bridge.store.host_time import zone_offset

# A game that uses one of these has its key in `Settings.extras`.
TURNS, ROBOTS, HOUSE_RULES, SOLO = "turns", "robots", "house_rules", "solo"


@dataclass(frozen=True)
class Settings:
    rules: str = "amiga-2.0"
    fixes: tuple[str, ...] = ()
    clear_passwords: bool = False
    salt: str = ""  # empty until the passwords have been turned into digests
    original: str | None = None  # the path of the user's copy, for its wording
    time_shift: int = 0  # seconds by which the game's clock is ahead of the host's
    utc_offset: int | None = None  # and by which that is taken to be ahead of UTC; None for its time zone's
    stops_at: int | None = None  # the game's clock goes no further
    extras: dict[str, Any] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"fixes": list(self.fixes)}

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> "Settings":
        return cls(**{**value, "fixes": tuple(value.get("fixes", ()))})

    @property
    def solo_country(self) -> int | None:
        """The country whose player a solo game's clock waits for."""
        match self.extras.get(SOLO):
            case {"version": 1, "country": int(number)}:
                return number
        return None

    def with_own_clock(self) -> "Settings":
        """The same time, which the host's zone and summer time will no longer move."""
        return replace(self, utc_offset=zone_offset()) if self.utc_offset is None else self

    def game_time(self, utc: int) -> int:
        time = utc + self.time_shift + (zone_offset() if self.utc_offset is None else self.utc_offset)
        return time if self.stops_at is None else min(time, self.stops_at)

    def with_clock_at(self, time: int, utc: int, stops_at: int | None) -> "Settings":
        return replace(self, utc_offset=time - utc - self.time_shift, stops_at=stops_at)
