"""Reports on a country's own sectors and ships, and `update` and `realm`."""

from empire_formats.langston_1980.enums import Designation
from empire_formats.langston_1980.records import REALM_COUNT, RealmRecord, SectorRecord
from empire_port.arithmetic import s8
from empire_port.editions.langston_1980.dialogue import ask, scan
from empire_port.editions.langston_1980.rules.geography import delivery_step
from empire_port.editions.langston_1980.rules.shift import Updating
from empire_port.editions.langston_1980.rules.update import find_updated
from empire_port.editions.langston_1980.state.player import Representative, plural
from empire_port.editions.langston_1980.state.typed import NOTHING, integer
from empire_port.editions.langston_1980.tables import GOODS, class_of, letter_of
from empire_port.sightings import NO_ROUTE, STEPS, Reason, Refusal

_DIRECTIONS = ".4$023.1....65.7"  # by a delivery's low four bits
_WIDTHS = (5, 4, 5, 5, 4, 5, 4)


async def census(player: Representative) -> None:
    area = await scan.sectors(player, player.words[1])
    player.write(player.date(player.now))
    listed = 0
    async for x, y, sector in area.own():
        if not listed:
            player.write("   " * player.is_deity + "  sect  cmsgpob des eff min gold mob")
            player.write("  civ mil   sh  gun  pl  ore bar prod\n")
        listed += 1
        _list_sector(player, x, y, sector)
    player.write(f"    {listed} sector{plural(listed)}\n")
    if not listed:
        player.see(Refusal(Reason.NO_SECTORS))


def _list_sector(player: Representative, x: int, y: int, sector: SectorRecord) -> None:
    deliveries = [0] * len(GOODS) if sector.designation == Designation.EXCHANGE else sector.deliveries
    totals = [goods.total(sector) for goods in GOODS]
    is_selling = bool(sector.contract) and sector.designation not in (Designation.MINE, Designation.GOLD_MINE)
    player.write(
        (f"{sector.owner:2} " if player.is_deity else "")
        + f"{x:3},{y:<3}{'*' if sector.checkpoint else ' '}"
        + "".join(_DIRECTIONS[delivery & 0x0F] for delivery in deliveries)
        + f"{'%' if sector.defender else ' '} {letter_of(sector)}"
        + f"{sector.efficiency:4}%{sector.minerals:4}{sector.gold:5}{sector.mobility:4}"
        + "".join(f"{total:{width}}" for total, width in zip(totals, _WIDTHS, strict=True))
        + ("  $\n" if is_selling else f"{sector.production:4}\n")
    )
    player.see_sector(
        x,
        y,
        ours=sector.owner == player.number,
        owner=sector.owner,
        designation=letter_of(sector),
        rough=False,
        efficiency=sector.efficiency,
        iron=sector.minerals,
        gold=sector.gold,
        mobility=sector.mobility,
        production=None if is_selling else sector.production,
        contracted=is_selling or any(_DIRECTIONS[delivery & 0x0F] == "$" for delivery in deliveries),
        checkpointed=bool(sector.checkpoint),
        defended=bool(sector.defender),
        **{goods.field: totals[goods.number] for goods in GOODS},
        **{f"{goods.field}_route": seen_route(deliveries[goods.number]) for goods in GOODS},
    )


def seen_route(delivery: int) -> int:
    across, down = delivery_step(delivery)
    return STEPS.index((down, across)) if (down, across) in STEPS else NO_ROUTE


async def ship(player: Representative) -> None:
    listed = 0
    for number, each in await scan.own_ships(player, player.words[1], ""):
        if not listed:
            player.write("   #    type      x,y   f  eff c/m  sh gun pln ore gld  mu\n")
        listed += 1
        fleet = chr(each.fleet & 0xFF or ord(" "))
        figures = {
            name: getattr(each, name)
            for name in ("crew", "shells", "guns", "planes", "ore", "bars", "mobility")
        }
        player.write(
            f"{number:4} {class_of(each).name:10.10} {each.x:3},{each.y:<3} {fleet}{each.efficiency:4}%"
        )
        player.write("".join(f"{figure:4}" for figure in figures.values()) + "\n")
        fleet = fleet.replace(" ", scan.NO_FLEET_KEY)
        is_ours = each.owner == player.number
        player.see_ship(
            number, each, ours=is_ours, rough=False, fleet=fleet, efficiency=each.efficiency, **figures
        )
    if not listed:
        raise player.refuse(f"{'' if player.words[1] is NOTHING else player.words[1]}: No ship(s)")
    player.write(f"{listed} ship{plural(listed)}\n")


async def update(player: Representative) -> None:
    """It also sets realm 0 to just hold the sectors that it finds."""
    first, second = player.words[1:3]
    if first is NOTHING or "q" <= first[:1] < "\x80":
        half_width, half_height = player.width // 2, player.height // 2
        box, manner = ask.Box(-half_width, half_width - 1, -half_height, half_height - 1), first
    else:
        box, manner = await ask.chart_box(player, first), second
    mode = Updating.FOR_DEITY | {"v": Updating.VERBOSE, "q": Updating.QUIET}.get(manner[:1], Updating.USUAL)
    realm = player.overlay.realms[0] = RealmRecord(127, -127, 127, -127)
    owned = 0
    for y in box.rows:
        owned_before = owned
        for x in box.columns:
            await player.teletype.count_work()
            find_updated(player, x, y, mode)
            if player.sectors.is_own:
                realm.left, realm.right = s8(min(realm.left, x)), s8(max(realm.right, x))
                owned += 1
        if owned > owned_before:
            realm.top, realm.bottom = s8(min(realm.top, y)), s8(max(realm.bottom, y))
    player.write(f'Your "realm 0" (#0) is {written(realm)} and consists of {owned} sector{plural(owned)}.\n')
    _keep_realm(player, 0, realm)


async def realm(player: Representative) -> None:
    if player.words[1] is NOTHING:
        raise player.refuse("Specify a realm number")
    number = integer(player.words[1])
    if not 0 <= number < REALM_COUNT:
        raise player.refuse(player.text("census.no_such_realm"))
    if player.words[2] is NOTHING:
        player.write(f"Realm #{number} is {written(player.overlay.realms[number])}\n")
    else:
        _keep_realm(player, number, RealmRecord(*map(s8, await ask.box(player, player.words[2]))))


def _keep_realm(player: Representative, number: int, realm: RealmRecord) -> None:
    nation = player.nations[player.number]
    nation.realms[number] = player.overlay.realms[number] = realm
    player.nations.store(player.number, nation)


def written(realm: RealmRecord) -> str:
    return f"{realm.left}:{realm.right},{realm.top}:{realm.bottom}"
