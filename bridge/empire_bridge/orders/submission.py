"""What `empire orders` and the web page ask of the game's owner."""

from typing import Any

from empire_bridge.orders import queue, reports, running
from empire_bridge.seats.jobs import Owner, job
from empire_bridge.turns.hooks import Date
from empire_formats.errors import EmpireError


@job
def check_file(owner: Owner, country: int, text: str) -> dict[str, Any]:
    reading = queue.check(owner.game, country, text)
    return {"count": queue.count_orders(reading), "problems": reading.problems}


@job
def take_file(owner: Owner, country: int, text: str, remote: bool) -> dict[str, Any]:
    """The file is accepted, whatever its mistakes, unless it has no order at all."""
    game = owner.game
    reading = queue.check(game, country, text)
    if not reading.orders:
        raise EmpireError(
            "\n".join(["There is no order in that file, so nothing was done.", *reading.problems])
        )
    batch, replaces = queue.submit(game, country, reading, remote=remote)
    if owner.hub:
        owner.hub.wake()
    accepted = f"Accepted {queue.count_orders(reading)}"
    if replaces:
        accepted += ", in place of the file sent earlier"
    return {"batch": batch.number, "accepted": accepted, "problems": reading.problems}


@job
def follow(owner: Owner, country: int, batch: int) -> dict[str, Any]:
    """`held` says when it will run, or `report` what came of it. With neither, ask again in a moment."""
    game = owner.game
    for each in queue.waiting(game):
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
def withdraw(owner: Owner, country: int) -> int:
    """Drop the country's files that have not begun to run, and count them."""
    game = owner.game
    unbegun = [
        batch
        for batch in queue.waiting(game)
        if batch.country == country and reports.batch_date(game, country, batch.number) is None
    ]
    for batch in unbegun:
        queue.discard(game, batch)
    return len(unbegun)


@job
def fetch_report(owner: Owner, country: int, date: list[int] | None) -> str:
    dates = reports.report_dates(owner.game, country)
    if not dates:
        raise EmpireError("That country has no reports yet.")
    if not (report := reports.read_report(owner.game, country, Date(*date) if date else dates[-1])):
        latest = " ".join(f"{year}/{quarter}" for year, quarter in dates[-12:])
        raise EmpireError(f"That country has no report of that date. Its latest are: {latest}")
    return report
