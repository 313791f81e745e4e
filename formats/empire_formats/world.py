"""The world's record in a 2.0 game: its size, counters, weather, and the factors that the deity may tune."""

from typing import Annotated

from construct import Array, Int16ub

from empire_formats.codec import Record, record
from empire_formats.enums import Item, ShipType
from empire_formats.fields import S16, U16, U32, Bool, Name

PerShipType = Annotated[list[int], Array(len(ShipType), Int16ub)]


@record
class Weather(Record):
    """One high and one low pressure centre. Positions and speeds are in quarter sectors."""

    last_update: U32
    high_row_speed: S16
    high_column_speed: S16
    low_row_speed: S16
    low_column_speed: S16
    high_row: U16
    high_column: U16
    low_row: U16
    low_column: U16
    seed: U16
    high_pressure: S16
    low_pressure: S16
    high_min: S16
    high_max: S16
    low_min: S16
    low_max: S16


@record
class World(Record):
    """A `_scale` is a percentage. A `_base` and its `_spread` give base + a random number below spread."""

    last_run: U32
    created: U32
    seconds_per_etu: U32
    rows: U16
    columns: U16
    max_countries: U16
    country_count: U16
    max_minutes: U16
    max_btus: U16
    password: Name
    weather: Weather
    # Counters
    next_loan: U16
    next_treaty: U16
    next_offer: U16
    next_ship: U16
    next_fleet: U16
    # Production units for one of each
    research_cost: U16
    technology_cost: U16
    gun_cost: U16
    shell_cost: U16
    plane_cost: U16
    bar_cost: U16
    # Mobility, by the terrain entered and by the load
    mountain_mobility: U16
    wilderness_mobility: U16
    ordinary_mobility: U16
    civilian_mobility: U16
    military_mobility: U16
    shell_mobility: U16
    gun_mobility: U16
    plane_mobility: U16
    ore_mobility: U16
    bar_mobility: U16
    # Plague
    plague_divisor: U16
    plague_booster: U16
    plague_one_base: U16
    plague_one_spread: U16
    plague_two_base: U16
    plague_two_spread: U16
    plague_three_base: U16
    plague_three_spread: U16
    # Money
    efficiency_cost: U16
    supplies_divisor: U16
    utility_rate: U16
    interest_rate: U16
    bridge_cost: U16
    ship_cost_multiplier: U16
    refurbish_cost: U16
    # Production
    research_scale: U16
    technology_scale: U16
    gun_production_scale: U16
    shell_scale: U16
    airport_scale: U16
    harbor_scale: U16
    bridge_scale: U16
    gold_scale: U16
    iron_scale: U16
    ship_work_scale: U16
    # The update
    efficiency_scale: U16
    mobility_scale: U16
    urban_growth_divisor: U16
    bridge_death_divisor: U16
    high_growth_divisor: U16
    low_growth_divisor: U16
    btu_divisor: U16
    research_decay: U16
    technology_decay: U16
    hurricane_land_base: U16
    hurricane_land_spread: U16
    hurricane_sea_base: U16
    hurricane_sea_spread: U16
    # Advantages in a fight
    assault_fortress_advantage: U16
    assault_capital_advantage: U16
    assault_bank_advantage: U16
    attack_fortress_advantage: U16
    attack_capital_advantage: U16
    attack_bank_advantage: U16
    assault_advantage: U16
    from_fortress_advantage: U16
    boarding_advantage: U16
    # War at sea
    torpedo_shells: U16
    torpedo_mobility: U16
    torpedo_range: U16
    torpedo_accuracy_0: U16
    torpedo_accuracy_1: U16
    torpedo_accuracy_2: U16
    torpedo_accuracy_3: U16
    torpedo_base: U16
    torpedo_spread: U16
    depth_charge_shells: U16
    depth_charge_mobility: U16
    depth_charge_base: U16
    depth_charge_spread: U16
    mine_base: U16
    mine_spread: U16
    # War in the air
    fuel_tank_size: U16
    fuel_richness: U16
    flak_factor: U16
    landing_scale: U16
    bomb_base: U16
    bomb_spread: U16
    crash_base: U16
    crash_spread: U16
    # The rest
    contract_scale: U16
    death_factor: U16
    gun_max: U16
    range_divisor: U16
    gun_damage_scale: U16
    lookout_divisor: U16
    collect_scale: U16
    radar_factor: U16
    spy_factor: U16
    ship_technology_decay: U16
    anyone_forces_power: Bool
    sort_countries: Bool
    attack_mobility: Annotated[list[list[int]], Array(4, Array(4, Int16ub))]  # [target][source]
    ship_cost: PerShipType
    ship_size: PerShipType
    ship_lookout_range: PerShipType
    ship_speed: PerShipType
    ship_gun_range: PerShipType
    ship_damage: PerShipType
    ship_capacity: Annotated[list[list[int]], Array(len(Item), Array(len(ShipType), Int16ub))]
