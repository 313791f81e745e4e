"""Peter Langston's Empire of 1978. Its manual lists no BTU costs, so they are those of version 1.2."""

from dataclasses import replace

from empire_port.creation.maker import Maker
from empire_port.editions.amiga.edition import AmigaEdition
from empire_port.editions.amiga.records import AmigaRecords
from empire_port.editions.common import host
from empire_port.editions.common import table as common
from empire_port.editions.common.table import as_in_2_0, new, rewritten
from empire_port.editions.interface import Contents, Records
from empire_port.editions.langston import commands, figures, government, state, update, war
from empire_port.editions.langston import weather as sky
from empire_port.editions.langston.maker import LangstonMaker
from empire_port.legend import Legend
from empire_port.state.command import Command, Permission, table
from empire_port.state.files import Files
from empire_port.state.fixes import Fix
from empire_port.state.terms import ALL_SECTOR_LETTERS

ANYONE = Permission.ANYONE

COMMANDS = table(
    *common.COMMANDS,
    *as_in_2_0("collect headlines ledger lend repay"),
    rewritten("accept", "langston.government.accept"),
    rewritten("assault", "langston.war.assault_sector"),
    rewritten("attack", "langston.war.attack_sector"),
    rewritten("board", "langston.war.board"),
    rewritten("build", "langston.war.build_in"),
    rewritten("census", "langston.commands.census"),
    rewritten("change", "langston.government.change", summary="Rename your country or its representative"),
    rewritten("commands", "langston.commands.list_commands", listed=True),
    new("create", "langston.commands.fleetadd", "Another name for fleetadd", cost=1),
    rewritten("defend", "langston.war.defend"),
    rewritten("designate", "common.designate.designate_each"),
    rewritten("dissolve", "langston.government.dissolve"),
    rewritten("enlist", "langston.war.enlist"),
    new("execute", "langston.commands.execute", "Take commands from a file", access=ANYONE),
    new("fleetadd", "langston.commands.fleetadd", "Put ships into a fleet", cost=1),
    rewritten("forecast", "langston.weather.forecast"),
    new("help", "langston.commands.info", "Another name for info", access=ANYONE, listed=False),
    rewritten("info", "langston.commands.info", summary="Read about a command or a topic"),
    rewritten("list", "langston.commands.list_commands", listed=True),
    rewritten("load", "langston.fleets.load"),
    rewritten("lookout", "langston.sighting.lookout"),
    rewritten("map", "langston.commands.draw_map"),
    Command("news", "news.newspaper", "Read the news", access=ANYONE),
    new("offer", "langston.treaties.offer", "Propose a treaty", cost=2),
    rewritten("power", "langston.commands.power"),
    rewritten("radar", "langston.fleets.radar"),
    new("set", "langston.trade.set_prices", "Put a price on ships, or on an exchange's goods", cost=2),
    new("shell", "langston.commands.shell", "Use the host's shell for a while", access=ANYONE),
    new("ship", "langston.commands.ship", "List your ships", cost=1),
    rewritten("spy", "langston.war.spy_from", bills_itself=True),
    rewritten("telegram", "langston.commands.telegram", summary="Write to another country, or pray"),
    new("trade", "langston.trade.trade", "See what is for sale, and buy", cost=2),
    new("treaty", "langston.treaties.list_treaties", "List your treaties", cost=1),
    rewritten("unload", "langston.fleets.unload"),
    rewritten("update", "langston.commands.update", cost=0),
    new("vote", "langston.treaties.vote", "Sign or refuse a treaty", cost=2),
    rewritten("weather", "langston.weather.weather"),
)


class _ManualRecords(AmigaRecords):
    def _local_only(self) -> set[int]:
        return state.local_only_in(self.read(state.LOCAL_ONLY))

    def legend(self) -> Legend:
        """`spy` names the sector that the spies leave."""
        usual = super().legend()
        actions = [replace(each, subject="own") if each.label == "Spy" else each for each in usual.actions]
        return replace(usual, actions=actions)


class Manual1978(AmigaEdition):
    has_robots = False
    first_steps = """
You begin with two sanctuaries, at x,y 0,0 and 1,0. Try these:
  map -3:4,-3:3     the land around you: - is wilderness, . sea, ^ mountain
  census #          what your sectors hold
  move c 0,0 20     send out 20 civilians: steer with u d l r, and end with e
  designate 0,1 m   make a sector that you have settled a mine
  info overview     the manual
  bye               leave; the game is saved after every line
The prompt shows the minutes that you have used today, and then your BTUs.
"""

    def maker(self) -> type[Maker]:
        return LangstonMaker

    def records(self, files: Files) -> Records:
        return _ManualRecords(self, files)

    def check_files(self, contents: Contents) -> None:
        state.check_files(contents)


_OWN = Manual1978(
    "langston",
    COMMANDS,
    banner="langston.banner",
    columns_first=True,
    interrupt_cancels=True,
    realms=4,
    fixes=frozenset(Fix),
    sector_letters=ALL_SECTOR_LETTERS,
    # The prompt and the syntax
    obey=host.obey_with_pipes,
    command_prompt=commands.command_prompt,
    read_conditions=commands.read_conditions,
    ask_item=commands.ask_item,
    read_ships=commands.read_ships,
    announce_telegrams=commands.announce_telegrams,
    prove_ownership=government.prove_ownership,
    # The economy
    update_sector=update.update_sector,
    pressure_at=sky.pressure_at,
    country_technology_factor=figures.country_technology_factor,
    building_price=figures.building_price,
    can_seize=government.can_seize,
    show_power_table=commands.show_power_table,
    # Travel
    may_take_from=commands.may_take_from,
    may_unload=update.may_unload,
    cost_in_weather=figures.cost_in_weather,
    sailing_cost=figures.sailing_cost,
    after_hurricane=sky.after_hurricane,
    cost_paid=figures.cost_paid,
    fuel_up=figures.fuel_up,
    mobility_from_fuel=figures.mobility_from_fuel,
    landing_chance=figures.landing_chance,
    flight_cost=figures.flight_cost,
    can_circle=figures.can_circle,
    # War, and the treaties that it breaks
    salvo_damage=figures.salvo_damage,
    joins_in=war.joins_in,
    before_firing=war.before_firing,
    after_firing=war.after_firing,
    torpedo_damage=figures.torpedo_damage,
    fight_for=war.fight_for,
    fight_on_land=war.fight_on_land,
    send_boarders=war.send_boarders,
    new_ship=war.new_ship,
)
RULES = common.with_common_replacements(_OWN)
