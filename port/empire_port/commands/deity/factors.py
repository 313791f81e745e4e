"""The world's factors in their groups, which anyone may see and the deity may change."""

from itertools import product

from empire_formats.enums import Item, ShipType
from empire_port.commands.deity.form import Form
from empire_port.dialogue import ask
from empire_port.state.choices import FormField
from empire_port.state.terms import item_name, ship_name

_TERRAINS = ("highway", "regular", "wilderness", "mountain")


def _alike(least: int, most: int, **labels: str) -> list[FormField]:
    return [FormField(name, label, least, most) for name, label in labels.items()]


def _scales(**labels: str) -> list[FormField]:
    return _alike(1, 1000, **labels)


def _rolls(**labels: str) -> list[FormField]:
    return [
        field
        for name, label in labels.items()
        for field in (
            FormField(f"{name}_base", f"{label} base", 0, 127),
            FormField(f"{name}_spread", f"{label} rand", 1, 128),
        )
    ]


_FIELDS = {
    "production": _alike(
        0,
        127,
        research_cost="research cost",
        technology_cost="technology cost",
        gun_cost="gun cost",
        shell_cost="shell cost",
        plane_cost="plane cost",
        bar_cost="bar cost",
    ),
    "mobilities": _alike(
        0,
        100,
        mountain_mobility="mountMob",
        wilderness_mobility="wildMob",
        ordinary_mobility="defMob",
        civilian_mobility="civMob",
        military_mobility="milMob",
        shell_mobility="shellMob",
        gun_mobility="gunMob",
        plane_mobility="planeMob",
        ore_mobility="oreMob",
        bar_mobility="barMob",
    ),
    "plague": [
        FormField("plague_divisor", "plagueKiller", 0, 2270),
        *_scales(plague_booster="plagueBooster"),
        *_rolls(
            plague_one="plague stage one", plague_two="plague stage two", plague_three="plague stage three"
        ),
    ],
    "costs": [
        FormField("efficiency_cost", "efficCost", 0, 1000),
        FormField("supplies_divisor", "milSuppliesCost", 0, 800),
        FormField("utility_rate", "utilityRate", 0, 100),
        FormField("interest_rate", "interestRate", 0, 200),
        FormField("bridge_cost", "bridge cost", 0, 32767),
        FormField("ship_cost_multiplier", "shipCostMult", 0, 100),
        FormField("refurbish_cost", "refurb cost", 0, 1000),
    ],
    "scales": _scales(
        research_scale="resScale",
        technology_scale="techScale",
        gun_production_scale="defenseScale",
        shell_scale="shellScale",
        airport_scale="airportScale",
        harbor_scale="harborScale",
        bridge_scale="bridgeScale",
        gold_scale="goldScale",
        iron_scale="ironScale",
        ship_work_scale="shipWorkScale",
    ),
    "updates": [
        FormField("seconds_per_etu", "secondsPerETU", 1, 86400),
        *_scales(
            efficiency_scale="efficScale",
            mobility_scale="mobilScale",
            urban_growth_divisor="urbanGrowthFactor",
        ),
        FormField("bridge_death_divisor", "bridgeDieFactor", 10, 4000),
        FormField("high_growth_divisor", "highGrowthFactor", 10, 2000),
        FormField("low_growth_divisor", "lowGrowthFactor", 10, 4000),
        FormField("btu_divisor", "BTUDivisor", 500, 65535),
        *_alike(480, 65535, research_decay="resDecreaser", technology_decay="techDecreaser"),
        *_rolls(hurricane_land="hurricane land", hurricane_sea="hurricane sea"),
    ],
    "fighting": [
        *_alike(
            1,
            10,
            assault_fortress_advantage="assFortAdv",
            assault_capital_advantage="assCapAdv",
            assault_bank_advantage="assBankAdv",
            attack_fortress_advantage="attFortAdv",
            attack_capital_advantage="attCapAdv",
            attack_bank_advantage="attBankAdv",
        ),
        FormField("assault_advantage", "assAdv", 0, 1000),
        FormField("from_fortress_advantage", "fortAdv", 0, 10),
        FormField("boarding_advantage", "boardAdv", 0, 10000),
    ],
    "sea": [
        FormField("torpedo_shells", "torpCost", 0, 10),
        FormField("torpedo_mobility", "torpMobCost", 0, 127),
        FormField("torpedo_range", "torpRange", 0, 25),
        *(FormField(f"torpedo_accuracy_{distance}", f"torpAcc{distance}", 0, 100) for distance in range(4)),
        *_rolls(torpedo="torpedo damage"),
        FormField("depth_charge_shells", "chargeCost", 0, 10),
        FormField("depth_charge_mobility", "chargeMobCost", 0, 127),
        *_rolls(depth_charge="depth charge damage", mine="mine damage"),
    ],
    "air": [
        FormField("fuel_tank_size", "fuelTankSize", 0, 500),
        FormField("fuel_richness", "fuelRichness", 0, 400),
        FormField("flak_factor", "flakFactor", 1, 100),
        *_scales(landing_scale="landScale"),
        *_rolls(bomb="bomb damage", crash="crashing plane damage"),
    ],
    "miscellaneous": [
        *_scales(contract_scale="contractScale"),
        FormField("death_factor", "deathFactor", 0, 500),
        FormField("gun_max", "gunMax", 1, 20),
        *_scales(range_divisor="rangeDivisor", gun_damage_scale="gunScale"),
        FormField("lookout_divisor", "lookShipFact", 10, 65535),
        *_scales(
            collect_scale="collectScale",
            radar_factor="radarFactor",
            spy_factor="spyFactor",
            ship_technology_decay="shipTechDecreaser",
        ),
    ],
}
_NAVAL_FIELDS = {
    "cost": FormField("ship_cost", "cost", 0, 128),
    "size": FormField("ship_size", "size", 0, 1000),
    "lrange": FormField("ship_lookout_range", "lookout range", 0, 1000),
    "shrange": FormField("ship_gun_range", "shelling range", 0, 1000),
    "speed": FormField("ship_speed", "mobility cost", 0, 10000),
    "damage": FormField("ship_damage", "relative damage", 0, 10),
}

