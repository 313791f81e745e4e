"""Every limit that a server puts on its visitors."""

from dataclasses import dataclass

from empire_bridge.store.plain_text import LONGEST_LINE

USUAL_CONNECTIONS_PER_ADDRESS = 20


@dataclass(frozen=True)
class Limits:
    line_length: int = LONGEST_LINE
    queued_output: int = 8 * 1024 * 1024  # bytes; a census of a whole 256 x 256 world fits
    connections: int = 1000
    # None is the usual number, but no limit on loopback, where a proxy or a tunnel brings everyone.
    connections_per_address: int | None = None
    calls_per_minute: int = 60  # from one address, other than loopback
    idle_seconds: float = 15 * 60
    login_seconds: float = 3 * 60
    seat_wait_seconds: float = 3 * 60  # after a person's line has dropped
    login_failures: int = 10
    login_failure_seconds: float = 10 * 60
