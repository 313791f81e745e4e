"""The rules of an edition of the Amiga family, as a value."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from empire_formats.enums import SECTOR_LETTERS, Item, ShipType
from empire_formats.records import REALM_MAX, PowerEntry, Sector, Ship
from empire_port.state.command import Command
from empire_port.state.fixes import Fix

if TYPE_CHECKING:
    from empire_port.state.choices import Conditions, FormField, Ships
    from empire_port.state.forces import Party, Purse, Squadron
    from empire_port.state.places import Position
    from empire_port.state.player import Player
    from empire_port.state.post import Waiting


class ConditionReader(Protocol):
    def __call__(self, player: Player, *, for_ships: bool) -> Conditions: ...


class Battle(Protocol):
    def __call__(
        self, player: Player, target: Position, parties: Sequence[Party], *, from_sea: bool
    ) -> None: ...


class Melee(Protocol):
    def __call__(
        self, player: Player, parties: Sequence[Party], garrison: Party, purse: Purse, *, from_sea: bool
    ) -> None: ...


@dataclass(frozen=True, eq=False, repr=False)
class Ruleset:
    """After its settings comes all that an edition may replace. None keeps the `@replaceable` function."""

    name: str
    commands: Mapping[str, Command]
    banner: str = "login.banner"
    columns_first: bool = False
    interrupt_cancels: bool = False  # ^C ends a command that is asking, and is not kept for a later poll
    realms: int = REALM_MAX
    fixes: frozenset[Fix] = frozenset()
    sector_letters: str = SECTOR_LETTERS

    # The prompt and the syntax
    obey: Callable[[Player, str], Awaitable[bool]] | None = None
    command_prompt: Callable[[Player], str] | None = None
    prove_ownership: Callable[[Player], Awaitable[bool]] | None = None
    announce_telegrams: Callable[[Player, Waiting], None] | None = None
    ask_item: Callable[[Player, str], Awaitable[Item]] | None = None
    read_conditions: ConditionReader | None = None
    read_ships: Callable[[Player], Ships] | None = None

    # Reports
    plague_line: Callable[[Player], str] | None = None
    plague_values: Callable[[Player, Sector], str] | None = None
    sector_fields: Callable[[Player], Sequence[FormField]] | None = None
    show_realm: Callable[[Player, int], None] | None = None
    show_power_table: Callable[[Player, list[tuple[PowerEntry, str]]], None] | None = None
    describe_delivery: Callable[[Player, int, int, Sector, Item], str] | None = None
    look_overland: Callable[[Player, Position], None] | None = None

    # The economy
    update_sector: Callable[[Player, int, int], Sector] | None = None
    update_ship: Callable[[Player, int], Ship] | None = None
    pressure_at: Callable[[Player, int, int], int] | None = None
    country_technology_factor: Callable[[Player, int], int] | None = None
    building_price: Callable[[Player, ShipType], tuple[int, int]] | None = None
    new_ship: Callable[[Player, ShipType, int, int], Ship] | None = None
    can_be_tended: Callable[[Player, ShipType], bool] | None = None
    can_seize: Callable[[Player, int, Position], bool] | None = None

    # Travel
    may_take_from: Callable[[Player, Position], Awaitable[bool]] | None = None
    may_unload: Callable[[Player, Sector, Item, Position], bool] | None = None
    cost_in_weather: Callable[[Player, int, int], int] | None = None
    sailing_cost: Callable[[Player, Ship], int] | None = None
    cost_paid: Callable[[Player, int, Position], int] | None = None
    view_orders: Callable[[Player], tuple[str, ...]] | None = None
    stay_at_anchor: Callable[[Player, list[Ship]], None] | None = None
    after_hurricane: Callable[[Player, Ship, int, Position], int] | None = None
    fuel_up: Callable[[Player, int, int], tuple[int, int]] | None = None
    mobility_from_fuel: Callable[[Player, int, int, int], int] | None = None
    flight_cost: Callable[[Player, int, int], int] | None = None
    can_circle: Callable[[Player, Squadron], bool] | None = None
    landing_chance: Callable[[Player, Sector], int] | None = None

    # War
    fight_for: Battle | None = None
    fight_on_land: Melee | None = None
    send_boarders: Callable[[Player, int, int, int, Ship], None] | None = None
    is_hostile: Callable[[Player, int], bool] | None = None
    face_flak: Callable[[Player, Position, int], int] | None = None
    torpedo_damage: Callable[[Player, ShipType], int] | None = None
    salvo_damage: Callable[[Player, Sector | Ship, int, Sector | Ship], int] | None = None
    joins_in: Callable[[Player, Ship, Ship], bool] | None = None
    before_firing: Callable[[Player, Sector | Ship], Awaitable[None]] | None = None
    after_firing: Callable[[Player, Sector | Ship], None] | None = None
