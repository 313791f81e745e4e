"""Reads sectors and ships off the screen, in our own wording, with no help from the game's sightings.

A fact is (subject, field, value). A sector's subject is its absolute place, and a ship's is its number.
"""

import re

from empire_formats.dump import DEITY_LINE, PLAYER_LINE
from empire_formats.enums import Item
from empire_port.state.terms import ALL_SECTOR_LETTERS, sector_name, ship_name

GOODS = tuple(item.name.lower() for item in Item)
_LETTERS = {sector_name(code): letter for code, letter in enumerate(ALL_SECTOR_LETTERS)}
_SHIPS = {ship_name(code): letter for code, letter in enumerate("psbdfmtc")}
_BUNDLES = {
    ("w", "shells"): 10,
    ("w", "guns"): 10,
    ("w", "ore"): 10,
    ("u", "civilians"): 10,
    ("b", "bars"): 4,
}
_ARROWS = ("^{}^", " {}/", " {}>", " {}\\", "v{}v", "/{} ", "<{} ", "\\{} ", " {} ")
_LISTED = ("efficiency", "iron", "gold", "mobility", *GOODS, "production")
_HOLDS = ("crew", "shells", "guns", "planes", "ore", "bars", "mobility")

_SLOTS = {
    "AT": r"(?P<at>-?\d+,-?\d+)",
    "KIND": f"(?P<designation>{'|'.join(_LETTERS)})",
    "SHIP": rf"(?P<kind>{'|'.join(_SHIPS)}) (?:#|number )(?P<number>\d+)",
    "OWNER": r"(?P<owner>\w+)",
    "NUM": r"(?P<number>\d+)",
}
# Each sentence, and what it says besides its slots. One with a number is about a ship.
_SENTENCES = [
    (r"Current sector: AT: (?:(?P<efficiency>\d+)% )?KIND$", {}),
    (r"^OWNER sector AT: a roughly (?P<efficiency>\d+)% efficient KIND\.", {}),
    (
        r"OWNER sector AT: a (?P<efficiency>\d+)% efficient KIND\. .*\n(?P<civilians>\d+) civilians, "
        r"(?P<military>\d+) soldiers, "
        r"(?P<shells>\d+) shells, (?P<guns>\d+) guns, (?P<planes>\d+) planes",
        {},
    ),
    (r"(?<![\d-])AT: (?P<efficiency>\d+)% KIND, held by about (?P<military>\d+)", {}),
    (r"(?<![\d-])AT (?P<efficiency>\d+)% KIND: designation\?", {}),
    (r"You have (?P<military>\d+) soldiers in AT\.", {"ours": True}),
    (r"Sector AT \(KIND\) threshold", {}),
    (r"cover AT$", {"defended": True}),
    (r"Sector AT is now yours", {"ours": True}),
    (r"has made you a gift of AT", {"ours": True}),
    (r"(?<![\d-])AT has held out against", {"ours": True}),
    (r"(?:bombed|passed over|flames on|put down in) your KIND at AT", {"ours": True}),
    (r"Bridge span built over AT", {"ours": True, "designation": "="}),
    (r"(?:leaves nobody in |Nobody is left in |You have deserted sector)AT", {"owner": 0}),
    (r"Another country holds AT", {"ours": False}),
    (r"You have lost AT to an \w+ by OWNER", {}),
    (r"^OWNER has taken AT", {}),
    (r"(?<![\d-])AT is open sea", {"designation": "."}),
    (r"The fortress at AT opens up", {"designation": "f"}),
    (r"^(?:OWNER )?SHIP (?:\((?P<efficiency>\d+)% efficient\) )?at AT$", {}),
    (r"^Snorkel at AT(?P<number>)$", {"kind": "s"}),
    (r"SHIP (?:stops|strikes a mine) at AT", {}),
    (r"Their SHIP at AT", {}),
    (r"Built SHIP at AT", {"ours": True}),
    (
        r"SHIP at AT: (?P<efficiency>\d+)%  crew (?P<crew>\d+)  guns: (?P<guns>\d+)  shells: (?P<shells>\d+)",
        {},
    ),
    (r"(?:You now own|The crew of) SHIP", {"ours": True}),
    (r"Boarders from OWNER have captured your SHIP", {}),
    (r"SHIP(?: sunk!| for \d+%, and down| of yours, and she is lost|! It sinks)", {"sunk": True}),
    (r"(?:hits |Hurricane damage to )SHIP(?: for \d+%)?!$", {"sunk": False}),
    (r"SHIP of yours!", {"sunk": False}),
    (r"Ship #NUM (?:is already a wreck|has already sunk)", {"sunk": True}),
]
_PATTERNS = [
    (re.compile(re.sub("|".join(_SLOTS), lambda slot: _SLOTS[slot[0]], sentence), re.MULTILINE), more)
    for sentence, more in _SENTENCES
]
_FIGURES = r"((?: +\d+%?){12})"
_CENSUS = re.compile(rf"^(?:([ \d]\d) )?([ $])([ *])([\d x]{{7}})([ %]) (.) {_FIGURES} +(-?\d+,-?\d+)$", re.M)
_CENSUS_BY_PLACE = re.compile(rf"^ *(-?\d+,-?\d+) *?([ $])([ *])([\d.]{{7}})([ %])  (.) {_FIGURES}$", re.M)
_DUMP = re.compile(r"^[0-9A-F]{4}.[0-9A-F]{40,}$", re.MULTILINE)
_SHIP_LINE = re.compile(
    rf"^ *(\d+)([ *]) ?({'|'.join(_SHIPS)}) *(-?\d+,-?\d+) +(\S) *(\d+)%((?: +-?\d+){{7,8}})$", re.MULTILINE
)
_RULER = re.compile(r"^((?:  [ \d-]+\n){2})\n((?:[-\d]\d.*\n)+)", re.MULTILINE)


