"""The exploits and slips of 2.0 that a host can turn off. docs/quirks.md describes each."""

from collections.abc import Iterable
from enum import StrEnum

from empire_formats.errors import EmpireError


class Fix(StrEnum):
    SEAM_ASSAULT = "seam-assault"
    BTU_REFRESH = "btu-refresh"
    BTU_WRAP = "btu-wrap"
    CHECKPOINT_ROUTE = "checkpoint-route"
    FREE_SCOUT = "free-scout"
    CONNECT_TIME = "connect-time"
    DEBTOR_BUYS = "debtor-buys"
    DEBTOR_POWER = "debtor-power"
    LEND_LIMIT = "lend-limit"
    SHIP_PRICES = "ship-prices"
    LOST_TELEGRAM = "lost-telegram"
    STALE_EDITS = "stale-edits"


def fixes_named(names: Iterable[str]) -> frozenset[Fix]:
    names = set(names)
    if unknown := names - set(Fix):
        raise EmpireError(f"there is no fix called {min(unknown)!r}; choose from {', '.join(Fix)}")
    return frozenset(map(Fix, names))
