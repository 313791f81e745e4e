"""A crowded world, where nearly any order has something to act on."""

import random

from empire_formats.enums import Item, LoanState, SectorType, ShipType
from empire_formats.records import Loan
from empire_port.chance import Generator
from empire_port.creation.factors import starting_weather
from support.table import NAMES, SIZE, START, Table

REACH = 4  # all land and ships lie this near to absolute 0,0, across both seams
_BUILT = [kind for kind in SectorType if kind not in (SectorType.SEA, SectorType.SANCTUARY)]
_CAPITALS = {1: (0, 0), 2: (1, 1), 3: (-1, 1)}


def rich_table(seed, rules=None):
    """Three countries with their sectors shuffled together among lakes, and fleets of every kind."""
    chance = random.Random(seed)
    table = Table(rules, weather=starting_weather(SIZE, Generator(seed)), max_btus=500)
    places = [(row, column) for row in range(-REACH, REACH + 1) for column in range(-REACH, REACH + 1)]
    for place in places:
        kind = chance.choice([*_BUILT, *[SectorType.SEA] * 8, *[SectorType.HARBOR, SectorType.FORTRESS] * 2])
        if kind == SectorType.SEA:
            table.put(*place, kind)
            continue
        goods = {item.name.lower(): chance.choice([0, 3, 40, 127]) for item in Item}
        goods["civilians"] = chance.choice([1, 60, 127])
        table.put(
            *place,
            kind,
            owner=chance.choice([1, 2, 3]),
            iron=chance.randrange(128),
            gold=chance.randrange(128),
            production=chance.choice([0, 127, 127]),
            plague_stage=chance.choice([0] * 9 + [1, 2, 3]),
            **goods,
        )
    for number, (row, column) in _CAPITALS.items():
        table.put(
            row, column, SectorType.CAPITAL, owner=number, civilians=127, military=60, guns=9, shells=50
        )
        table.set_country(number, capital_row=row % SIZE, capital_column=column % SIZE)
        table.set_country(number, money=30000, technology=chance.choice([0, 80, 900]), btus=500)
    waters = [place for place in places if table.sector(*place).type in (SectorType.SEA, SectorType.HARBOR)]
    for owner in _CAPITALS:
        for kind in ShipType:
            holds = {"crew": 10, "shells": 10, "guns": 1, "planes": 9 * (kind == ShipType.CARRIER)}
            table.launch(*chance.choice(waters), kind, owner, technology=100, **holds)
        lender = owner % 3 + 1
        table.game.loans[owner - 1] = Loan(START, START, 900, 0, 2, 20, lender, owner, LoanState.OUTSTANDING)
    table.set_world(next_loan=len(NAMES) - 1)
    return table
