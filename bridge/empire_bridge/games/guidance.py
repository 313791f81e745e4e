"""`/guide`, and whether it speaks at every prompt. Its advice is not even imported while it is off."""

from collections.abc import Iterator

from empire_bridge.seats.attended import AttendedSeat
from empire_bridge.store import NoteKind
from empire_formats.errors import EmpireError

_IS_ON = NoteKind("guide", bool)  # by country
_USES_TO_LEARN = 2  # after which a command comes without its explanation


def _is_on(seat: AttendedSeat) -> bool:
    game = seat.game
    return game.notes.get(_IS_ON, str(seat.country), game.settings.solo_country == seat.country)


def set_guide(seat: AttendedSeat, is_on: bool) -> None:
    seat.game.notes.put(_IS_ON, str(seat.country), is_on)


def guide_remark(seat: AttendedSeat) -> str:
    if not _is_on(seat):
        return ""
    from empire_bridge.scripting.guide import advise

    advice, typed = advise(seat), [line.split()[:1] for _, line in seat.history]
    is_learnt = typed.count(advice.command.split()[:1]) >= _USES_TO_LEARN and typed[-1] != ["/guide"]
    return advice.as_text(explained=not is_learnt)


def guide_command(seat: AttendedSeat, setting: str) -> Iterator[str]:
    from empire_bridge.scripting.guide import advise

    if setting.lower() not in ("", "on", "off"):
        raise EmpireError("Use: /guide for the next step, /guide on for one at every prompt, or /guide off.")
    advice = advise(seat)
    if setting:
        set_guide(seat, setting.lower() == "on")
    if setting.lower() == "off":
        yield "The guide is off. /guide still gives the next step.\n"
    elif not (_is_on(seat) and seat.is_person):  # or else it comes with the prompt
        yield advice.as_text() + "/guide on gives the next step at every prompt.\n"
