"""What a working sector makes, costs and earns. Last spell's production becomes goods before more is made."""

from empire_formats.langston_1980.enums import Designation
from empire_port.arithmetic import divide, s8, s16
from empire_port.editions.langston_1980.pdp11 import Real, product_over, to_int
from empire_port.editions.langston_1980.rules.shift import Spell
from empire_port.editions.langston_1980.tables import BARS, MOST, Product, kind_numbered

_FACTORIES = (Designation.DEFENSE_PLANT, Designation.SHELL_INDUSTRY, Designation.AIRFIELD)
_LABORATORIES = (Designation.TECHNICAL_CENTER, Designation.RESEARCH_LAB)
_OFFICES = (Designation.CAPITAL, Designation.RADAR, Designation.WEATHER_STATION, *_LABORATORIES)
_YARDS = (Designation.HARBOR, Designation.BRIDGE_HEAD)


def run(spell: Spell) -> None:
    designation, product = spell.designation, kind_numbered(spell.designation).product
    if designation in _OFFICES:
        spell.cost += spell.half_hours
    if designation == Designation.BANK:
        spell.cost -= BARS.total(spell.sector) * spell.half_hours >> 3 & 0x1FFF
    elif designation in _YARDS:
        _smelt(spell)
    elif product is None:
        return
    elif designation == Designation.MINE:
        _mine(spell, product)
    elif designation == Designation.GOLD_MINE:
        _mine_gold(spell, product)
    else:
        _manufacture(spell, product)
        _smelt(spell)


def _make(spell: Spell, product: Product) -> int:
    """Production costs a dollar a unit, when it is used."""
    sector = spell.sector
    made = divide(sector.production, product.cost)
    if product.goods:
        made = min(made, MOST - product.goods.stock(sector))
        product.goods.add(sector, made)
    sector.production = s8(sector.production - made * product.cost)
    spell.cost += made * product.cost
    return made


def _manufacture(spell: Spell, product: Product) -> None:
    if not (made := _make(spell, product)):
        return
    player, nation = spell.player, spell.nation
    if spell.designation in _FACTORIES:
        if spell.is_remarked:
            player.write(f"{product.name} built in {spell.x},{spell.y}\n")
        return
    if spell.is_remarked:
        player.write(f"{product.name} made in {spell.x}, {spell.y}\n")
    if spell.designation == Designation.TECHNICAL_CENTER:
        nation.technology = (Real(nation.technology) + made).single()
    else:
        nation.research = (Real(nation.research) + made).single()
    player.nations.store(spell.owner, nation)


def _smelt(spell: Spell, when_full: str = "Production bottleneck") -> None:
    """A ton of ore gives a unit of production."""
    sector = spell.sector
    tons = min(sector.ore, product_over(sector.efficiency, spell.work, 100))
    if sector.production + tons > MOST:
        if spell.is_remarked:
            spell.player.write(f"{when_full} in {spell.x},{spell.y}\n")
        tons = MOST - sector.production
    sector.ore = s8(sector.ore - tons)
    sector.production = s8(sector.production + tons)


def _mine_gold(spell: Spell, product: Product) -> None:
    sector = spell.sector
    _make(spell, product)
    _smelt(spell, "production overflow")
    if sector.contract:
        _sell(spell, product, sector.production)
        sector.production = 0
    tons = min(sector.gold, product_over(sector.gold, spell.work, 100))
    sector.ore = s8(sector.ore + tons)
    sector.gold = s8(sector.gold - (tons >> 1))
    if not sector.gold and spell.is_remarked:
        spell.player.write(f"Out of ore in {spell.x},{spell.y}\n")


def _mine(spell: Spell, product: Product) -> None:
    sector = spell.sector
    tons = to_int(Real(sector.minerals * sector.efficiency * spell.work) / 10_000)
    if s16(sector.ore + tons) > MOST:
        if spell.is_remarked:
            spell.player.say("update.mine_full", x=spell.x, y=spell.y)
        tons = MOST - sector.ore
    sector.ore = s8(sector.ore + tons)
    if sector.contract:
        _sell(spell, product, sector.ore)
        sector.ore = 0


def _sell(spell: Spell, product: Product, units: int) -> None:
    """Only mines are ever paid for a contract."""
    spell.earnings = Real(spell.sector.contract) / 100 * product.bid * units
