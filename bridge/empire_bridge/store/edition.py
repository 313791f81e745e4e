"""The old names, until the live game uses the new ones."""

from empire_bridge.store.provenance import Provenance as Edition
from empire_bridge.store.provenance import read_wording

__all__ = ["Edition", "read_wording"]
