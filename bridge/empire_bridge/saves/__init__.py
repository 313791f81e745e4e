"""Saves in every form: what `empire convert` and `empire inspect` do, for Python programs.

Bad input raises `empire_formats.errors.EmpireError`. No call changes its source.
"""

from empire_bridge.saves.conversion import FORMATS, Conversion, convert
from empire_bridge.saves.inspection import Inspection, draw_map, inspect
from empire_bridge.saves.loading import load
from empire_bridge.saves.save import Capture, LangstonSave, Save
from empire_formats.telegrams import StoredTelegram

__all__ = [
    "FORMATS",
    "Capture",
    "Conversion",
    "Inspection",
    "LangstonSave",
    "Save",
    "StoredTelegram",
    "convert",
    "draw_map",
    "inspect",
    "load",
]
