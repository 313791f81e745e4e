"""The stored records. Times are seconds from 1970, and `updated` is half hours from the world's creation.

Codes are plain signed bytes, since the deity can store any value in them.
"""

from collections.abc import Iterator
from typing import Annotated

from construct import Array, Int8sb

from empire_formats.codec import Record, record
from empire_formats.fields import S8, U8
from empire_formats.langston_1980.fields import Float, Long, PdpInteger, RawText, Word

NATION_COUNT = 8
REALM_COUNT = 4
NAME_SIZE = 20  # with the NUL
TELEGRAM_SIZE = 512  # with the NUL
POWER_ENTRIES = 32  # as a report is written. Those past NATION_COUNT mean nothing.

CONTRACT = 2  # in place of a delivery
PROPOSED = -1  # what has been paid on a loan that is not yet accepted
NO_FLEET = ord(" ")


@record
class RealmRecord(Record):
    """Inclusive, and counted from the capital."""

    left: S8
    right: S8
    top: S8
    bottom: S8


@record
class NationRecord(Record):
    stored_name: Annotated[str, RawText(NAME_SIZE)]
    stored_password: Annotated[str, RawText(NAME_SIZE)]  # which the game calls the representative
    btus: Word
    user: Word  # the Unix user who may play it; 0 is anyone
    terminal: S8  # its letter while logged on, else 0
    unannounced: S8  # telegrams
    capital_x: S8  # never wrapped
    capital_y: S8
    rank: S8
    day: S8  # of the year, modulo 128, on which `minutes` were used
    minutes: Word
    realms: Annotated[list[RealmRecord], Array(REALM_COUNT, RealmRecord.codec.layout)]
    btus_counted: Long
    money: Long
    stances: Annotated[list[int], Array(4, PdpInteger(2))]  # two bits toward each country
    technology: Float
    research: Float
    created: Float  # half hours from 1970; only the deity's is read

    @property
    def name(self) -> str:
        return self._string_at(0)

    @property
    def password(self) -> str:
        return self._string_at(NAME_SIZE)

    def with_name(self, name: str) -> "NationRecord":
        return self._with_string_at(0, name)

    def with_password(self, password: str) -> "NationRecord":
        return self._with_string_at(NAME_SIZE, password)

    # A string that is too long runs on into the fields after it.

    def _string_at(self, offset: int) -> str:
        return NationRecord.codec.encode(self)[offset:].partition(b"\0")[0].decode("latin-1")

    def _with_string_at(self, offset: int, text: str) -> "NationRecord":
        data = bytearray(NationRecord.codec.encode(self))
        data[offset : offset + len(text) + 1] = text.encode("latin-1") + b"\0"
        return NationRecord.codec.decode(bytes(data))


@record
class SectorRecord(Record):
    """Goods are counted in bundles where the designation packs them. At sea, `shells` are mines."""

    owner: S8
    designation: S8
    efficiency: S8
    minerals: S8
    gold: S8
    mobility: S8
    production: S8
    checkpoint: S8  # its code, or 0
    defender: S8  # the way to its fort: x in the high four bits and y in the low four, each signed
    contract: S8  # the price in per cent, or 0
    civilians: S8
    military: S8
    shells: S8
    guns: S8
    planes: S8
    ore: S8
    bars: S8
    unused: S8
    # For each of the goods: y in bits 0-1, x in bits 2-3, and the threshold / 8. In an exchange, its price.
    deliveries: Annotated[list[int], Array(7, Int8sb)]
    plague: S8
    plague_time: S8
    spare: Annotated[list[int], Array(3, Int8sb)]
    updated: Word  # 0 when unowned


@record
class ShipRecord(Record):
    owner: S8  # 0 is a free slot
    hull: S8
    efficiency: S8
    x: S8  # never wrapped
    y: S8
    fleet: S8  # a letter
    crew: S8
    shells: S8
    guns: S8
    planes: S8
    ore: S8
    bars: S8
    price: S8  # for each ton, or 0
    mobility: S8
    updated: Word


@record
class LoanRecord(Record):
    lender: S8
    borrower: S8
    rate: S8
    days: S8  # 0 is a free slot
    paid: Word
    amount: Word
    last_payment: Long
    due: Long


@record
class TreatyRecord(Record):
    proposer: S8  # 0 is a free slot
    partner: S8  # negated until it has accepted
    proposer_clauses: S8
    partner_clauses: S8
    expires: Long


@record
class NewsRecord(Record):
    actor: S8
    verb: S8
    victim: S8
    btus: S8  # of whoever wrote it
    time: Long


@record
class TelegramRecord(Record):
    """It is followed by its text."""

    sender: S8  # 0 is a bulletin
    spare: U8
    time: Long
    length: Word  # with the closing NUL


@record
class PowerDate(Record):
    """The head of the power report. The world's totals follow, and then each country's."""

    time: Long


@record
class PowerRecord(Record):
    sectors: Float
    efficiency: Float
    civilians: Float
    military: Float
    shells: Float
    guns: Float
    planes: Float
    ore: Float
    bars: Float
    ships: Float
    money: Float  # in thousands
    power: Float


def pack_telegram(sender: int, time: int, text: str) -> bytes:
    body = (text.encode("latin-1", "replace").partition(b"\0")[0] + b"\0")[:TELEGRAM_SIZE]
    return TelegramRecord.codec.encode(TelegramRecord(sender, 0, time, len(body))) + body


def unpack_telegrams(mail: bytes) -> Iterator[tuple[TelegramRecord, str]]:
    """Each with its text and the NUL. One whose length is impossible has no text, and is the last."""
    offset = 0
    while offset + TelegramRecord.codec.size <= len(mail):
        head = TelegramRecord.codec.decode(mail, offset)
        if not 0 <= head.length <= TELEGRAM_SIZE:
            yield head, ""
            return
        offset += TelegramRecord.codec.size + head.length
        yield head, mail[offset - head.length : offset].decode("latin-1")
