"""`fixup`: the deity's editor of records. It is a program of its own, and checks nothing."""

from typing import Generic, TypeVar

from empire_formats.codec import Record
from empire_formats.langston_1980 import names
from empire_formats.langston_1980.enums import Designation
from empire_formats.langston_1980.records import (
    LoanRecord,
    NationRecord,
    SectorRecord,
    ShipRecord,
    TreatyRecord,
)
from empire_port.arithmetic import remainder, s8, s16
from empire_port.editions.langston_1980.pdp11 import Real, parse_real, to_long
from empire_port.editions.langston_1980.state.overlay import ANSWER_SIZE
from empire_port.editions.langston_1980.state.player import Representative
from empire_port.editions.langston_1980.state.site import PRIVILEGED_USER
from empire_port.editions.langston_1980.state.storage import overlaid, write_if_present
from empire_port.editions.langston_1980.state.typed import integer, split_number
from empire_port.editions.langston_1980.tables import GOODS

R = TypeVar("R", bound=Record)

# His label for each field, in the order that they are asked.
_NATION = {
    "btu": "btus", "nuid": "user", "playing": "terminal", "tgms": "unannounced",
    "xcap": "capital_x", "ycap": "capital_y", "stat": "rank", "dayno": "day",
}  # fmt: skip
_REALM = {" xl": "left", " xh": "right", " yl": "top", " yh": "bottom"}
_SECTOR_STOCKS = {
    "owned": "owner", "desig": "designation", "effic": "efficiency", "miner": "minerals", "gmin": "gold",
    "civil": "civilians", "milit": "military", "shell": "shells", "guns": "guns", "plane": "planes",
    "ore": "ore", "gold": "bars",
}  # fmt: skip
_SECTOR_STATE = {
    "prdct": "production", "contr": "contract", "chkpt": "checkpoint", "dfend": "defender",
    "mobil": "mobility", "p_stage": "plague", "p_time": "plague_time", "lstup": "updated",
}  # fmt: skip
_SHIP = {
    "own": "owner", "type": "hull", "effc": "efficiency", "xp": "x", "yp": "y", "fleet": "fleet",
    "crew": "crew", "shels": "shells", "gun": "guns", "plns": "planes", "or": "ore", "gld": "bars",
    "spric": "price", "mbl": "mobility", "lstp": "updated",
}  # fmt: skip
_TREATY = {"cna": "proposer", "cnb": "partner", "acond": "proposer_clauses", "bcond": "partner_clauses"}
_LOAN = {
    "loner": "lender",
    "lonee": "borrower",
    "irate": "rate",
    "ldur": "days",
    "amtpaid": "paid",
    "amtdue": "amount",
}


class _Form:
    """The questions about one record. Return keeps a field, x keeps the rest, and w wipes the rest."""

    def __init__(self, player: Representative) -> None:
        self._player = player
        self.is_over = self.is_wiping = self.is_changed = False

    async def number(self, label: str, value: int, wiped: int = 0) -> int:
        answer = await self._ask(f"  {label:>6} {value}  ")
        if answer.startswith("w"):
            self.is_over = self.is_wiping = True
        return wiped if self.is_wiping else integer(answer) if answer else value

    async def numbers(
        self, record: Record, fields: dict[str, str], wiped: dict[str, int] | None = None
    ) -> None:
        for label, field in fields.items():
            setattr(
                record, field, await self.number(label, getattr(record, field), (wiped or {}).get(field, 0))
            )

    async def long(self, label: str, value: int) -> int:
        answer = await self._ask(f"  {label:>5} {value}  ")
        return to_long(parse_real(answer)) if answer else value

    async def level(self, label: str, value: float) -> float:
        answer = await self._ask(f"  {label:>5} {Real(value):.2f}  ")
        return parse_real(answer).single() if answer else value

    async def text(self, value: str) -> str:
        """Empty to keep it."""
        return await self._ask(f"{value}  ")

    async def _ask(self, question: str) -> str:
        answer = "" if self.is_over else await self._player.ask(question)
        if answer.startswith("x"):
            self.is_over, answer = True, ""
        self.is_changed |= bool(answer)
        return answer


class _Drawer(Generic[R]):
    """A file, and the last record read from it."""

    def __init__(self, player: Representative, name: str, record: R, offset_bits: int = 16) -> None:
        self._player, self._name, self._mask = player, name, (1 << offset_bits) - 1
        self._offset = 0
        self.record = record

    def read(self, index: int) -> int:
        """Gives the bytes read, or -1 if there is no file."""
        size, content = self.record.codec.size, self._player.files.read(self._name)
        self._offset = index * size & self._mask
        data = (content or b"")[self._offset : self._offset + size]
        self.record = overlaid(self.record, data)
        return -1 if content is None else len(data)

    def read_whole(self, index: int, kind: str = "one") -> bool:
        if not (is_whole := (found := self.read(index)) == self.record.codec.size):
            message = "fixup.short_nation" if kind == "nation" else "fixup.short_record"
            self._player.say(message, bytes=found)
        return is_whole

    def write_if(self, is_changed: bool) -> None:
        if is_changed:
            write_if_present(
                self._player.files, self._name, self._offset, self.record.codec.encode(self.record)
            )
            self._player.write("Rewritten\n")


