"""What must change in a game on its way to or from an Amiga: its layout, its times and its passwords."""

from dataclasses import dataclass, field, replace
from typing import Any, Self, get_args

from empire_bridge.saves.save import AnyGame, LangstonSave, TimeChoice
from empire_bridge.store import Settings
from empire_bridge.store.host_time import utc_time
from empire_bridge.store.passwords import make_up_password
from empire_formats import clock, names, times
from empire_formats.damage import fill_to_counters, forget_missing_telegrams
from empire_formats.editions import AMIGA_2_0, AMIGA_2_2W, SaveLayout, split_numbered
from empire_formats.errors import EmpireError
from empire_formats.langston_1980.names import EDITION as LANGSTON_1980
from empire_formats.logins import log_everyone_off, restore_logins
from empire_formats.translation import SetAside, to_2_0, to_2_2w
from empire_port.editions import ruleset
from empire_port.state.files import Files

TIMES: tuple[str, ...] = get_args(TimeChoice)

DAYS_SHIFTED = "days_shifted"
_LOGGED_ON = "was_logged_on"
_SET_ASIDE = AMIGA_2_2W.name
_ORIGINAL_FILES = (*names.REQUIRED, *names.HOST_TEXTS, names.POWER, names.LOG, names.PATHS)


@dataclass
class Draft:
    """A game on its way to a destination, with an account of what was done to it."""

    files: dict[str, bytes]
    edition: SaveLayout  # means nothing for a game of langston-1980
    settings: Settings
    is_from_amiga: bool
    notes: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)
    new_passwords: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, save: AnyGame) -> Self:
        is_langstons = isinstance(save, LangstonSave)
        settings = save.settings or Settings(LANGSTON_1980 if is_langstons else AMIGA_2_0.name)
        if is_langstons != (settings.rules == LANGSTON_1980):
            raise EmpireError(f"settings.rules: {settings.rules} does not fit this game's layout")
        edition = AMIGA_2_0 if isinstance(save, LangstonSave) else save.edition
        if is_hashed(settings) and edition is not AMIGA_2_0:
            raise EmpireError(f"settings.salt: a game in the layout of {edition.name} has no digests")
        is_from_amiga = save.settings is None and not is_langstons
        return cls(dict(save.files), edition, replace(settings, extras=dict(settings.extras)), is_from_amiga)

    @property
    def extras(self) -> dict[str, Any]:
        return self.settings.extras


def is_hashed(settings: Settings) -> bool:
    return bool(settings.salt) and not settings.clear_passwords


def for_live_game(draft: Draft, time: TimeChoice, clear_passwords: bool) -> None:
    rules = ruleset(draft.settings.rules, draft.settings.fixes)  # refuses a name that this release lacks
    rules.check_files(draft.files)
    if draft.edition is AMIGA_2_2W:
        draft.files, aside = to_2_0(draft.files)
        draft.edition, draft.extras[_SET_ASIDE] = AMIGA_2_0, aside.to_json()
        draft.lost += aside.changes_to_play()
        draft.notes.append(
            f"This save of 2.2w will be played by the rules of 2.0. "
            f"Its extra fields are kept for --to {_SET_ASIDE}."
        )
    draft.files, notes = forget_missing_telegrams(draft.files, draft.edition)
    draft.notes += notes
    if draft.is_from_amiga:
        _free_countries(draft)
    if draft.settings.original:
        draft.notes.append(f"The game takes its wording and manual from {draft.settings.original}.")
    if time != "keep":
        _shift_to_now(draft)
    if clear_passwords:
        _replace_digests(draft)
        draft.settings = replace(draft.settings, clear_passwords=True, salt="")
    if draft.settings.clear_passwords:
        draft.notes.append("Passwords are stored in the clear, as the original stored them.")
    elif not draft.settings.salt:
        draft.notes.append(
            "Passwords work as before, but are stored as digests. An export will set new ones."
        )


def for_amiga(draft: Draft, edition: SaveLayout | None, time: TimeChoice) -> None:
    """With no edition, the game goes back to the one that it came from."""
    _refuse_other_rules(draft)
    if draft.settings.fixes:
        draft.lost.append(f"the fixes, which no Amiga program has: {', '.join(draft.settings.fixes)}")
    _replace_digests(draft)
    draft.files, notes = fill_to_counters(draft.files, draft.edition)
    draft.notes += notes
    # What was set aside has the times of before the shift, so the layout changes with the shift undone.
    days = _days_shifted(draft)
    draft.files = times.shift_days(draft.files, draft.edition, -days) if days else draft.files
    if isinstance(marks := draft.extras.pop(_LOGGED_ON, None), dict) and draft.edition is AMIGA_2_0:
        draft.files = restore_logins(draft.files, marks)
    _change_layout(draft, edition or (AMIGA_2_2W if _SET_ASIDE in draft.extras else draft.edition))
    if time == "auto":
        _note_shift_undone(draft, days)
    else:
        draft.files = times.shift_days(draft.files, draft.edition, days)
        set_time_for_export(draft, time)
    if others := sorted(draft.extras.keys() - {DAYS_SHIFTED, _SET_ASIDE}):
        draft.notes.append(f"The host's settings stay with the source: {', '.join(others)}.")


