"""realm, checkpoint, defend and grant."""

from collections.abc import Iterator

from empire_formats.enums import NewsType, SectorType, Status
from empire_formats.records import NO_DEFENDER, Realm, Sector
from empire_port.arithmetic import s16, u16
from empire_port.dialogue import ask, parse, scan
from empire_port.dialogue.passwords import check_password
from empire_port.rules.geography import as_seen_by, defender_code, defender_of
from empire_port.rules.neighbours import neighbour_of
from empire_port.rules.sector_update import update_sector
from empire_port.rules.territory import count_own_sectors, hand_over, set_own_status
from empire_port.sightings import Reason
from empire_port.state import post, seen
from empire_port.state.choices import Sectors
from empire_port.state.cursor import Cursor
from empire_port.state.places import Position
from empire_port.state.player import Cancelled, Player
from empire_port.state.replacing import replaceable
from empire_port.state.slices import Sliced

_FURTHEST_DEFENDER = 7


def each_or_complain(player: Player, chosen: Sectors) -> Sliced[tuple[int, int, Sector]]:
    return Sliced(player, _look_or_complain(player, chosen))


def _look_or_complain(player: Player, chosen: Sectors) -> Iterator[tuple[int, int, Sector] | None]:
    count = 0
    for found in scan.look_through(player, chosen):
        count += found is not None
        yield found
    if u16(count) == 0:
        player.complain("no sectors matched", Reason.NO_SECTORS)


def realm(player: Player) -> None:
    if player.line.at_end:
        for number in range(player.rules.realms):
            show_realm(player, number)
        return
    number = parse.number(player)
    if not 0 <= number < player.rules.realms:
        raise player.refuse("invalid realm number")
    player.line.skip_blanks()
    if player.line.at_end:
        show_realm(player, number)
        return
    player.country.realms[number] = Realm(*parse.box(player))
    with player.game.countries.edit(player.number) as country:
        country.realms[number] = player.country.realms[number]


def describe_realm(player: Player, number: int, width: int = 1) -> str:
    box = player.country.realms[number]
    rows, columns = f"{box.top:{width}}:{box.bottom:{width}}", f"{box.left:{width}}:{box.right:{width}}"
    return f"{columns},{rows}" if player.rules.columns_first else f"{rows},{columns}"


@replaceable(lambda rules: rules.show_realm)
def show_realm(player: Player, number: int) -> None:
    player.write(f"Realm {number} is {describe_realm(player, number, 4)}.\n")


async def checkpoint(player: Player) -> None:
    chosen = await scan.ask_sectors(player, "Checkpoint which sectors? ")
    if not await check_password(player, player.text("sectors.confirm_password"), player.country.password):
        player.write("no sectors checkpointed\n")
        raise Cancelled
    player.line = Cursor()
    async for row, column, _ in each_or_complain(player, chosen):
        prompt = player.text("sectors.new_code", place=player.place(row, column))
        code = await ask.optional(ask.number(player, prompt))
        if code is None:
            player.complain("checkpoint code not changed")
        elif not -128 <= code <= 127:
            player.complain(player.text("sectors.bad_code"))
        else:
            with player.game.sectors.edit(player.index(row, column)) as sector:
                sector.checkpoint = code


async def defend(player: Player) -> None:
    chosen = await scan.ask_sectors(player, "Enter sectors to defend: ")
    player.line.skip_blanks()
    if player.line.peek() != "%":
        async for row, column, _ in each_or_complain(player, chosen):
            await _choose_defender(player, row, column)
        return
    is_owner = await check_password(player, "Enter your current password: ", player.country.password)
    player.write("\n")
    if not is_owner:
        raise Cancelled
    async for row, column, sector in each_or_complain(player, chosen):
        if sector.defender != NO_DEFENDER:
            fortress = player.place(*defender_of(sector, row, column))
            player.say("sectors.defended_by", place=player.place(row, column), fortress=fortress)
            seen.sector(player, (row, column), defended=True)


async def _choose_defender(player: Player, row: int, column: int) -> None:
    start, here = player.line.position, player.place(row, column)
    lines = [(player.line, player.line.text)]

    def read_answer(player: Player) -> Position:
        lines.append((player.line, player.line.text))
        return parse.sector(player)

    asking = ask.argument(player, f"Defender for sector {here}: ", parse.sector, read_answer)
    if (choice := await ask.optional(asking)) is None:
        return
    fortress = player.game.sectors[player.index(*choice)]
    if fortress.owner != player.number:
        player.complain(player.text("sectors.not_yours"))
    elif max(s16(abs(s16(choice.row - row))), s16(abs(s16(choice.column - column)))) > _FURTHEST_DEFENDER:
        _rewind(player, lines, start)
        player.say("sectors.too_far", fortress=player.place(*choice), place=here)
    elif fortress.type != SectorType.FORTRESS and choice != (row, column):
        player.say("sectors.no_fortress", place=player.place(*choice))
    else:
        _rewind(player, lines, start)
        with player.game.sectors.edit(player.index(row, column)) as sector:
            sector.defender = defender_code(row, column, choice)


def _rewind(player: Player, lines: list[tuple[Cursor, str]], start: int) -> None:
    """Go back to `start`, so that a fortress named with the command serves for every sector.

    The original does so after a prompt too. Each answer is typed over the last, and so the tail of a long one
    is taken as the next sector's answer. `lines` has each line as it was left, and as it was typed.
    """
    text = ""
    for left, typed in lines:
        if len(typed) >= start:
            text = left.text if len(left.text) >= start else typed
    player.line = Cursor(text.ljust(start))
    player.line.position = start


async def grant(player: Player) -> None:
    place = await ask.sector(player, "Sector to grant? ")
    player.line.skip_blanks()
    heir = await ask.country(player, player.text("sectors.grant_to"))
    if obstacle := _obstacle_to_grant(player, place, heir):
        player.complain(obstacle)
        return
    game = player.game
    with game.sectors.edit(player.index(*place)) as sector:
        hand_over(sector, heir, sector.last_update)
    with game.countries.edit(heir) as country:
        country.sector_count += 1
    count_sector_given_up(player, "sectors.granted_last")
    there = player.place(*as_seen_by(player, heir, *place))
    post.notify(player, heir, player.text("sectors.granted", name=player.country.name, place=there))
    seen.sector(player, place, owner=heir)
    seen.sector(player, place, ours=True, told=heir)
    game.report(NewsType.GRANTED_SECTOR, player.number, heir)


def _obstacle_to_grant(player: Player, place: Position, heir: int) -> str | None:
    if player.game.sectors[player.index(*place)].owner != player.number:
        return player.text("sectors.not_yours")
    sector = update_sector(player, *place)
    if sector.owner != player.number:
        return "sector lost on update"
    if sector.type in (SectorType.CAPITAL, SectorType.SANCTUARY):
        return player.text("sectors.not_grantable")
    if player.game.countries[heir].status != Status.ACTIVE:
        return player.text("frame.country_not_active")
    return None if neighbour_of(player, *place, heir) else player.text("sectors.heir_not_adjacent")


def count_sector_given_up(player: Player, last_words: str) -> None:
    """The player has one sector fewer. With none, the country is at an end."""
    if count_own_sectors(player, -1).sector_count == 0:
        set_own_status(player, Status.DEAD)
    if player.country.status == Status.DEAD:
        player.say(last_words)
        player.game.report(NewsType.DISSOLVED, player.number)