class ScreenReader:
    def __init__(self, vantage, country, names, columns_first):
        self._vantage = vantage
        self._country = country
        self._names = names
        self._columns_first = columns_first
        self.facts = set()

    def read(self, text):
        for pattern, more in _PATTERNS:
            for found in pattern.finditer(text):
                self._sentence(found.groupdict(), more)
        for owner, *rest, place in _CENSUS.findall(text):
            self._census(place, *rest, owner=int(owner) if owner else self._country)
        for found in _CENSUS_BY_PLACE.findall(text):
            self._census(*found, owner=self._country or None)
        for line in _DUMP.findall(text):
            self._dump(line)
        for found in _SHIP_LINE.findall(text):
            self._ship(*found)
        return self

    def read_chart(self, text, *, routes_of=None):
        """A map, a radar scan or the routes of some goods, no more than 99 from the capital."""
        width = 3 if routes_of else 2
        for ruler, rows in _RULER.findall(text):
            first, second = (line[1 + width :: width] for line in ruler.splitlines())
            labels = list(map(str.__add__, first, second))
            for row, line in zip(
                _counted([each[:2] for each in rows.splitlines()]), rows.splitlines(), strict=True
            ):
                for across, column in enumerate(_counted(labels)):
                    start = 3 + across * width
                    self._cell(self._vantage.absolute(row, column), line[start : start + width], routes_of)
        return self

    def _cell(self, place, cell, routes_of):
        letter = cell[1] if routes_of else cell[0]
        if letter == "?":
            self._state(place, ours=False)
        elif letter != " " and not letter.isupper():
            self._state(place, designation=letter)
            if routes_of:
                route = [arrow.format(letter) for arrow in _ARROWS].index(cell)
                self._state(place, **{f"{routes_of}_route": route})

    def _place(self, typed):
        return self._vantage.absolute(*map(int, typed.split(",")[:: -1 if self._columns_first else 1]))

    def _state(self, subject, **fields):
        if fields.get("ours"):
            fields["owner"] = self._country
        if fields.get("owner") is not None:
            fields["ours"] = fields["owner"] == self._country != 0
        self.facts |= {(subject, field, value) for field, value in fields.items() if value is not None}

    def _sentence(self, slots, more):
        number, typed = slots.pop("number", None), slots.pop("at", None)
        place = typed and self._place(typed)
        meanings = {"designation": _LETTERS.get, "kind": _SHIPS.get, "owner": self._names.get}
        fields = {name: meanings.get(name, int)(value) for name, value in slots.items() if value} | more
        if number is None:
            self._state(place, **fields)
        else:
            self._state(int(number) if number else "contact", place=place, **fields)

    def _census(self, place, contract, checkpoint, routes, defended, letter, figures, owner):
        self._state(
            self._place(place),
            owner=owner,
            designation=letter,
            contracted=contract == "$",
            checkpointed=checkpoint == "*",
            defended=defended == "%",
            **dict(zip(_LISTED, map(int, figures.replace("%", "").split()), strict=True)),
            **{f"{g}_route": int(way) if way.isdigit() else 8 for g, way in zip(GOODS, routes, strict=True)},
        )

    def _dump(self, line):
        layout = DEITY_LINE if len(line) == DEITY_LINE.sizeof() else PLAYER_LINE
        fields, start = {}, 0
        for member in layout.subcons:
            fields[member.name], start = line[start : start + member.sizeof()], start + member.sizeof()
        letter = fields.pop("type")
        fields = {name: int(digits, 16) for name, digits in fields.items()}
        place = self._vantage.absolute(fields["row"], fields["column"])
        self._state(
            place,
            owner=fields.get("owner", self._country),
            designation=letter,
            defended=fields["defender"] != 0x88,
            **{name: bool(fields[name]) for name in ("contracted", "checkpointed")},
            **{name: fields[name] for name in _LISTED if name not in GOODS},
        )
        for goods in GOODS:
            size, is_exchange = _BUNDLES.get((letter, goods), 1), letter == "x"
            route = 8 if is_exchange else min(8, fields[f"{goods}_direction"])
            threshold = None if is_exchange else fields[f"{goods}_threshold"] * size
            said = {goods: fields[goods] * size, f"{goods}_route": route, f"{goods}_threshold": threshold}
            self._state(place, **said)

    def _ship(self, number, mark, name, place, fleet, efficiency, figures):
        figures = list(map(int, figures.split()))
        self._state(
            int(number),
            kind=_SHIPS[name],
            place=self._place(place),
            fleet=fleet,
            efficiency=int(efficiency),
            **({"technology": figures.pop(0), "sunk": mark == "*"} if len(figures) == 8 else {}),
            **dict(zip(_HOLDS, figures, strict=True)),
        )


def _counted(labels):
    """Below -9 a label has no room for its sign, so a run is known by its direction or by its one label."""
    first = int(labels[0])
    if first >= 10 and len(labels) > 1 and int(labels[1]) != first + 1:
        first = -first
    return range(first, first + len(labels))
