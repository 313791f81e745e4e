"""`attack`: over land, from up to four sides."""

from dataclasses import dataclass
from itertools import cycle

from empire_formats.langston_1980.enums import Clause, Designation, Rank, Verb
from empire_formats.langston_1980.records import SectorRecord
from empire_port.arithmetic import divide, s8
from empire_port.editions.langston_1980.dialogue import ask
from empire_port.editions.langston_1980.pdp11 import Real, product_over, to_int
from empire_port.editions.langston_1980.rules import post
from empire_port.editions.langston_1980.rules.damage import (
    armor,
    by_technology,
    damage,
    fort_guns,
    fort_power,
    shell_damage,
)
from empire_port.editions.langston_1980.rules.geography import distance, roughly, way_to_fort
from empire_port.editions.langston_1980.rules.permits import check_treaties
from empire_port.editions.langston_1980.rules.shift import Updating
from empire_port.editions.langston_1980.rules.update import borders, find_updated
from empire_port.editions.langston_1980.rules.weather import pressure
from empire_port.editions.langston_1980.state.player import Representative, Stopped
from empire_port.editions.langston_1980.state.typed import count
from empire_port.editions.langston_1980.tables import MOST, kind_of, letter_of

_SIDES = ((0, 1), (0, -1), (1, 0), (-1, 0))


@dataclass
class _Column:
    x: int
    y: int
    troops: int
    quality: Real  # what one soldier counts for
    strength: int


@dataclass
class _Battle:
    x: int
    y: int
    target: SectorRecord  # as it was before
    toughness: int  # what a hundred defenders count for
    defence: int
    columns: list[_Column]
    attack: int
    our_losses: Real
    their_losses: Real


async def attack(player: Representative) -> None:
    x, _, y, _ = await ask.box(player, player.words[1])
    target = await _choose_target(player, x, y)
    toughness = to_int((Real(kind_of(target).defense) / 2 - 1) * target.efficiency + 100)
    defence = to_int(Real(toughness * target.military) * 0.01)
    efficiency, military = roughly(target.efficiency), roughly(target.military)
    player.say("attack.target", x=x, y=y, efficiency=efficiency, kind=kind_of(target).name, military=military)
    player.see_sector(
        x, y, designation=letter_of(target), rough=True, efficiency=efficiency, military=military
    )
    fort = _defending_fort(player, x, y, target)
    if pressure(player, x, y) < 700:
        player.write(" Inclement weather\a...\n")
    columns = [
        column
        for across, down in _SIDES
        if (column := await _raise_column(player, x + across, y + down, target))
    ]
    strength = sum(column.strength for column in columns)
    if strength <= 0:
        place = player.place_for(target.owner, x, y)
        post.bulletin(player, target.owner, f"Country #{player.number} considered attacking you @{place}")
        raise player.fail("No troops in attack\a...\n")
    battle = _Battle(x, y, target, toughness, defence, columns, strength, Real(0), Real(0))
    odds = to_int(Real(strength * 32767) / (strength + defence))
    if (barometer := pressure(player, x, y)) < 730:
        odds = to_int(Real(barometer) / 730 * odds)
    player.write(f"Your combat odds are {Real(odds) / 327.67:.1f}%\n")
    _shell_attackers(player, battle, fort)
    _fight(player, battle, odds)
    _settle(player, battle)


async def _choose_target(player: Representative, x: int, y: int) -> SectorRecord:
    if find_updated(player, x, y, Updating.ANYONES) is None:
        raise Stopped
    if not borders(player, x, y, player.number):
        raise player.fail(player.text("attack.not_adjacent", x=x, y=y))
    target = player.sectors.held
    if target.designation in (Designation.SEA, Designation.SANCTUARY):
        player.see_sector(x, y, designation=letter_of(target))
        raise player.refuse(f"{x},{y} is a {kind_of(target).name}!\n")
    if target.owner:
        await check_treaties(player, Clause.ATTACK_LAND, target.owner)
    return target


def _defending_fort(player: Representative, x: int, y: int, target: SectorRecord) -> tuple[int, int] | None:
    """One that lies at the attacker's x of 0 is taken for none."""
    if not target.defender:
        return None
    across, down = way_to_fort(target)
    fort = player.sectors[x + across, y + down]
    is_armed = (
        fort.owner == target.owner
        and fort.designation == Designation.FORTRESS
        and fort.shells
        and fort.guns > 0
    )
    if (
        is_armed
        and by_technology(player, target.owner, fort_guns(fort)) >= distance(across, down)
        and x + across
    ):
        return x + across, y + down
    return None


async def _raise_column(player: Representative, x: int, y: int, target: SectorRecord) -> _Column | None:
    base = find_updated(player, x, y)
    if not (base and player.sectors.is_own and kind_of(base).offense):
        return None
    effort = kind_of(base).terrain + 2 * kind_of(target).terrain  # the mobility that 24 troops use
    most = min(base.military, divide(base.mobility * 24, effort))
    if most < base.military:
        player.say("attack.short_of_mobility", mobility=base.mobility, x=x, y=y, most=most)
    elif not most:
        player.write(f"No troops in {x},{y}\n")
    if not most:
        return None
    question = player.text("attack.ask_troops", kind=kind_of(base).name, x=x, y=y, most=most)
    if not (wanted := count(await player.ask(question))):
        return None
    base = player.sectors[x, y]
    troops = min(wanted, most, base.military)
    base.military = s8(base.military - troops)
    base.mobility = s8(base.mobility - product_over(effort, troops, 24))
    player.sectors[x, y] = base
    player.hold_interrupts()
    quality = (Real(kind_of(base).offense) / 2 - 1) * base.efficiency / 100 + 1
    return _Column(x, y, troops, Real(quality.single()), to_int(troops * quality + 0.5))


