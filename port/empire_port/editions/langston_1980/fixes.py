"""The slips that spoil a real game, which a host can mend. docs/langston.md describes each."""

from enum import StrEnum


class Mend(StrEnum):
    TRUE_CONSTANTS = "true-constants"
    CONTRACT_OWNER = "contract-owner"
    OWN_SUBMARINE = "own-submarine"
    CARRIER_FUEL = "carrier-fuel"
