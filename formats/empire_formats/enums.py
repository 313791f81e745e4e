"""The one-byte codes that records hold."""

from enum import IntEnum


class Item(IntEnum):
    CIVILIANS = 0
    MILITARY = 1
    SHELLS = 2
    GUNS = 3
    PLANES = 4
    ORE = 5
    BARS = 6


class SectorType(IntEnum):
    SANCTUARY = 0
    WILDERNESS = 1
    SEA = 2
    MOUNTAIN = 3
    CAPITAL = 4
    URBAN = 5
    DEFENSE_PLANT = 6
    SHELL_INDUSTRY = 7
    MINE = 8
    GOLD_MINE = 9
    HARBOR = 10
    WAREHOUSE = 11
    TECHNICAL_CENTER = 12
    FORTRESS = 13
    RESEARCH_LAB = 14
    HIGHWAY = 15
    AIRPORT = 16
    RADAR = 17
    WEATHER_STATION = 18
    BRIDGE_HEAD = 19
    BRIDGE_SPAN = 20
    BANK = 21
    EXCHANGE = 22


class ShipType(IntEnum):
    PT_BOAT = 0
    SUBMARINE = 1
    BATTLESHIP = 2
    DESTROYER = 3
    FREIGHTER = 4
    MINESWEEPER = 5
    TENDER = 6
    CARRIER = 7


# The letter that stands for each code, in the code's order.
ITEM_LETTERS = "cmsgpob"
SECTOR_LETTERS = "s-.^cudimghwtfr+*)!#=bx"
SHIP_LETTERS = "psbdfmtc"


class Status(IntEnum):
    DEITY = 0
    ACTIVE = 1
    DEAD = 2
    RESIGNED = 3
    IDLE = 4
    VISITOR = 5


class Relation(IntEnum):
    NEUTRAL = 0
    ALLIED = 1
    WAR = 2


class Notify(IntEnum):
    TELEGRAM = 0
    MESSAGE = 1
    BOTH = 2


class LoanState(IntEnum):
    OFFERED = 0
    DECLINED = 1
    OUTSTANDING = 2
    PAID_UP = 3


class OfferState(IntEnum):
    SHIP = 0
    SECTOR = 1
    NONE = 2


class NewsType(IntEnum):
    NOTHING = 0
    WON_SECTOR = 1
    LOST_ATTACK = 2
    SPY_SHOT = 3
    SENT_TELEGRAM = 4
    SIGNED_TREATY = 5
    MADE_LOAN = 6
    REPAID_LOAN = 7
    MADE_SALE = 8
    GRANTED_SECTOR = 9
    SHELLED_SECTOR = 10
    SHELLED_SHIP = 11
    TOOK_UNOCCUPIED = 12
    SHIP_TORPEDOED = 13
    FIRED_BACK = 14
    BROKE_SANCTUARY = 15
    BOMBED_SECTOR = 16
    BOMBED_SHIP = 17
    BOARDED_SHIP = 18
    FAILED_BOARDING = 19
    FIRED_FLAK = 20
    SEIZED_SECTOR = 21
    HONORED_TREATY = 22
    VIOLATED_TREATY = 23
    DISSOLVED = 24
    HIT_MINE = 25
    DECLARED_ALLIANCE = 26
    DECLARED_NEUTRALITY = 27
    DECLARED_WAR = 28
    DISAVOWED_ALLIANCE = 29
    DISAVOWED_WAR = 30
    STORM_HIT_SECTOR = 31
    STORM_HIT_SHIP = 32
    PLAGUE_OUTBREAK = 33
    PLAGUE_DEATHS = 34
    CHANGED_NAME = 35
    DEPTH_CHARGED = 36
    DESTROYED = 37
    DESTROYED_BY_PLAGUE = 38
    DESTROYED_BY_HURRICANE = 39
