"""What a newcomer is told while the world has no country in it yet."""

from empire_bridge.seats.jobs import Owner, job
from empire_bridge.store.settings import ROBOTS


@job
def advice(owner: Owner) -> tuple[str, str]:
    """How to found a country, and the first steps after that. Robots do not count as countries."""
    engine, robots = owner.game.engine, owner.game.settings.extras.get(ROBOTS, {}).get("countries", ())
    if len(engine.records.countries()) > 1 + len(robots):
        return "", ""
    return engine.rules.how_to_found, engine.rules.first_steps
