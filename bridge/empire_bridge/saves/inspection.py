"""Summing up and checking a save."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from empire_bridge.saves import langston
from empire_bridge.saves.adapting import DAYS_SHIFTED, is_hashed
from empire_bridge.saves.charts import Chart, chart_of
from empire_bridge.saves.save import AnyGame, Capture, LangstonSave, Save, StrPath
from empire_bridge.store import Settings, check_journal
from empire_formats import clock, names, times
from empire_formats.consistency import check_consistency, check_ship_counts
from empire_formats.destination import replace_file
from empire_formats.editions import split_numbered
from empire_formats.enums import Status
from empire_formats.errors import EmpireError
from empire_formats.langston_1980.folder import find_problems
from empire_formats.langston_1980.names import EDITION as LANGSTON_1980
from empire_port.discipline import printable


@dataclass
class Inspection:
    """Lines that are safe to print. A sound save has no `problems`, but may have `quirks`."""

    summary: list[str]
    problems: list[str]
    quirks: list[str]


def inspect(save: AnyGame | Capture, *, passwords: bool = False) -> Inspection:
    """Describe what `load` found, and check it. A live game's journal is replayed too."""
    quirks = []
    if isinstance(save, Capture):
        summary, problems = _describe_capture(save), []
    else:
        if isinstance(save, LangstonSave):
            version = _describe_rules(save.settings or Settings(LANGSTON_1980))
            summary = [_line(*each) for each in (("Version", version), *langston.describe_world(save))]
            problems, rows = find_problems(save.files), langston.country_rows(save)
        else:
            files, summary, rows = save.files, _describe_world(save, passwords), _country_rows(save)
            problems, quirks = check_consistency(files, save.edition), check_ship_counts(files, save.edition)
        if save.origin and save.origin.is_file():
            journal = check_journal(save.origin)
            outcome = journal.unchecked or (
                "do not replay" if journal.problems else "replay to the same state"
            )
            summary.append(_line("Journal", f"{journal.entries} entries: {outcome}"))
            problems += journal.problems
        summary += ["", *_table(rows, passwords and not is_hashed(save.settings or Settings()))]
    return Inspection([*map(safe_line, summary)], [*map(safe_line, save.dropped + problems)], quirks)


def draw_map(save: AnyGame | Capture, destination: StrPath) -> None:
    """Draw the sectors and a legend, as PNG or SVG by the destination's suffix. An older map is replaced."""
    draw_chart(chart_of(save), destination)


def draw_chart(chart: Chart, destination: StrPath) -> None:
    from empire_bridge.saves import drawing

    path = Path(destination)
    render = {".png": drawing.to_png, ".svg": drawing.to_svg}.get(path.suffix.lower())
    if render is None:
        raise EmpireError(f"{path}: a map's name must end in .png or .svg")
    replace_file(path, render(chart))


def safe_line(text: str) -> str:
    """Names come from players, and file names from archives."""
    return printable(text.replace("\n", "?")).encode(errors="replace").decode()


def _line(label: str, value: object) -> str:
    return f"{label + ':':<19}{value}"


def _when(time: int) -> str:
    return clock.format_time(time) if time else "never"


def _describe_capture(capture: Capture) -> list[str]:
    lines = [_line("Dumps", len(capture.dumps))]
    for dump in capture.dumps:
        whose = "the deity's" if any("owner" in sector for sector in dump.sectors) else "a player's"
        when = clock.format_time(dump.time) if dump.time else "no date"
        lines.append(f"  {when}: {len(dump.sectors)} sectors, in {whose} form")
    return lines


def _describe_world(save: Save, passwords: bool) -> list[str]:
    files, world, settings = save.files, save.world, save.settings or Settings()
    kinds = Counter(split_numbered(name)[0] for name in files)
    afloat = sum(1 for ship in save.ships if ship.owner)
    lines = [
        _line("Version", save.edition.name if save.settings is None else _describe_rules(settings)),
        _line("Size", f"{world.rows} x {world.columns}"),
        _line("Created", _when(world.created)),
        _line("Last active", _when(times.last_activity(files, save.edition))),
        _line("Game day", f"{names.ETUS_PER_DAY} updates of {world.seconds_per_etu} seconds"),
        _line("Countries", f"{world.country_count} of {world.max_countries}, counting the deity"),
        _line("Ships", f"{afloat} afloat of {world.next_ship} built"),
        _line("Records", f"fleets {world.next_fleet}, loans {world.next_loan}, offers {world.next_offer}"),
        _line("Files", f"{len(files)}; days of news {kinds['news']}, of propaganda {kinds['prop']}"),
    ]
    if winner := getattr(world, "last_winner", ""):
        lines.append(_line("Last winner", winner))
    if days := settings.extras.get(DAYS_SHIFTED):
        lines.append(_line("Times", f"moved forward by {days} game days on import"))
    if passwords and is_hashed(settings):
        lines.append(_line("Passwords", "stored as digests, so they cannot be shown"))
    elif passwords:
        lines.append(_line("Creation password", world.password))
    return lines


def _describe_rules(settings: Settings) -> str:
    return settings.rules + (f", with the fixes {', '.join(settings.fixes)}" if settings.fixes else "")


def _country_rows(save: Save) -> list[list[object]]:
    sectors = Counter(sector.owner for sector in save.sectors)
    ships = Counter(ship.owner for ship in save.ships if ship.owner)
    rows: list[list[object]] = [["#", "Name", "Status", "Sectors", "Ships", "Money", "Last on", "Password"]]
    for number, each in enumerate(save.countries):
        if each.name or each.status != Status.IDLE:
            status, held = Status(each.status).name.lower(), (sectors[number], ships[number], each.money)
            rows.append([number, each.name, status, *held, _when(each.last_on), each.password])
    return rows


def _table(cells: list[list[object]], passwords: bool) -> list[str]:
    rows = [[safe_line(str(cell)) for cell in (row if passwords else row[:-1])] for row in cells]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            f"{cell:{side}{width}}" for cell, side, width in zip(row, "><<>>><<", widths, strict=False)
        ).rstrip()
        for row in rows
    ]
