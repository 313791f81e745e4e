"""The log-on program, and the founding of a country at its first visit."""

from collections.abc import Sequence
from contextlib import suppress

from empire_formats.langston_1980 import names
from empire_formats.langston_1980.enums import Designation, Rank
from empire_formats.langston_1980.fields import PdpInteger
from empire_formats.langston_1980.records import (
    NATION_COUNT,
    NationRecord,
    RealmRecord,
    SectorRecord,
    TelegramRecord,
)
from empire_port.editions.langston_1980.rules.permits import LONGEST_PASSWORD_READ
from empire_port.editions.langston_1980.state.overlay import Overlay, Program
from empire_port.editions.langston_1980.state.player import Representative
from empire_port.editions.langston_1980.state.storage import overlaid
from empire_port.editions.langston_1980.state.teletype import Goodbye, Interrupted
from empire_port.editions.langston_1980.tables import MOST
from empire_port.editions.langston_1980.visit import account
from empire_port.editions.langston_1980.visit.account import Exit
from empire_port.editions.langston_1980.visit.command_loop import GameDown, take_commands
from empire_port.sightings import Reason, Refusal

_NO_COUNTRY = "\xff"  # what the log-on program is given when the game goes down
_PLACES_TRIED = 1000
_FIRST_MONEY = 5000
_FIRST_BTUS = 75


async def visit(player: Representative, *, is_at_prompt: bool = False) -> None:
    arguments, trusted = player.connection.arguments or (), player.connection.country
    with suppress(Exit, Goodbye, Interrupted):
        while True:
            if not is_at_prompt:
                await _log_on(player, arguments, trusted)
                account.start_program(player, Program.HOME)
            with suppress(GameDown):
                await take_commands(player, is_at_prompt=is_at_prompt)
                break
            player.game.roster.remove(player.client)
            player.overlay, player.is_logged_on = Overlay(), False
            arguments, trusted, is_at_prompt = (_NO_COUNTRY,), None, False
    player.game.roster.remove(player.client)


async def _log_on(player: Representative, arguments: Sequence[str], trusted: int | None) -> None:
    _show_notices(player, trusted)
    if trusted is None:
        name = arguments[0] if arguments else await _ask_name(player)
        password = arguments[1] if len(arguments) > 1 else await _ask_password(player)
    if (stored := player.files.read(names.NATIONS)) is None:
        player.write("Can't open nation file.\n")
        raise Exit
    size = NationRecord.codec.size
    nations = [
        NationRecord.codec.decode(stored, size * each)
        for each in range(min(NATION_COUNT, len(stored) // size))
    ]
    refusal = None
    for number, nation in enumerate(nations):
        if number == trusted or (trusted is None and nation.name == name):
            refusal = _refusal(player, number, nation, trusted is not None or nation.password == password)
            if refusal is None:
                _admit(player, number, nation, nations[0].created)
                return
    if refusal is None:
        refusal = player.text(
            "login.unknown", name=name if trusted is None else trusted, keeper=player.site.keeper
        )
    player.write(refusal)
    raise Exit


def _show_notices(player: Representative, trusted: int | None) -> None:
    """Each is read over the last, and the first over the time, so an empty one shows what was there."""
    head, text = TelegramRecord.blank(), PdpInteger(4).to_stored(player.now)
    for name in (names.DOWN, names.GREETING):
        if (notice := player.files.read(name)) is None:
            continue
        size = TelegramRecord.codec.size
        head = overlaid(head, notice[:size])
        body = notice[size : size + (head.length & 0xFFFF)]
        text = body + text[len(body) :]
        if name == names.DOWN:
            player.say("login.down", date=player.date(head.time))
        player.write(text.partition(b"\0")[0].decode("latin-1") + "\n")
        if name == names.DOWN and not player.site.is_privileged and trusted != 0:
            raise Exit


async def _ask_name(player: Representative) -> str:
    player.say("login.ask_name")
    if not (name := (await player.teletype.read_line() or "").partition("\0")[0]):
        raise Exit
    return name


async def _ask_password(player: Representative) -> str:
    player.say("login.ask_password")
    typed = await player.teletype.read_hidden(LONGEST_PASSWORD_READ, secret=True)
    player.write("\n")
    return player.site.password(typed[:-1].partition("\0")[0])


def _refusal(player: Representative, number: int, nation: NationRecord, knows_password: bool) -> str | None:
    if not knows_password and nation.rank != Rank.VISITOR:
        player.login_failures += 1
        return player.text("login.wrong_password", name=nation.name)
    if not player.site.recognizes(nation):
        return player.text("login.wrong_user", user=player.site.user)
    if nation.rank == Rank.DEAD:
        return f"{nation.name} is a dead country.\n"
    if player.site.is_in_use(number, nation):
        player.see(Refusal(Reason.ALREADY_PLAYING, str(number)))
        return player.text("login.in_use", terminal=chr(nation.terminal & 0xFF))
    return None


def _admit(player: Representative, number: int, nation: NationRecord, created: float) -> None:
    if nation.rank == Rank.NEW:
        _found(player, number, nation, created)
    nation.terminal = player.site.terminal
    player.files.write(names.NATIONS, number * nation.codec.size, nation.codec.encode(nation))
    player.number, player.is_logged_on = number, True
    player.game.roster.countries[player.client] = number
    if nation.rank == Rank.VISITOR:
        player.say("login.visitor")
        return
    player.write("\t-=O=-\n")
    if nation.money <= 0:
        player.say("login.broke")
    elif nation.money < 1000:
        player.say("login.low_cash", money=nation.money)


def _found(player: Representative, number: int, nation: NationRecord, created: float) -> None:
    """Two sanctuaries go on any two free sectors of land that are next to each other in the file."""
    if player.files.read(names.SECTORS) is None:
        player.write("Can't open sector file")
        raise Exit
    player.overlay.seed, size = player.now & 0xFFFF, SectorRecord.codec.size
    for _ in range(_PLACES_TRIED):
        index = player.random() % (player.width * player.height - 1)
        data = player.files.read_part(names.SECTORS, index * size, 2 * size).ljust(2 * size, b"\0")
        pair = [SectorRecord.codec.decode(data, offset) for offset in (0, size)]
        if all(not sector.owner and sector.designation >= Designation.WILDERNESS for sector in pair):
            break
    else:
        player.say("login.world_full")
        raise Exit
    for sector in pair:
        sector.owner, sector.designation, sector.efficiency, sector.mobility = (
            number,
            Designation.SANCTUARY,
            20,
            100,
        )
        sector.civilians = sector.military = sector.ore = MOST
        sector.updated = account.half_hour(player.now, created)
    player.files.write(names.SECTORS, index * size, b"".join(map(SectorRecord.codec.encode, pair)))
    nation.rank, nation.user, nation.unannounced = Rank.NORMAL, player.site.user, 0
    nation.btus, nation.btus_counted, nation.money = _FIRST_BTUS, player.now, _FIRST_MONEY
    nation.capital_y, nation.capital_x = divmod(index, player.width)
    nation.realms = [RealmRecord(0, 1, 0, 0) for _ in nation.realms]
    player.say("login.founded", number=number, money=nation.money)
