"""What `empire orders` and the web page ask of the game's owner."""

from typing import Any

from empire_bridge.away import batches, reports, running
from empire_bridge.away.hooks import Date
from empire_bridge.console.host_jobs import find_country
from empire_bridge.hosting.jobs import Owner, job
from empire_formats.errors import EmpireError


@job
def identify(owner: Owner, who: str) -> int:
    return find_country(owner.game, who)


@job
def check_file(owner: Owner, country: int, text: str) -> dict[str, Any]:
    reading = batches.check(owner.game, country, text)
    return {"count": batches.count_orders(reading), "problems": reading.problems}


@job
def take_file(owner: Owner, country: int, text: str, remote: bool) -> dict[str, Any]:
    """The file is accepted, whatever its mistakes, unless it has no order at all."""
    game = owner.game
    reading = batches.check(game, country, text)
    if not reading.orders:
        raise EmpireError(
            "\n".join(["There is no order in that file, so nothing was done.", *reading.problems])
        )
    batch, replaces = batches.submit(game, country, reading, remote=remote)
    if owner.hub:
        owner.hub.timekeeper.wake()
    accepted = f"Accepted {batches.count_orders(reading)}"
    if replaces:
        accepted += ", in place of the file sent earlier"
    return {"batch": batch.number, "accepted": accepted, "problems": reading.problems}


@job
def follow(owner: Owner, country: int, batch: int) -> dict[str, Any]:
    """`held` says when it will run, or `report` what came of it. With neither, ask again in a moment."""
    game = owner.game
    for each in batches.waiting(game):
        if each.number == batch:
            return {"held": batches.when_it_runs(game, each)} if running.is_held(game, each) else {}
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
        for batch in batches.waiting(game)
        if batch.country == country and reports.batch_date(game, country, batch.number) is None
    ]
    for batch in unbegun:
        batches.discard(game, batch)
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
