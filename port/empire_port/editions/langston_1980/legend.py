"""What a map program needs to know of this edition."""

from empire_formats.langston_1980.enums import DESIGNATION_LETTERS, Designation
from empire_port.editions.langston_1980.rules.geography import step_length
from empire_port.editions.langston_1980.tables import GOODS, SHIP_CLASSES, kind_numbered
from empire_port.legend import Legend, MapAction, RouteStep, Terrain
from empire_port.sightings import STEP_KEYS

_NATURAL = (Designation.SEA, Designation.MOUNTAIN, Designation.SANCTUARY, Designation.BRIDGE_SPAN)
_ORDINARY_EFFORT = 180  # of entering an unbuilt sector of most kinds, in 500ths of a unit of mobility

_ACTIONS = (
    MapAction("Move", "move {goods} {place} {amount} {route}e"),
    MapAction("Designate", "designate {place} {designation}"),
    MapAction("Deliver", "deliver {goods} {place}"),
    MapAction("Build a ship", "build {place} {ship_kind}", letters="h"),
    MapAction("Build a span", "build {place}", letters="#"),
    MapAction("Contract", "contract {place}", letters="mg"),
    MapAction("Fire", "fire {target} {place}", letters="f"),
    MapAction("Fly", "fly {place}", letters="*"),
    MapAction("Radar", "radar {place}", letters=")"),
    MapAction("Enlist", "enlist {place}"),
    MapAction("Look out", "lookout {place}"),
    MapAction("Spy from here", "spy {place}"),
    MapAction("Census", "census {place}"),
    MapAction("Attack", "attack {place}", "foreign"),
    MapAction("Map here", "map {around}", "any"),
    MapAction("Navigate", "navigate {ship} {route}e", "ship"),
    MapAction("Load", "load {ship}", "ship"),
    MapAction("Unload", "unload {ship}", "ship"),
    MapAction("Look out", "lookout {ship}", "ship"),
    MapAction("Radar", "radar {ship}", "ship"),
    MapAction("Assault", "assault {target} {ship}", "ship", letters="pmdstbc", next_door=True),
    MapAction("Fire", "fire {target} {ship}", "ship", letters="pmdstbc"),
)


def _terrain(designation: Designation) -> Terrain:
    kind = kind_numbered(designation)
    is_passable = kind.terrain and designation != Designation.SANCTUARY
    return Terrain(
        kind.name,
        (kind.terrain * 80 + 20) / _ORDINARY_EFFORT if is_passable else None,
        paved=designation in (Designation.HIGHWAY, Designation.BRIDGE_SPAN),
        open_water=designation in (Designation.SEA, Designation.BRIDGE_SPAN),
        harbor=designation == Designation.HARBOR,
        designable=designation not in _NATURAL,
        loads={
            goods.letter: goods.weight / goods.bundles[kind.packing] * _ORDINARY_EFFORT / 500
            for goods in GOODS
        },
    )


LEGEND = Legend(
    {DESIGNATION_LETTERS[designation]: _terrain(designation) for designation in Designation},
    {each.name[0]: each.name for each in SHIP_CLASSES},
    {goods.letter: goods.field for goods in GOODS},
    [RouteStep(*step, key, step_length(*step)) for step, key in STEP_KEYS.items()],
    _ACTIONS,
)
