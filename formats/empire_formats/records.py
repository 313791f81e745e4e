"""The records of a 2.0 game, apart from the world's own. Times are Amiga seconds."""

from typing import Annotated

from construct import Array, Int8ub, Int16ub

from empire_formats.codec import Record, record
from empire_formats.enums import (
    Item,
    LoanState,
    NewsType,
    Notify,
    OfferState,
    Relation,
    SectorType,
    ShipType,
    Status,
)
from empire_formats.fields import S8, S16, S32, U8, U16, U32, Bool, Code, Letter, Name

COUNTRY_MAX = 45
REALM_MAX = 6
FLEET_MAX = 100
NAME_MAX = 31
TELEGRAM_MAX = 990  # with its closing NUL

NOBODY = COUNTRY_MAX  # the sender of the game's own telegrams, and the victim of victimless news
NO_DELIVERY = 8
NO_DEFENDER = 0x88
NO_FLEET = 0xFFFF
FLEET_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
UNASSIGNED = "*"  # the fleet letter of a ship in no fleet

PerItem = Annotated[list[int], Array(len(Item), Int8ub)]


@record
class Realm(Record):
    top: S16
    bottom: S16
    left: S16
    right: S16


@record
class Country(Record):
    last_on: U32
    minutes_left: U32
    telegrams_seen: U32  # offsets into its telegram file
    telegrams_end: U32
    money: S32
    capital_row: U16
    capital_column: U16
    technology: U16
    research: U16
    sector_count: U16
    btus: U16
    fleets: Annotated[list[int], Array(len(FLEET_LETTERS), Int16ub)]
    status: Annotated[Status, Code(Status)]
    name: Name
    password: Name
    realms: Annotated[list[Realm], Array(REALM_MAX, Realm.codec.layout)]
    relations: Annotated[list[Relation], Array(COUNTRY_MAX, Code(Relation))]
    logged_on: Bool
    notify: Annotated[Notify, Code(Notify)]


@record
class Sector(Record):
    last_update: U32
    ship_count: U16
    type: Annotated[SectorType, Code(SectorType)]
    checkpoint: S8
    owner: U8
    iron: U8
    gold: U8
    efficiency: U8
    mobility: U8
    production: U8
    price: U8  # of a contract, in nickels
    defender: U8  # the fortress's offset: (rows + 8) * 16 + (columns + 8)
    plague_stage: U8
    plague_time: U8
    direction: PerItem  # of deliveries, clockwise from up
    threshold: PerItem  # an exchange keeps its offer's number and its prices here
    bundles: PerItem


@record
class Ship(Record):
    last_update: U32
    price: U16
    technology: U16
    type: Annotated[ShipType, Code(ShipType)]
    fleet: Letter
    owner: U8
    efficiency: U8
    row: U8
    column: U8
    crew: U8
    shells: U8
    guns: U8
    planes: U8
    ore: U8
    bars: U8
    mobility: S8


@record
class Fleet(Record):
    count: U16
    ships: Annotated[list[int], Array(FLEET_MAX, Int16ub)]

    @property
    def members(self) -> list[int]:
        return self.ships[: self.count]

    @members.setter
    def members(self, ships: list[int]) -> None:
        self.count = len(ships)
        self.ships = ships + [0] * (FLEET_MAX - len(ships))


@record
class Loan(Record):
    last_payment: U32
    due: U32
    amount: U16
    paid: U16
    days: U8
    rate: U8
    lender: U8
    borrower: U8
    state: Annotated[LoanState, Code(LoanState)]


@record
class Offer(Record):
    state: Annotated[OfferState, Code(OfferState)]
    seller: U8
    subject: U16  # a ship's number, or an exchange's row * 256 + column


@record
class News(Record):
    time: U32
    type: Annotated[NewsType, Code(NewsType)]
    actor: U8
    victim: U8


@record
class PowerHead(Record):
    time: U32
    count: U16


@record
class PowerEntry(Record):
    country: U16
    sectors: U16
    civilians: U32
    military: U32
    shells: U32
    guns: U32
    planes: U32
    bars: U32
    efficiency: U32
    ships: U16
    tons: U32
    power: U32
    money: S32


@record
class TelegramHead(Record):
    """Followed by `length` bytes of text, the last a NUL."""

    recipient: U16
    sender: U16
    length: U16
    time: U32
