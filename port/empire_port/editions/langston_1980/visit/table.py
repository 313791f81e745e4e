"""The commands: the program that holds each, its cost in B.T.U.s, and the least rank that may use it."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from empire_formats.langston_1980.enums import Rank
from empire_port.editions.langston_1980.commands import (
    assault,
    attack,
    build,
    cargo,
    census,
    deity,
    deliver,
    designate,
    diplomacy,
    fire,
    fly,
    government,
    info,
    loans,
    lookout,
    maps,
    move,
    nation,
    navigate,
    news,
    power,
    radar,
    telegrams,
    territory,
    trade,
    undersea,
    weather,
)
from empire_port.editions.langston_1980.state.overlay import Program
from empire_port.editions.langston_1980.state.player import CATALOGUE, Representative
from empire_port.editions.langston_1980.state.teletype import Goodbye
from empire_port.editions.langston_1980.visit import outside
from empire_port.text import Wording

_HOME, _DIPLOMACY, _WAR = Program.HOME, Program.DIPLOMACY, Program.WAR
_NAVY, _FINANCE, _AIR = Program.NAVY, Program.FINANCE, Program.AIR


class CommandEntry(NamedTuple):
    word: str
    run: Callable[[Representative], Awaitable[None]]
    program: Program | None  # None if every one of them has it
    cost: int
    rank: Rank

    @property
    def summary(self) -> str:
        return Wording().render(f"{CATALOGUE}usage.{self.word}")


async def _bye(player: Representative) -> None:
    raise Goodbye


async def _list(player: Representative) -> None:
    player.write("\t\tCurrent EMPIRE Command List\n\t\t------- ------ ------- ----\n")
    if player.overlay.rank > Rank.DEAD:
        player.say("commands.costs")
    if player.overlay.rank > Rank.VISITOR:
        player.say("commands.arguments")
    usable = [each for each in COMMANDS if each.rank <= player.overlay.command_rank]
    for place, each in enumerate(usable):
        usage = player.text(f"usage.{each.word}")
        player.write(f"{each.cost} {usage}\n" if place % 2 else f"{each.cost} {usage:34.34}")
    player.write("\n" * (len(usable) % 2))
    player.say("commands.more")


COMMANDS = (
    CommandEntry("accept", loans.accept, _FINANCE, 2, Rank.NORMAL),
    CommandEntry("add", deity.add, _AIR, 0, Rank.DEITY),
    CommandEntry("assault", assault.assault, _WAR, 2, Rank.NORMAL),
    CommandEntry("attack", attack.attack, _WAR, 2, Rank.NORMAL),
    CommandEntry("board", assault.board, _WAR, 2, Rank.NORMAL),
    CommandEntry("build", build.build, _NAVY, 2, Rank.NORMAL),
    CommandEntry("bye", _bye, None, 0, Rank.DEAD),
    CommandEntry("census", census.census, _HOME, 0, Rank.NO_CAPITAL),
    CommandEntry("change", government.change, _DIPLOMACY, 0, Rank.NO_CAPITAL),
    CommandEntry("checkpoint", territory.checkpoint, _DIPLOMACY, 2, Rank.NORMAL),
    CommandEntry("collect", loans.collect, _FINANCE, 2, Rank.NORMAL),
    CommandEntry("command", _list, None, 0, Rank.DEAD),
    CommandEntry("contract", deliver.contract, _FINANCE, 2, Rank.NORMAL),
    CommandEntry("country", nation.country, _HOME, 0, Rank.VISITOR),
    CommandEntry("declare", diplomacy.declare, _DIPLOMACY, 2, Rank.NO_CAPITAL),
    CommandEntry("defend", territory.defend, _DIPLOMACY, 2, Rank.NORMAL),
    CommandEntry("deliver", deliver.deliver, _HOME, 1, Rank.NO_CAPITAL),
    CommandEntry("designate", designate.designate, _HOME, 1, Rank.NO_CAPITAL),
    CommandEntry("dissolve", government.dissolve, _AIR, 0, Rank.NO_CAPITAL),
    CommandEntry("enlist", territory.enlist, _DIPLOMACY, 2, Rank.NORMAL),
    CommandEntry("execute", outside.execute, None, 0, Rank.NO_CAPITAL),
    CommandEntry("fire", fire.fire, _WAR, 2, Rank.NORMAL),
    CommandEntry("fixup", outside.fixup, None, 0, Rank.DEITY),
    CommandEntry("fleetadd", cargo.fleetadd, _NAVY, 1, Rank.NORMAL),
    CommandEntry("fly", fly.fly, _AIR, 2, Rank.NORMAL),
    CommandEntry("forecast", weather.forecast, _HOME, 1, Rank.NO_CAPITAL),
    CommandEntry("grant", territory.grant, _DIPLOMACY, 1, Rank.NO_CAPITAL),
    CommandEntry("headlines", news.headlines, _DIPLOMACY, 0, Rank.VISITOR),
    CommandEntry("info", info.info, _HOME, 0, Rank.VISITOR),
    CommandEntry("ledger", loans.ledger, _FINANCE, 0, Rank.NO_CAPITAL),
    CommandEntry("lend", loans.lend, _FINANCE, 2, Rank.NO_CAPITAL),
    CommandEntry("list", _list, None, 0, Rank.DEAD),
    CommandEntry("load", cargo.load_or_unload, _NAVY, 2, Rank.NORMAL),
    CommandEntry("lookout", lookout.lookout, _NAVY, 2, Rank.NO_CAPITAL),
    CommandEntry("map", maps.map_, _HOME, 1, Rank.NO_CAPITAL),
    CommandEntry("mine", undersea.mine, _NAVY, 2, Rank.NORMAL),
    CommandEntry("move", move.move, _HOME, 2, Rank.NORMAL),
    CommandEntry("nation", nation.nation, _HOME, 0, Rank.NO_CAPITAL),
    CommandEntry("navigate", navigate.navigate, _NAVY, 2, Rank.NORMAL),
    CommandEntry("newspaper", news.newspaper, _DIPLOMACY, 0, Rank.VISITOR),
    CommandEntry("offer", diplomacy.offer, _DIPLOMACY, 2, Rank.NO_CAPITAL),
    CommandEntry("power", power.power, _DIPLOMACY, 0, Rank.VISITOR),
    CommandEntry("radar", radar.radar, _NAVY, 2, Rank.NO_CAPITAL),
    CommandEntry("read", telegrams.read, _HOME, 0, Rank.NO_CAPITAL),
    CommandEntry("realm", census.realm, _HOME, 0, Rank.NO_CAPITAL),
    CommandEntry("repay", loans.repay, _FINANCE, 2, Rank.NORMAL),
    CommandEntry("route", maps.route, _HOME, 1, Rank.NO_CAPITAL),
    CommandEntry("set", trade.set_prices, _FINANCE, 2, Rank.NO_CAPITAL),
    CommandEntry("shell", outside.shell, None, 0, Rank.NO_CAPITAL),
    CommandEntry("ship", census.ship, _NAVY, 1, Rank.NO_CAPITAL),
    CommandEntry("spy", lookout.spy, _DIPLOMACY, 1, Rank.NO_CAPITAL),
    CommandEntry("telegram", telegrams.telegram, _HOME, 0, Rank.NO_CAPITAL),
    CommandEntry("tend", cargo.tend, _NAVY, 2, Rank.NORMAL),
    CommandEntry("torpedo", undersea.torpedo, _WAR, 2, Rank.NORMAL),
    CommandEntry("trade", trade.trade, _FINANCE, 2, Rank.NO_CAPITAL),
    CommandEntry("treaty", diplomacy.treaty, _DIPLOMACY, 1, Rank.NO_CAPITAL),
    CommandEntry("turn", deity.turn, _AIR, 0, Rank.DEITY),
    CommandEntry("unload", cargo.load_or_unload, _NAVY, 2, Rank.NORMAL),
    CommandEntry("update", census.update, _HOME, 1, Rank.NO_CAPITAL),
    CommandEntry("version", info.version, _AIR, 0, Rank.VISITOR),
    CommandEntry("vote", diplomacy.vote, _DIPLOMACY, 2, Rank.NORMAL),
    CommandEntry("weather", weather.weather, _HOME, 0, Rank.NO_CAPITAL),
)
