"""Saves in every form: what `empire convert` and `empire inspect` do, for Python programs.

Bad input raises `empire_formats.errors.EmpireError`. No call changes its source.
"""

from empire_bridge.saves.conversion import FORMATS, Conversion, convert
from empire_bridge.saves.inspection import Inspection, draw_map, inspect
from empire_bridge.saves.loading import Capture, Save, load

__all__ = ["FORMATS", "Capture", "Conversion", "Inspection", "Save", "convert", "draw_map", "inspect", "load"]
