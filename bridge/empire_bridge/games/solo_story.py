"""What a solo game tells its player: the goal at each login, and once, how it ended."""

from collections.abc import Iterator
from itertools import cycle
from textwrap import fill

from empire_bridge.games.guidance import set_guide
from empire_bridge.seats.attended import AttendedSeat
from empire_bridge.seats.seat import Art
from empire_bridge.store import LiveGame, NoteKind
from empire_bridge.turns import victory
from empire_bridge.turns.schedule import current_turn
from empire_port.discipline import printable
from empire_port.editions.interface import CountryStatus

_END_TOLD = NoteKind("solo", bool), "end told"
_OWN_COLOUR, _RIVALS_COLOURS = "30;42", ("37;41", "37;45", "30;46", "30;43", "30;47")
_SEA, _WILDERNESS = (" .", "34"), (" -", "33")


def story_remark(seat: AttendedSeat) -> str:
    game, country = seat.game, seat.country or 0
    if game.notes.get(*_END_TOLD):
        return ""
    countries = game.records.countries()
    if victory.victory_notice(game) or countries[country].status != CountryStatus.ACTIVE:
        game.notes.put(*_END_TOLD, True)
        set_guide(seat, False)
        return _ending(game, country)
    if seat.history:
        return ""
    rivals = ", ".join(each.name for each in countries[1:] if each.number != country)
    return (
        f"\nIt is turn {current_turn(game)}. Your rivals: {rivals}.\n"
        f"{fill(victory.describe_goal(game))}\n"
        "Time runs only while you play, and `bye` leaves with everything saved.\n"
        "/help lists what you can do besides the game's own commands.\n"
    )


def _ending(game: LiveGame, country: int) -> Art:
    ranks = victory.final_standings(game) or victory.standings(game)
    colours = dict(zip((each.number for each in ranks), cycle(_RIVALS_COLOURS))) | {country: _OWN_COLOUR}
    cells = {None: _SEA, 0: _WILDERNESS} | {number: (f"{number:2}", each) for number, each in colours.items()}
    has_won = any(each.is_winner and each.number == country for each in ranks)
    notice = victory.victory_notice(game) or "Your country has fallen."
    lines = [
        [(f"\n{'VICTORY' if has_won else 'DEFEAT'}, in turn {current_turn(game)}", "1")],
        [(f"{fill(notice)}\n", "")],
        *([cells.get(owner, _WILDERNESS) for owner in row] for row in _owners_around(game, country)),
        [(f"\n   {'Country':24}{'Sectors':>8}{'Money':>12}{'Technology':>12}", "")],
        *(
            [
                cells[each.number],
                (f" {each.name:24.24}{each.sectors:8}{each.money:12,}{each.technology:12.0f}", ""),
            ]
            for each in ranks
        ),
        [("\nYou may play on. For a new game, name a new file: empire play next.db --solo", "")],
        [("For stronger rivals, add --strength normal, or hard.", "")] if has_won else [],
    ]
    parts = [(printable(text), colour) for line in lines for text, colour in (*line, ("\n", ""))]
    return Art(
        "".join(text for text, _ in parts),
        "".join(f"\x1b[{colour}m{text}\x1b[0m" if colour else text for text, colour in parts),
    )


def _owners_around(game: LiveGame, country: int) -> Iterator[list[int | None]]:
    """The whole world row by row, with the country's capital in the middle."""
    owners, vantage = game.records.owners(), game.records.vantage(country)
    rows, columns = (range(-size // 2, size // 2) for size in (vantage.rows, vantage.columns))
    for row in rows:
        places = (vantage.absolute(row, column) for column in columns)
        yield [owners[down * vantage.columns + across] for down, across in places]
