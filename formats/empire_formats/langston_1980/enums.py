"""The codes in the records."""

from enum import IntEnum

DESIGNATION_LETTERS = ".^s-cudimghw*atfr+)!#=bx"


class Designation(IntEnum):
    SEA = 0
    MOUNTAIN = 1
    SANCTUARY = 2
    WILDERNESS = 3
    CAPITAL = 4
    URBAN = 5
    DEFENSE_PLANT = 6
    SHELL_INDUSTRY = 7
    MINE = 8
    GOLD_MINE = 9
    HARBOR = 10
    WAREHOUSE = 11
    AIRFIELD = 12
    AGRIBUSINESS = 13
    TECHNICAL_CENTER = 14
    FORTRESS = 15
    RESEARCH_LAB = 16
    HIGHWAY = 17
    RADAR = 18
    WEATHER_STATION = 19
    BRIDGE_HEAD = 20
    BRIDGE_SPAN = 21
    BANK = 22
    EXCHANGE = 23


class Hull(IntEnum):
    PT_BOAT = 0
    MINESWEEP = 1
    DESTROYER = 2
    SUBMARINE = 3
    FREIGHTER = 4
    TENDER = 5
    BATTLESHIP = 6
    CARRIER = 7


class Rank(IntEnum):
    """A country's status. Each may use the commands of all those below it."""

    DEAD = 0
    VISITOR = 1
    NEW = 2
    NO_CAPITAL = 3
    NORMAL = 4
    DEITY = 7


class Stance(IntEnum):
    NEUTRAL = 0
    ALLIED = 1
    HOSTILE = 2
    AT_WAR = 3


class Infection(IntEnum):
    """Plague counts down from EXPOSED."""

    HEALTHY = 0
    DYING = 1
    INFECTIOUS = 2
    INCUBATING = 3
    EXPOSED = 4


class Clause(IntEnum):
    """The bit for each thing that a treaty can forbid."""

    ATTACK_SHIPS = 1
    SHELL_SHIPS = 2
    ATTACK_LAND = 4
    SHELL_LAND = 8
    SPY = 16
    ENLIST = 32
    RADAR = 64
    BUILD = 128


class Verb(IntEnum):
    """What an item of news says that its actor did."""

    NOTHING = 0
    WON_SECTOR = 1
    REPULSED = 2
    SPY_SHOT = 3
    SENT_TELEGRAM = 4
    SIGNED_TREATY = 5
    MADE_LOAN = 6
    REPAID_LOAN = 7
    MADE_SALE = 8
    GRANTED_LAND = 9
    SHELLED_LAND = 10
    SHELLED_SHIP = 11
    TOOK_EMPTY_LAND = 12
    WAS_TORPEDOED = 13
    FIRED_BACK = 14
    BROKE_SANCTUARY = 15
    BOMBED_LAND = 16
    BOMBED_SHIP = 17
    BOARDED_SHIP = 18
    REPELLED_BOARDING = 19
    FIRED_FLAK = 20
    SEIZED_SECTOR = 21
    HONORED_TREATY = 22
    BROKE_TREATY = 23
    DISSOLVED = 24
    HIT_MINE = 25
    DECLARED_ALLIANCE = 26
    DECLARED_NEUTRALITY = 27
    DECLARED_WAR = 28
    ENDED_ALLIANCE = 29
    ENDED_WAR = 30
    STORM_ON_LAND = 31
    STORM_AT_SEA = 32
    PLAGUE_OUTBREAK = 33
    PLAGUE_DEATHS = 34
    CHANGED_NAME = 35
