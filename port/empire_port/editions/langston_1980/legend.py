"""What a map program needs to know of this edition."""

from empire_formats.langston_1980.enums import DESIGNATION_LETTERS, Designation
from empire_port.editions.langston_1980.rules.geography import step_length
from empire_port.editions.langston_1980.tables import GOODS, SHIP_CLASSES, kind_numbered
from empire_port.legend import Action, Legend, RouteStep, Terrain
from empire_port.sightings import STEPS

_KEYS = ("u", "/r", "r", "\\r", "d", "/l", "l", "\\l")
_NATURAL = (Designation.SEA, Designation.MOUNTAIN, Designation.SANCTUARY, Designation.BRIDGE_SPAN)
_ORDINARY_EFFORT = 180  # of entering an unbuilt sector of most kinds, in 500ths of a unit of mobility

_ACTIONS = (
    Action("Move", "move {goods} {place} {amount} {route}e"),
    Action("Designate", "designate {place} {designation}"),
    Action("Deliver", "deliver {goods} {place}"),
    Action("Build a ship", "build {place} {ship_kind}", letters="h"),
    Action("Build a span", "build {place}", letters="#"),
    Action("Contract", "contract {place}", letters="mg"),
    Action("Fire", "fire {target} {place}", letters="f"),
    Action("Fly", "fly {place}", letters="*"),
    Action("Radar", "radar {place}", letters=")"),
    Action("Enlist", "enlist {place}"),
    Action("Look out", "lookout {place}"),
    Action("Spy from here", "spy {place}"),
    Action("Census", "census {place}"),
    Action("Attack", "attack {place}", "foreign"),
    Action("Map here", "map {around}", "any"),
    Action("Navigate", "navigate {ship} {route}e", "ship"),
    Action("Load", "load {ship}", "ship"),
    Action("Unload", "unload {ship}", "ship"),
    Action("Look out", "lookout {ship}", "ship"),
    Action("Radar", "radar {ship}", "ship"),
    Action("Assault", "assault {target} {ship}", "ship", letters="pmdstbc", next_door=True),
    Action("Fire", "fire {target} {ship}", "ship", letters="pmdstbc"),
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
    [RouteStep(*step, key, step_length(*step)) for step, key in zip(STEPS, _KEYS, strict=True)],
    _ACTIONS,
)
