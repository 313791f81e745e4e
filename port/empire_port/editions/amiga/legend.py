"""The legend of a ruleset that plays on 2.0's records."""

from empire_formats.enums import ITEM_LETTERS, SHIP_LETTERS, Item, SectorType
from empire_formats.records import Sector
from empire_formats.world import World
from empire_port.commands.route import Heading
from empire_port.editions.interface import Edition
from empire_port.legend import Legend, MapAction, RouteStep, Terrain
from empire_port.rules.transport import load_cost, terrain_cost
from empire_port.sightings import GOODS, STEP_KEYS
from empire_port.state.terms import sector_name, ship_name

_NATURAL = (SectorType.SEA, SectorType.MOUNTAIN, SectorType.SANCTUARY, SectorType.BRIDGE_SPAN)
_SAMPLE = 200  # a load that is whole bundles of anything

# A ruleset offers those whose commands it has.
ACTIONS = (
    MapAction("Move", "move {goods} {place} {amount} {route}e"),
    MapAction("Designate", "designate {place} {designation}"),
    MapAction("Deliver", "deliver {goods} {place} {target}", next_door=True),
    MapAction("Build a ship", "build {place} {ship_kind}", letters="h"),
    MapAction("Contract", "contract {place}", letters="mgdi*h#tr"),
    MapAction("Fire", "fire {target} {place}", letters="f"),
    MapAction("Fly", "fly {place}", letters="*"),
    MapAction("Radar", "radar {place}", letters=")"),
    MapAction("Enlist", "enlist {place}"),
    MapAction("Look out", "lookout {place}"),
    MapAction("Update", "update {place}"),
    MapAction("Attack", "attack {place}", "foreign"),
    MapAction("Spy", "spy {place}", "foreign"),
    MapAction("Census here", "census {around}", "any"),
    MapAction("Map here", "map {around}", "any"),
    MapAction("Navigate", "navigate {ship} {route}e", "ship"),
    MapAction("Load", "load {ship}", "ship"),
    MapAction("Unload", "unload {ship}", "ship"),
    MapAction("Look out", "lookout {ship}", "ship"),
    MapAction("Radar", "radar {ship}", "ship"),
    MapAction("Assault", "assault {target} {ship}", "ship", letters="psbdmtc", next_door=True),
    MapAction("Fire", "fire {target} {ship}", "ship", letters="pbdmtc"),
)


def legend(edition: Edition, world: World) -> Legend:
    return Legend(
        {letter: _terrain(world, kind) for kind, letter in enumerate(edition.sector_letters)},
        {letter: ship_name(kind) for kind, letter in enumerate(SHIP_LETTERS)},
        dict(zip(ITEM_LETTERS, GOODS, strict=True)),
        [RouteStep(*step, key, Heading(*step).cost(100) / 100) for step, key in STEP_KEYS.items()],
        [action for action in ACTIONS if action.command.split()[0] in edition.commands],
    )


def _terrain(world: World, kind: int) -> Terrain:
    unimproved = Sector.codec.decode(bytes(Sector.codec.size))
    unimproved.type = kind  # type: ignore[assignment]  # Langston's agribusiness is past the enum's end
    return Terrain(
        sector_name(kind),
        None if kind == SectorType.SEA else terrain_cost(world, unimproved, 1),
        paved=kind in (SectorType.HIGHWAY, SectorType.BRIDGE_SPAN),
        open_water=kind in (SectorType.SEA, SectorType.BRIDGE_SPAN),
        harbor=kind == SectorType.HARBOR,
        designable=kind not in _NATURAL,
        loads={
            ITEM_LETTERS[item]: load_cost(world, unimproved.type, item, _SAMPLE) / _SAMPLE for item in Item
        },
    )