def for_langston(draft: Draft) -> None:
    if draft.settings.rules != LANGSTON_1980:
        raise EmpireError(
            f"this game has the {draft.settings.rules} rules, and {LANGSTON_1980} is another game"
        )
    if draft.settings.fixes:
        draft.lost.append(f"the fixes, which his programs lack: {', '.join(draft.settings.fixes)}")
    _replace_digests(draft)


def set_time_for_export(draft: Draft, time: TimeChoice) -> None:
    if time == "now":
        _shift_to_now(draft)
    elif time == "auto" and (days := _days_shifted(draft)):
        draft.files = times.shift_days(draft.files, draft.edition, -days)
        _note_shift_undone(draft, days)


def _free_countries(draft: Draft) -> None:
    draft.files, marks = log_everyone_off(draft.files)
    if marks:
        draft.extras[_LOGGED_ON] = marks
        draft.notes.append(f"Logged off the countries that were on when it was saved: {', '.join(marks)}.")


def _refuse_other_rules(draft: Draft) -> None:
    if draft.settings.rules != AMIGA_2_0.name:
        extra = [name for name in draft.files if name not in _ORIGINAL_FILES and not split_numbered(name)[0]]
        state = f", nor for the state in {', '.join(extra)}" if extra else ""
        raise EmpireError(
            f"this game has the {draft.settings.rules} rules. An Amiga save has no place for a choice of "
            f"rules{state}, so an Amiga would play it as another game. --to json keeps all of it"
        )


def _change_layout(draft: Draft, edition: SaveLayout) -> None:
    aside = SetAside.from_json(draft.extras[_SET_ASIDE]) if _SET_ASIDE in draft.extras else SetAside()
    if edition is AMIGA_2_2W and draft.edition is AMIGA_2_0:
        draft.files, lost = to_2_2w(draft.files, aside)
        draft.lost += lost
    elif edition is AMIGA_2_0:
        if draft.edition is AMIGA_2_2W:
            draft.files, aside = to_2_0(draft.files)
        draft.lost += aside.settings() + aside.changes_to_play()
    if edition is not draft.edition:
        draft.notes.append(f"Changed the layout from {draft.edition.name} to {edition.name}.")
    draft.edition = edition


def _days_shifted(draft: Draft) -> int:
    days = draft.extras.get(DAYS_SHIFTED, 0)
    if type(days) is not int:
        raise EmpireError(f"settings.extras.{DAYS_SHIFTED}: expected a whole number, found {days!r}")
    return days


def _note_shift_undone(draft: Draft, days: int) -> None:
    draft.extras.pop(DAYS_SHIFTED, None)
    if days:
        draft.notes.append(f"Moved every stored time back by {days:,} game days, undoing the import's shift.")


def _shift_to_now(draft: Draft) -> None:
    if draft.settings.rules != AMIGA_2_0.name:
        draft.notes.append(f"Times are as they were: those of a {draft.settings.rules} game are never moved.")
        return
    now = draft.settings.game_time(utc_time())
    last, day = times.last_activity(draft.files, draft.edition), times.day_length(draft.files, draft.edition)
    days = (now - last) // day
    if days <= 0:
        draft.notes.append(f"Times are as they were: the game was last active on {clock.format_time(last)}.")
        return
    draft.files = times.shift_days(draft.files, draft.edition, days)
    draft.extras[DAYS_SHIFTED] = _days_shifted(draft) + days
    draft.notes.append(
        f"Moved every stored time forward by {days:,} game days: the last activity, on "
        f"{clock.format_time(last)}, is now on {clock.format_time(last + days * day)}."
    )


def _replace_digests(draft: Draft) -> None:
    """A digest cannot be turned back into its password."""
    if not is_hashed(draft.settings):
        return
    rules = ruleset(draft.settings.rules)
    draft.files = rules.map_passwords(draft.files, lambda digest: digest and make_up_password())
    records = rules.records(Files(draft.files))
    owners = {f"{each.number} {each.name}": each.password for each in records.countries()}
    renewed = {"creation password": records.world().password} | owners
    draft.new_passwords = {owner: password for owner, password in renewed.items() if password}
