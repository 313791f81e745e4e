"""What `empire orders` and the web pages ask of the game's owner."""

from typing import Any

from empire_bridge.orders import queue, reports, running
from empire_bridge.seats.jobs import Owner, job
from empire_bridge.turns.hooks import Date
from empire_bridge.turns.schedule import current_turn, read_schedule
from empire_formats.errors import EmpireError


@job
def check_file(owner: Owner, country: int, text: str) -> dict[str, Any]:
    reading = queue.check(owner.game, country, text)
    return {"count": queue.count_orders(reading), "problems": reading.problems}


@job
def take_file(
    owner: Owner, country: int, text: str, remote: bool, replace: bool | None = None
) -> dict[str, Any]:
    """The file is accepted, whatever its mistakes, unless it has no order at all.

    To `replace` is first to withdraw all that waits for the same turn. With a schedule, that is the default,
    but for mailed orders, whose sender would never hear of it.
    """
    game = owner.game
    reading = queue.check(game, country, text)
    if not reading.orders:
        raise EmpireError(
            "\n".join(["There is no order in that file, so nothing was done.", *reading.problems])
        )
    scheduled, turn = read_schedule(game).orders_wait, current_turn(game)
    same_turn = [each for each in queue.waiting(game, country) if (each.turn > turn) == scheduled]
    replaced = [
        each for each in same_turn if replace or (replace is None and scheduled and not each.correspondent)
    ]
    for each in replaced:
        running.withdraw(game, each)
    batch = queue.submit(game, country, reading, remote=remote)
    if owner.hub:
        owner.hub.wake()
    accepted = f"Accepted {queue.count_orders(reading)}"
    if replaced:
        accepted += (
            f", in place of the {'file' if len(replaced) == 1 else f'{len(replaced)} files'} sent earlier"
        )
    return {"batch": batch.number, "accepted": accepted, "problems": reading.problems}


@job
def follow(owner: Owner, country: int, batch: int) -> dict[str, Any]:
    """`held` says when it will run, or `report` what came of it. With neither, ask again in a moment."""
    game = owner.game
    for each in queue.waiting(game, country):
        if each.number == batch:
            return {"held": queue.when_it_runs(game, each)} if running.is_held(game, each) else {}
    date = reports.batch_date(game, country, batch)
    return {"report": reports.batch_report(game, batch) if date else "It was withdrawn.\n"}


def tell(receipt: dict[str, Any], state: dict[str, Any]) -> str:
    """What the sender is told, from the results of `take_file` and `follow`."""
    if "report" in state:
        return str(state["report"])
    return "\n".join([*receipt["problems"], f"{receipt['accepted']}, to run {state['held']}.\n"])


@job
def list_waiting(owner: Owner, country: int) -> list[dict[str, Any]]:
    """Each of the country's files: its `number`, a `summary`, and the `orders` that have yet to run."""
    game = owner.game
    return [
        {"number": each.number, "summary": queue.summary(game, each), "orders": queue.remainder(game, each)}
        for each in queue.waiting(game, country)
    ]


def show_waiting(files: list[dict[str, Any]]) -> str:
    shown = [f"// File {each['number']}: {each['summary']}\n{each['orders']}" for each in files]
    return "\n".join(shown) or "No orders are waiting.\n"


@job
def withdraw(owner: Owner, country: int, number: int | None = None) -> int:
    """Drop what is left of that file, or of all the country's, and count them."""
    files = [each for each in queue.waiting(owner.game, country) if number in (None, each.number)]
    for batch in files:
        running.withdraw(owner.game, batch)
    return len(files)


@job
def fetch_report(owner: Owner, country: int, date: list[int] | None) -> str:
    dates = reports.report_dates(owner.game, country)
    if not dates:
        raise EmpireError("That country has no reports yet.")
    if not (report := reports.read_report(owner.game, country, Date(*date) if date else dates[-1])):
        latest = " ".join(f"{year}/{quarter}" for year, quarter in dates[-12:])
        raise EmpireError(f"That country has no report of that date. Its latest are: {latest}")
    return report
