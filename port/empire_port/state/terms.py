"""What the game calls its sectors, ships and goods, and how it writes figures."""

from empire_formats.enums import SECTOR_LETTERS, SHIP_LETTERS, Item, SectorType, ShipType

AGRIBUSINESS = len(SectorType)  # only Langston's rules have it
ALL_SECTOR_LETTERS = SECTOR_LETTERS + "a"

_SECTOR_NAMES: dict[int, str] = {
    SectorType.SANCTUARY: "sanctuary",
    SectorType.WILDERNESS: "wilderness",
    SectorType.SEA: "sea",
    SectorType.MOUNTAIN: "mountain",
    SectorType.CAPITAL: "capital",
    SectorType.URBAN: "urban area",
    SectorType.DEFENSE_PLANT: "defense plant",
    SectorType.SHELL_INDUSTRY: "shell industry",
    SectorType.MINE: "mine",
    SectorType.GOLD_MINE: "gold mine",
    SectorType.HARBOR: "harbor",
    SectorType.WAREHOUSE: "warehouse",
    SectorType.TECHNICAL_CENTER: "technical center",
    SectorType.FORTRESS: "fortress",
    SectorType.RESEARCH_LAB: "research laboratory",
    SectorType.HIGHWAY: "highway",
    SectorType.AIRPORT: "airport",
    SectorType.RADAR: "radar station",
    SectorType.WEATHER_STATION: "weather station",
    SectorType.BRIDGE_HEAD: "bridge head",
    SectorType.BRIDGE_SPAN: "bridge span",
    SectorType.BANK: "bank",
    SectorType.EXCHANGE: "exchange",
    AGRIBUSINESS: "agribusiness",
}
_SHIP_NAMES: dict[int, str] = {
    ShipType.PT_BOAT: "PT boat",
    ShipType.SUBMARINE: "submarine",
    ShipType.BATTLESHIP: "battleship",
    ShipType.DESTROYER: "destroyer",
    ShipType.FREIGHTER: "freighter",
    ShipType.MINESWEEPER: "minesweeper",
    ShipType.TENDER: "tender",
    ShipType.CARRIER: "carrier",
}


def sector_name(sector_type: int) -> str:
    return _SECTOR_NAMES.get(sector_type, "?bad desig?")


def sector_letter(sector_type: int) -> str:
    return ALL_SECTOR_LETTERS[sector_type] if sector_type < len(ALL_SECTOR_LETTERS) else "?"


def ship_name(ship_type: int) -> str:
    return _SHIP_NAMES.get(ship_type, "?bad ship?")


def ship_letter(ship_type: int) -> str:
    return SHIP_LETTERS[ship_type] if ship_type < len(SHIP_LETTERS) else "?"


def item_name(item: int) -> str:
    return Item(item).name.lower()


def dimes(price: int) -> str:
    """A price in tenths of a dollar, as dollars and cents."""
    return f"{price // 10}.{price % 10}0"
