"""A legend must be true of its edition: the game takes each suggested command, and steps go where it says."""

import re

import pytest

from empire_formats.enums import SectorType, ShipType
from empire_port.editions import ruleset
from empire_port.sightings import Refusal, Whereabouts
from support.table import Table

EDITIONS = ("amiga-2.0", "amiga-1.0", "langston")
STOCKED = {"civilians": 90, "military": 60, "shells": 20, "guns": 5, "planes": 3, "production": 100}


def coast(name):
    """Wilderness to the left of column 1, with Beta's sector at 1,0, and sea from there on."""
    edition = ruleset(name)
    table = Table(edition, **getattr(edition.maker(), "factors", {}))
    for row in range(-2, 3):
        table.put(row, 1, SectorType.SEA)
        table.put(row, 2, SectorType.SEA)
    table.put(1, 0, SectorType.MINE, 2, civilians=5)
    table.launch(0, 1, ShipType.BATTLESHIP, 1, crew=30, shells=5, guns=2, technology=500)
    table.set_country(1, btus=90)
    return table, edition, table.engine.records.legend()


@pytest.mark.parametrize("name", EDITIONS)
def test_the_game_understands_every_action(name):
    for action in coast(name)[2].actions:
        table, edition, _ = coast(name)
        letter = "m" if action.subject == "ship" else (action.letters or "m")[0]
        table.put(1, -1, SectorType(edition.sector_letters.index(letter)), 1, **STOCKED)
        if "load" in action.command:
            table.put(0, 1, SectorType.HARBOR, 1, **STOCKED)
        command = action.command.format(
            place=edition.place(1, 0) if action.subject == "foreign" else edition.place(1, -1),
            target=edition.place(0, 0) if "deliver" in action.command else edition.place(1, 0),
            around=edition.place("-2:2", "-2:2"),
            route="u",
            ship=0,
            goods="c",
            amount=5,
            designation="g",
            ship_kind="p",
        )
        seat = table.sit()
        said = seat.type(command)
        assert not [seen for seen in seat.reply.sightings if isinstance(seen, Refusal)], (command, said)


@pytest.mark.parametrize("name", EDITIONS)
def test_each_step_goes_where_the_legend_says_at_about_its_cost(name):
    for step in coast(name)[2].steps:
        table, edition, legend = coast(name)
        table.put(5, 5, SectorType.MINE, 1, **STOCKED)
        seat = table.sit()
        said = seat.type(f"move c {edition.place(5, 5)} 50 {step.key}")
        assert Whereabouts(5 + step.down, 5 + step.across) in seat.reply.sightings
        cost = 50 * legend.terrains["m"].loads["c"] * legend.terrains["-"].march * step.cost
        assert 127 - float(re.search(r"<([\d.]+):", said)[1]) == pytest.approx(cost, abs=0.2)
