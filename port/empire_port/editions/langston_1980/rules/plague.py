"""Plague: crowding, ore and technology bring it on, and research, efficiency and mobility hold it off."""

from empire_formats.langston_1980.enums import Infection, Verb
from empire_formats.langston_1980.records import NationRecord, SectorRecord
from empire_port.arithmetic import s8, s16
from empire_port.editions.langston_1980.pdp11 import Real, damaged_product, real, to_int
from empire_port.editions.langston_1980.rules import post
from empire_port.editions.langston_1980.rules.shift import Spell


def run(spell: Spell) -> None:
    sector, player = spell.sector, spell.player
    if sector.plague <= Infection.HEALTHY:
        if _catches(sector, spell.nation, player.random() % 100):
            sector.plague = Infection.EXPOSED
        return
    sector.plague_time = s8(sector.plague_time - spell.half_hours)
    match sector.plague:
        case Infection.DYING:
            _die(spell)
        case Infection.INFECTIOUS if spell.is_own:
            player.write(f"{spell.x},{spell.y} battling PLAGUE\n")
        case Infection.INCUBATING if sector.plague_time <= 0:
            if spell.is_own:
                player.write(f"Outbreak of PLAGUE in {spell.x},{spell.y}\n")
            post.report(player, sector.owner, Verb.PLAGUE_OUTBREAK)
        case Infection.EXPOSED:
            place = player.place_for(0, spell.x, spell.y)
            post.send(player, player.number, 0, f"{spell.nation.name} gets the plague in {place}")
            spell.nation = player.nations[spell.owner]
            sector.plague_time = 0
    if sector.plague_time <= 0:
        sector.plague -= 1
        sector.plague_time = 32 + (player.random() >> 2) % 32


def _catches(sector: SectorRecord, nation: NationRecord, roll: int) -> bool:
    """The chance, in per cent, is what the risk exceeds 1 by."""
    people = sector.civilians + sector.military
    hazard, care = (
        nation.technology + sector.ore + 100,
        nation.research + sector.efficiency + sector.mobility + 100,
    )
    if not care or people / 254 * hazard / care < roll + 0.99:
        return False  # by so far that the PDP-11's last bits, which are slow to find, can't matter
    _, risk = damaged_product(Real(people) / 254, Real(nation.technology) + sector.ore + 100)
    return risk / (Real(nation.research) + sector.efficiency + sector.mobility + 100) - 1 > roll


def _die(spell: Spell) -> None:
    sector, player = spell.sector, spell.player
    span = s16(sector.plague_time + spell.half_hours) + 1
    share = min(Real(spell.half_hours) / span, real(0.9)) if span else real(0.9)
    if spell.is_own:
        dead = to_int((sector.civilians + sector.military) * share)
        player.say("update.deaths", dead=dead, x=spell.x, y=spell.y)
    post.report(player, sector.owner, Verb.PLAGUE_DEATHS)
    sector.civilians = s8(sector.civilians - to_int(sector.civilians * share))
    sector.military = s8(sector.military - to_int(sector.military * share))
