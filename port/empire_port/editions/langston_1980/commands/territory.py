"""`checkpoint`, `defend`, `enlist` and `grant`."""

from empire_formats.langston_1980.enums import Clause, Designation, Verb
from empire_port.arithmetic import s8
from empire_port.editions.langston_1980.dialogue import ask, scan
from empire_port.editions.langston_1980.pdp11 import Real, to_int
from empire_port.editions.langston_1980.rules import post
from empire_port.editions.langston_1980.rules.damage import by_technology, defending_range, fort_guns
from empire_port.editions.langston_1980.rules.geography import squared, way_to_fort
from empire_port.editions.langston_1980.rules.permits import check_identity, check_treaties
from empire_port.editions.langston_1980.rules.update import borders
from empire_port.editions.langston_1980.state.player import Representative, plural
from empire_port.editions.langston_1980.state.typed import Typed, integer, put_text
from empire_port.editions.langston_1980.tables import MOST, kind_of, letter_of

_DEITYS_GIFT = 100  # of people and efficiency, in empty land


async def checkpoint(player: Representative) -> None:
    await check_identity(player)
    asked, scratch = 0, player.overlay.scratch
    async for x, y, sector in (await scan.sectors(player, player.words[1])).own(updating=False):
        asked += 1
        player.write("\n" * (asked % 4 == 0) + f"{x:2},{y:2} code:")
        put_text(scratch, await player.teletype.read_hidden(80))
        sector.checkpoint = s8(integer(Typed.at(scratch)))
        player.sectors[x, y] = sector


async def defend(player: Representative) -> None:
    area = await scan.sectors(player, player.words[1])
    if player.words[2].startswith("%"):
        await _list_defences(player, area)
        return
    fort_x, fort_y, fort = await ask.required_sector(
        player, player.words[2], player.text("territory.ask_fort")
    )
    reach = by_technology(player, player.number, fort_guns(fort))
    player.write(f"Max defense range is {reach:.1f}\n")
    if fort.efficiency < 100:
        player.say("territory.present_range", efficiency=fort.efficiency, reach=fort.efficiency * reach / 100)
    async for x, y, sector in area.own():
        across, down = fort_x - x, fort_y - y
        if squared(across, down) <= reach * reach:
            sector.defender = s8(across << 4 | down & 0x0F)
            player.sectors[x, y] = sector


async def _list_defences(player: Representative, area: scan.SectorScan) -> None:
    await check_identity(player)
    async for x, y, sector in area.own():
        player.write(f"{x},{y} {letter_of(sector)} ")
        across, down = way_to_fort(sector)
        fort = player.sectors.find(x + across, y + down) if sector.defender else None
        if not (fort and player.sectors.is_own and fort.designation == Designation.FORTRESS):
            player.write("undefended\n")
            continue
        player.write(f"defended by {x + across},{y + down} ")
        reach = defending_range(player, player.number, fort)
        player.write(f"with {fort.guns} gun{plural(fort.guns)} & {fort.shells} shell{plural(fort.shells)}")
        player.write(
            f" (range = {reach:.1f})" + " (out of range)" * (reach * reach < squared(across, down)) + "\n"
        )


async def enlist(player: Representative) -> None:
    area = await scan.sectors(player, player.words[1])
    await check_treaties(player, Clause.ENLIST)
    wanted = await ask.number(player, player.words[2], "Number enlisted : ")
    total = 0
    async for x, y, sector in area.own():
        recruits = min(sector.civilians >> 1, wanted, MOST - sector.military)
        if recruits and sector.designation != Designation.URBAN:
            sector.civilians, sector.military = (
                s8(sector.civilians - recruits),
                s8(sector.military + recruits),
            )
            player.write(f"{recruits:3} enlisted in {x},{y} ({sector.military})\n")
            player.see_sector(x, y, military=sector.military)
            player.sectors[x, y] = sector
            total += recruits
    paperwork = Real(total) / 50
    player.write(f"Total new enlistment : {total}\nPaperwork at recruiting stations ... {paperwork:.1f}\n")
    player.overlay.btus_spent = to_int(paperwork + player.overlay.btus_spent + 0.5)


async def grant(player: Representative) -> None:
    await check_identity(player)
    area = await scan.sectors(player, player.words[1])
    recipient = await ask.country(player, player.words[2], "Grant to which country? ")
    name, granted = player.nations.name(recipient), 0
    async for x, y, _ in area.own():
        player.write(f"Sector {x},{y} ")
        is_beside = borders(player, x, y, recipient, diagonally=False)
        sector = player.sectors.held
        is_kept = (is_beside or player.is_deity) and (
            sector.designation == Designation.CAPITAL
            or (sector.designation == Designation.SANCTUARY and not player.is_deity)
        )
        if is_kept:
            player.write(f"is a {kind_of(sector).name}\n")
        elif not (is_beside or player.is_deity):
            player.write(f" not bounded by {name}\n")
        else:
            sector.owner = recipient
            if player.is_deity and not (sector.civilians or sector.military):
                sector.civilians = sector.military = sector.efficiency = sector.updated = _DEITYS_GIFT
            player.sectors[x, y] = sector
            player.write("granted\n")
            player.see_sector(x, y, ours=recipient == player.number, owner=recipient)
            granted += 1
    if not granted:
        player.write("No sectors granted\n")
        return
    player.write(f"{granted} sectors granted\n")
    post.report(player, player.number, Verb.GRANTED_LAND, recipient)
    giver = f"Country #{player.number} ({player.nations.name(player.number)})"
    post.bulletin(player, recipient, f"{giver} granted you {granted} sector{plural(granted)}.")