SINGLE_FACTORS = [field for fields in _FIELDS.values() for field in fields]
GROUPS = (*_FIELDS, "naval", "flags")
# `info` knows these words too, if only to refuse them, so they make its abbreviations ambiguous.
SUBJECTS = ("country", "sector", "ship", "world", "weather", "file", *GROUPS)


async def go_through(form: Form, group: str) -> None:
    world = form.player.world
    if group == "naval":
        await _naval(form)
        return
    if group == "flags":
        world.anyone_forces_power = await form.flag("nonDeityPower", world.anyone_forces_power)
        world.sort_countries = await form.flag("sortCountries", world.sort_countries)
    else:
        await form.fill(world, _FIELDS[group])
    if group == "mobilities":
        await _attack_mobilities(form)
    store_own_world(form)


def store_own_world(form: Form) -> None:
    """The deity's whole copy is stored, with any counter that others have since moved on."""
    player = form.player
    if not form.read_only:
        stored = form.to_store(form.world_before, player.world, player.game.read_world())
        player.store_world(stored)
        if stored != player.world:
            player.game.roster.stale_world.add(player.client)


async def _attack_mobilities(form: Form) -> None:
    costs = form.player.world.attack_mobility
    for target, source in product(range(len(_TERRAINS)), repeat=2):
        label = form.player.text("deity.attack_cost", target=_TERRAINS[target], source=_TERRAINS[source])
        costs[target][source] = await form.number(label, costs[target][source], 0, 65535)


async def _naval(form: Form) -> None:
    world, prompt = form.player.world, form.player.text("deity.naval_what")
    if form.read_only:
        prompt = prompt.replace("Edit", "Info")
    table = await ask.choice(form.player, prompt, (*_NAVAL_FIELDS, "capacity"))
    if table == "capacity":
        for item in Item:
            await _for_each_ship(form, world.ship_capacity[item], f"{item_name(item)} capacity", 0, 127)
    else:
        name, label, least, most = _NAVAL_FIELDS[table]
        await _for_each_ship(form, getattr(world, name), label, least, most)


async def _for_each_ship(form: Form, values: list[int], label: str, least: int, most: int) -> None:
    for kind in ShipType:
        values[kind] = await form.number(f"{label} of {ship_name(kind)}", values[kind], least, most)
    store_own_world(form)