async def fixup(player: Representative) -> None:
    if not player.site.is_privileged:
        player.write(f"{player.site.user} != {PRIVILEGED_USER}\n")
        return
    answers, player.overlay.answer = player.overlay.answer, bytearray(ANSWER_SIZE + 2)
    nations = _Drawer(player, names.NATIONS, NationRecord.blank())
    sectors = _Drawer(player, names.SECTORS, SectorRecord.blank(), offset_bits=25)
    ships = _Drawer(player, names.SHIPS, ShipRecord.blank())
    treaties = _Drawer(player, names.TREATIES, TreatyRecord.blank())
    loans = _Drawer(player, names.LOANS, LoanRecord.blank())
    while True:
        nations.read(0)
        player.write(f"Curup is {Real(player.now) / 1800 - Real(nations.record.created):.0f}\n")
        match (await player.ask(player.text("fixup.menu")))[:1]:
            case "1":
                await _edit_nations(player, nations)
            case "2":
                await _edit_sectors(player, nations, sectors)
            case "3":
                await _edit_ships(player, ships)
            case "4":
                await _edit_treaties(player, treaties)
            case "5":
                await _edit_loans(player, loans)
            case "":
                break
            case _:
                player.write("Huh?\n")
    date = player.date(player.now)
    player.write(date[:-5] + player.site.zone(player.now) + date[-5:])
    player.overlay.answer = answers


async def _edit_nations(player: Representative, drawer: _Drawer[NationRecord]) -> None:
    while answer := await player.ask("#? "):
        if not drawer.read_whole(number := integer(answer)):
            continue
        form, nation = _Form(player), drawer.record
        if name := await form.text(nation.name):
            nation = nation.with_name(name)
        if not player.site.hashes_passwords and (password := await form.text(nation.password)):
            nation = nation.with_password(password)
        await form.numbers(nation, _NATION)
        nation.minutes = nation.minutes & ~0xFF | await form.number("minused", s8(nation.minutes)) & 0xFF
        for index, realm in enumerate(nation.realms):
            player.write("" if form.is_over else f"nat_b[{index}]\n")
            await form.numbers(realm, _REALM)
        nation.btus_counted = await form.long("date", nation.btus_counted)
        nation.money = await form.long("money", nation.money)
        for index in (0, 1):
            nation.stances[index] = await form.number(f"relate[{index}]", nation.stances[index])
        nation.technology = await form.level("t_level", nation.technology)
        nation.research = await form.level("r_level", nation.research)
        if number == 0:
            nation.created = await form.level("up_off", nation.created)
        drawer.record = nation
        drawer.write_if(form.is_changed)


async def _edit_sectors(
    player: Representative, nations: _Drawer[NationRecord], drawer: _Drawer[SectorRecord]
) -> None:
    if not (answer := await player.ask("Offset as country #? ")) or not nations.read_whole(
        integer(answer), "nation"
    ):
        return
    while answer := await player.ask("x,y? "):
        x, rest = split_number(answer)
        if not rest.startswith(","):
            player.write("format is x,y\n")
            continue
        x = remainder(s16(x + nations.record.capital_x + player.width), player.width)
        y = remainder(
            s16(split_number(rest[1:])[0] + nations.record.capital_y + player.height), player.height
        )
        index = y * player.width + x
        drawer.read(index)
        player.write(f"Sector {x}, {y}\n")
        form, sector = _Form(player), drawer.record
        land = Designation.WILDERNESS if sector.designation > Designation.MOUNTAIN else sector.designation
        await form.numbers(
            sector, _SECTOR_STOCKS, {"designation": land, "minerals": sector.minerals, "gold": sector.gold}
        )
        for goods in GOODS:
            sector.deliveries[goods.number] = await form.number(
                f"{goods.letter}_use", sector.deliveries[goods.number]
            )
        await form.numbers(sector, _SECTOR_STATE)
        drawer.write_if(form.is_changed and index >= 0)


async def _edit_ships(player: Representative, drawer: _Drawer[ShipRecord]) -> None:
    while answer := await player.ask("#? "):
        drawer.read_whole(integer(answer))
        player.write(f"Ship #{integer(answer)}\n")
        form = _Form(player)
        await form.numbers(drawer.record, _SHIP)
        drawer.write_if(form.is_changed)


async def _edit_treaties(player: Representative, drawer: _Drawer[TreatyRecord]) -> None:
    while answer := await player.ask("#? "):
        drawer.read_whole(integer(answer))
        form, treaty = _Form(player), drawer.record
        await form.numbers(treaty, _TREATY)
        treaty.expires = await form.long("exp", treaty.expires)
        drawer.write_if(form.is_changed)


async def _edit_loans(player: Representative, drawer: _Drawer[LoanRecord]) -> None:
    while answer := await player.ask("#? "):
        drawer.read_whole(integer(answer))
        form, loan = _Form(player), drawer.record
        await form.numbers(loan, _LOAN)
        loan.last_payment = await form.long("lastpay", loan.last_payment)
        loan.due = await form.long("duedate", loan.due)
        drawer.write_if(form.is_changed)
