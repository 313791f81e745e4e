"""`add` and `turn`."""

from empire_formats.langston_1980 import names
from empire_formats.langston_1980.enums import Rank
from empire_formats.langston_1980.records import NATION_COUNT, NationRecord, RealmRecord, TelegramRecord
from empire_port.editions.langston_1980.commands.government import ask_password
from empire_port.editions.langston_1980.commands.telegrams import compose
from empire_port.editions.langston_1980.dialogue import ask
from empire_port.editions.langston_1980.state.player import Representative
from empire_port.editions.langston_1980.state.storage import write_if_present
from empire_port.editions.langston_1980.state.typed import NOTHING, integer

_RANKS = {"v": Rank.VISITOR, "ne": Rank.NEW, "no": Rank.NORMAL, "g": Rank.DEITY}


async def add(player: Representative) -> None:
    """The number is not checked. An empty answer is 0, and replaces the deity."""
    player.write("New country number? ")
    unused = next((number for number in range(NATION_COUNT) if is_vacant(player.nations.find(number))), None)
    if unused is None:
        player.say("deity.none_unused")
    else:
        player.write(f"({unused} is unused) ")
    number = integer(await player.ask(""))
    if player.nations.find(number) is None:
        player.write(f"getnat({number}) < 0\n")
    nation = player.overlay.nation.with_name(await player.ask("Country name? "))
    nation = nation.with_password(await ask_password(player, NOTHING, "Representative? "))
    nation.rank = await _ask_rank(player)
    if nation.rank in (Rank.NEW, Rank.VISITOR):
        start_afresh(nation, player.now)
    else:
        player.write("No special initializations done...\n")
    if nation.rank == Rank.NEW and 0 <= number < 100:
        player.files.replace(names.mailbox(number), b"")
    if not player.nations.store(number, nation):
        player.write(f"putnat({number}) < 0\n")


def is_vacant(nation: NationRecord | None) -> bool:
    return nation is None or not nation.name or nation.rank == Rank.DEAD


def start_afresh(nation: NationRecord, now: int) -> None:
    """Its levels and its stances are those of whoever had the place before."""
    nation.btus = nation.user = nation.terminal = nation.unannounced = nation.money = 0
    nation.capital_x = nation.capital_y = nation.day = nation.minutes = 0
    nation.realms, nation.btus_counted = [RealmRecord.blank() for _ in nation.realms], now


async def _ask_rank(player: Representative) -> Rank:
    while True:
        answer = await player.ask(player.text("deity.ask_rank"))
        for start, rank in _RANKS.items():
            if answer.startswith(start):
                return rank
        player.say("deity.bad_rank")


async def turn(player: Representative) -> None:
    """The second letter decides: on, off, or anything else for a new greeting."""
    keys = (await ask.text(player, player.words[1], "on, off or message? ")).keys()
    _, letter = keys.take(), keys.take()
    notice, removed = (names.DOWN, names.GREETING) if letter == "f" else (names.GREETING, names.DOWN)
    if letter in ("n", "f"):
        player.files.delete(removed)
        player.write("on " if letter == "n" else "off ")
    player.files.replace(notice, b"")
    now = player.now
    text = (await compose(player, "The World", player.words[2])).encode("latin-1") + b"\0"
    write_if_present(
        player.files, notice, 0, TelegramRecord.codec.encode(TelegramRecord(0, 0, now, len(text))) + text
    )
