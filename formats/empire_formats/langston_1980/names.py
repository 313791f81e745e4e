"""The files of a data folder, and the size of the world that they hold."""

import re

from empire_formats.errors import EmpireError
from empire_formats.langston_1980.records import SectorRecord

EDITION = "langston-1980"

NATIONS = "empnat"
SECTORS = "empsect"
SHIPS = "empship"
LOANS = "emploan"
TREATIES = "emptreat"
NEWS = "empnews"
POWER = "emppow"
GREETING = "empup"
DOWN = "empdown"  # while it exists, only the deity may play
REQUIRED = (NATIONS, SECTORS, SHIPS, LOANS, TREATIES, NEWS, POWER)

# His programs have the size compiled in. This file is ours, and only a world that is not 32 high needs it.
SIZE = "empsize"
USUAL_SIZE = USUAL_WIDTH, USUAL_HEIGHT = 64, 32
LARGEST_SIDE = 128


def mailbox(country: int) -> str:
    return f"emptel{country:02}"


def world_size(sector_bytes: int, size_file: bytes) -> tuple[int, int]:
    """The width and height, given the length of the sector file and what the size file holds, if anything."""
    if not size_file:
        return sector_bytes // SectorRecord.codec.size // USUAL_HEIGHT or USUAL_WIDTH, USUAL_HEIGHT
    if not (found := re.fullmatch(rb"\s*([1-9][0-9]{0,2})x([1-9][0-9]{0,2})\s*", size_file)):
        raise EmpireError(f"{SIZE} should hold a width and a height, such as 64x64")
    return int(found[1]), int(found[2])


def size_files(size: tuple[int, int], sector_bytes: int) -> dict[str, bytes]:
    """The size file, if a world of that size needs one."""
    return {} if world_size(sector_bytes, b"") == size else {SIZE: b"%dx%d\n" % size}
