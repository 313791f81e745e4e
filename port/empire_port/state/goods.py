"""How much a sector holds. Its record counts in bundles, whose size goes by its designation."""

from operator import mul

from empire_formats.enums import Item, SectorType
from empire_formats.records import Sector

# The places in a sector's lists, as plain numbers: an `Item` is slow to look up and to index with.
CIVILIANS, MILITARY = range(Item.SHELLS)
SHELLS, GUNS, PLANES, ORE, BARS = range(Item.SHELLS, len(Item))

_BUNDLE_SIZES = {
    (SectorType.WAREHOUSE, Item.SHELLS): 10,
    (SectorType.WAREHOUSE, Item.GUNS): 10,
    (SectorType.WAREHOUSE, Item.ORE): 10,
    (SectorType.URBAN, Item.CIVILIANS): 10,
    (SectorType.BANK, Item.BARS): 4,
}
_BULK_STORES = {
    designation: [_BUNDLE_SIZES.get((designation, item), 1) for item in Item]
    for designation, _ in _BUNDLE_SIZES
}
LARGEST_STOCK = 255 * max(_BUNDLE_SIZES.values())


def bundle_size(sector_type: SectorType, item: Item) -> int:
    return _BUNDLE_SIZES.get((sector_type, item), 1)


def stock(sector: Sector, item: Item) -> int:
    return sector.bundles[item] * bundle_size(sector.type, item)


def quantities(sector: Sector) -> list[int]:
    """The stock of each item."""
    sizes = _BULK_STORES.get(sector.type)
    return list(map(mul, sector.bundles, sizes)) if sizes else sector.bundles