def _shell_attackers(player: Representative, battle: _Battle, fort_place: tuple[int, int] | None) -> None:
    """The defending fort fires once, and so does the target if it is a fort itself."""
    if fort_place:
        fort = player.sectors[fort_place]
        power = fort_power(player, fort)
        fort.shells -= 1
        player.sectors[fort_place] = fort
        _shell_column(player, battle, battle.columns[(player.random() >> 2) % len(battle.columns)], power)
    if battle.target.designation == Designation.FORTRESS:
        fort = player.sectors[battle.x, battle.y]
        if fort.guns > 0 and fort.shells > 0:
            fort.shells -= 1
            player.sectors[battle.x, battle.y] = fort
            column = battle.columns[player.random() % len(battle.columns)]
            _shell_column(player, battle, column, fort_power(player, fort))


def _shell_column(player: Representative, battle: _Battle, column: _Column, power: Real) -> None:
    base = player.sectors[column.x, column.y]
    percent = shell_damage(power, armor(base))
    damage(player, base, percent)
    player.sectors[column.x, column.y] = base
    battle.attack = to_int((1 - Real(percent) * 0.01 / len(battle.columns)) * battle.attack)
    player.say("attack.incoming", percent=percent, x=column.x, y=column.y)
    post.report(player, battle.target.owner, Verb.FIRED_BACK, player.number)


def _fight(player: Representative, battle: _Battle, odds: int) -> None:
    """The columns take turns. Each round, one side loses a point of strength."""
    for column in cycle(battle.columns):
        if column.strength <= 0:
            continue
        if odds > player.random():
            player.write("!")
            battle.their_losses += Real(100) / battle.toughness
            battle.defence -= 1
            if battle.defence <= 0:
                return
        else:
            column.strength -= 1
            player.write("@" if column.strength else "*")
            battle.our_losses += 1 / column.quality
            battle.attack -= 1
            if battle.attack <= 0:
                return
        if player.random() > 20000:
            player.teletype.pause(1)


def _settle(player: Representative, battle: _Battle) -> None:
    is_won = battle.attack > battle.defence
    garrison = _capture(player, battle) if is_won else _retreat(player, battle)
    paperwork = (battle.our_losses + battle.their_losses) * 0.15
    player.write(f"Casualties :\nYours ... {battle.our_losses:.1f}\nTheirs .. {battle.their_losses:.1f}\n")
    player.write(f"Papershuffling ... {paperwork:.1f} B.T.U\n")
    player.overlay.btus_spent = to_int(player.overlay.btus_spent + paperwork + 0.5)
    sector = player.sectors[battle.x, battle.y]
    if is_won:
        sector.owner, sector.checkpoint, sector.defender = player.number, 0, 0
    sector.military = s8(garrison)
    player.sectors[battle.x, battle.y] = sector


def _capture(player: Representative, battle: _Battle) -> int:
    """Gives the garrison. Survivors that it has no room for go home."""
    x, y, victim = battle.x, battle.y, battle.target.owner
    player.write(f"You have captured {x},{y}!\n")
    if victim:
        _tell_victim(player, battle, "attack.taken")
        player.report_loss(victim, x, y)
    post.report(player, player.number, Verb.WON_SECTOR, victim)
    survivors = sum(column.troops for column in battle.columns) - battle.our_losses
    staying, garrison = min(MOST / max(survivors, Real(1)), Real(1)), 0
    for column in battle.columns:
        troops = to_int(column.strength / column.quality)
        garrison += to_int(troops * staying)
        returning = (1 - staying) * troops
        player.write(f"{returning:.0f} troops return to {column.x},{column.y}\n")
        base = player.sectors[column.x, column.y]
        base.military = s8(to_int(returning + base.military))
        player.sectors[column.x, column.y] = base
    player.say("attack.occupied", troops=garrison, x=x, y=y)
    player.see_sector(x, y, ours=True, owner=player.number, rough=False, military=garrison)
    if battle.target.designation == Designation.CAPITAL:
        nation, overlay = player.nations[victim], player.overlay
        if player.wrapped(
            x + overlay.capital_x - nation.capital_x, y + overlay.capital_y - nation.capital_y
        ) == (0, 0):
            player.write(f"You have captured {player.nations.name(victim)}'s capital!\n")
            nation.rank, nation.btus = Rank.NO_CAPITAL, max(nation.btus, 1)
            player.nations.store(victim, nation)
    return garrison


def _retreat(player: Representative, battle: _Battle) -> int:
    """Gives the defenders that are left."""
    player.write("You have been defeated!\n")
    post.report(player, player.number, Verb.REPULSED, battle.target.owner)
    if battle.target.owner:
        _tell_victim(player, battle, "attack.repulsed")
    return to_int(Real(battle.defence * 100) / battle.toughness + 0.9)


def _tell_victim(player: Representative, battle: _Battle, message: str) -> None:
    victim = battle.target.owner
    place = player.place_for(victim, battle.x, battle.y)
    post.bulletin(
        player, victim, player.text(message, country=player.number, losses=battle.our_losses, place=place)
    )
