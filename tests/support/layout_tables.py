"""The rows that docs/formats.md must have under each heading, worked out from the layouts."""

from construct import Array, FormatField, Struct

from empire_formats import enums, records, records_2_2w, world
from empire_formats.dump import DEITY_LINE
from empire_formats.fields import Code, Text


def _type(declared):
    dimensions = ""
    while isinstance(declared, Array):
        dimensions, declared = f"{dimensions}[{declared.count}]", declared.subcon
    if isinstance(declared, Struct):
        name = declared.record_type.__name__
    elif isinstance(declared, Code):
        name = declared.enumeration.__name__
    elif isinstance(declared, Text):
        name = f"text({declared.size})"
    elif isinstance(declared, FormatField):
        name = f"{'s' if declared.fmtstr[1].islower() else 'u'}{declared.length * 8}"
    else:
        name = "flag"
    return name + dimensions


def _rows(layout, describe=_type):
    rows, offset = [], 0
    for member in layout.subcons:
        cells = (describe(member.subcon), f"`{member.name}`") if member.name else ("u8", "(padding)")
        rows.append((str(offset), *cells))
        offset += member.sizeof()
    return rows


def _changed_rows(name, earlier):
    kept = [row[1:] for row in _rows(earlier.codec.layout) if row[2] != "(padding)"]
    return [row for row in _rows(getattr(records_2_2w, name).codec.layout) if row[1:] not in kept]


def _codes(codes, letters="", start=0):
    rows = [(str(code.value), f"`{code.name.lower()}`") for code in codes]
    return ([(*row, f"`{letter}`") for row, letter in zip(rows, letters, strict=True)] if letters else rows)[
        start:
    ]


_RECORDS = [world.World, world.Weather, *(kind for kind in vars(records).values() if hasattr(kind, "codec"))]
_PLAIN_CODES = (enums.Status, enums.Relation, enums.Notify, enums.LoanState, enums.OfferState, enums.NewsType)

CODES = {
    "SectorType": _codes(enums.SectorType, enums.SECTOR_LETTERS),
    "ShipType": _codes(enums.ShipType, enums.SHIP_LETTERS),
    "Item": _codes(enums.Item, enums.ITEM_LETTERS),
    **{codes.__name__: _codes(codes) for codes in _PLAIN_CODES},
    "SectorType in 2.2w": _codes(records_2_2w.SectorType, records_2_2w.SECTOR_LETTERS, len(enums.SectorType)),
    "NewsType in 2.2w": _codes(records_2_2w.NewsType, start=enums.NewsType.DESTROYED + 1),
}
TABLES = {
    **{kind.__name__: _rows(kind.codec.layout) for kind in _RECORDS},
    "World in 2.2w": _changed_rows("World", world.World),
    "Country in 2.2w": _changed_rows("Country", records.Country),
    "Dump line": _rows(
        DEITY_LINE, lambda part: f"hex({part.digits})" if hasattr(part, "digits") else "letter"
    ),
    **CODES,
}
SIZES = {
    **{kind.__name__: kind.codec.size for kind in _RECORDS},
    "World in 2.2w": records_2_2w.World.codec.size,
    "Country in 2.2w": records_2_2w.Country.codec.size,
    "Dump line": DEITY_LINE.sizeof(),
}
