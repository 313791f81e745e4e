"""The guide's steps from two sanctuaries to a country with mines, an income, a harbor and ships."""

from empire_bridge.scripting.guide.situation import (
    CAPITAL,
    Advice,
    Place,
    Route,
    Situation,
    move,
    place_of,
    written,
)
from empire_bridge.seats.atlas import Facts

PARTY = 32  # the fewest civilians who multiply at the full rate
HOME_GUARD = 50
SHIP_PRODUCTION, SHIP_PRICE = 60, 540  # of a destroyer

_FIRST_SECTORS = 6
_SAVINGS = 1000
_MOST_SHIPS = 2


def spare_soldiers(sector: Facts) -> int:
    return int(sector["military"]) - (HOME_GUARD if place_of(sector) == CAPITAL else 1)


def _is_coast(now: Situation, place: Place) -> bool:
    return now.touching(place, ".") >= 3


def _nearest_vacant(now: Situation) -> list[tuple[Facts, Route]]:
    """Where a lone soldier could go, from the sectors that have most of them, the cheapest first."""
    sources = sorted((each for each in now.sectors() if spare_soldiers(each) > 0), key=spare_soldiers)[-4:]
    found = [(each, route) for each in sources for route in now.marches(each, 1) if now.is_vacant(route.end)]
    return sorted(found, key=lambda pair: pair[1].cost)


def scout(now: Situation) -> Advice | None:
    has_a_coast = any(_is_coast(now, place) for place in now.own if place != CAPITAL)
    if (len(now.own) >= _FIRST_SECTORS and has_a_coast) or not (ways := _nearest_vacant(now)):
        return None
    title = "Send out a scout"
    if len(now.own) >= _FIRST_SECTORS:
        title = "Send a scout to find the open sea"
        ways.sort(key=lambda way: -2 * now.touching(way[1].end, ".") - now.touching(way[1].end, ""))
    return Advice(
        title,
        move("m", ways[0][0], 1, ways[0][1]),
        "That moves one soldier. The route is u, d, l, r, or 7, 9, 1, 3 for the corners as on a keypad, "
        "and e to end. Wilderness where he stops is yours, and a census then shows its deposits.",
        btus=2,
    )


def _harbor_site(now: Situation) -> Place | None:
    """The nearest piece of coast, until there is a harbor."""
    coast = [place for place in now.own if place != CAPITAL and _is_coast(now, place)]
    sites = [place for place in coast if now.letter(place) != "^" and not now.own[place].get("contracted")]
    if now.sectors("h"):
        return None
    return min(sites or coast, key=lambda place: abs(place[0]) + abs(place[1]), default=None)


def _worth_settling(now: Situation, route: Route) -> float:
    sector = now.own.get(route.end, {})
    if sector.get("civilians", 0) >= PARTY // 2:
        return 0
    if route.end == _harbor_site(now) or sector.get("designation") == "h":
        return 1000
    return float(200 + max(sector.get("iron", 0), sector.get("gold", 0)) - 5 * route.cost)


def settle_by_hand(now: Situation) -> Advice | None:
    if (now.ships and now.has_scripts) or not now.can_spare(_SAVINGS):
        return None
    for source in sorted(now.sectors(), key=lambda each: -each["civilians"]):
        keeps = 2 * PARTY if place_of(source) == CAPITAL and now.sectors("h") else PARTY
        routes = list(now.marches(source, PARTY)) if source["civilians"] >= keeps + PARTY else []
        route = max(routes, key=lambda each: _worth_settling(now, each), default=None)
        if route and _worth_settling(now, route):
            return Advice(
                f"Settle {written(route.end)}",
                move("c", source, PARTY, route),
                "Civilians do the work, and multiply fastest where there are 32 to 96 of them.",
                btus=2,
            )
    return None


def designate(now: Situation) -> Advice | None:
    site = _harbor_site(now)
    if site and "civilians" in now.own[site] and len(now.own) >= _FIRST_SECTORS:
        why = "A harbor turns ore into ships, and your rivals may lie across the sea."
        return Advice("Make a harbor", f"designate {written(site)} h", why, btus=1)
    for sector in now.sectors("-c"):
        place = place_of(sector)
        if place == CAPITAL or sector["civilians"] < PARTY // 2 or (now.ships and now.has_scripts):
            continue
        if sector["gold"] > max(sector["iron"], 50):
            why = "Gold pays about twice as well as ore, until the deposit is gone."
            return Advice("Make a gold mine", f"designate {written(place)} g", why, btus=1)
        why = "Its people will build it up, and from 60% it digs ore, which you can sell or make into ships."
        return Advice("Make a mine", f"designate {written(place)} m", why, btus=1)
    return None


def sign_a_contract(now: Situation) -> Advice | None:
    for mine in now.sectors("mg"):
        is_feeding = mine["ore_route"] < 8
        if not (mine["contracted"] or is_feeding or (now.ships and now.has_scripts)):
            return Advice(
                "Sell what the mine digs",
                f"contract {written(place_of(mine))}",
                "Answer y to the offer. From then on its output is sold at each update: that is your income.",
                btus=2,
                answers=("y",),
            )
    return None


def bring_ore_to_the_harbor(now: Situation) -> Advice | None:
    for harbor in now.sectors("h") if len(now.ships) < _MOST_SHIPS else ():
        wanted = SHIP_PRODUCTION - harbor["ore"] - harbor["production"]
        for source in (each for each in now.sectors() if each["ore"] and each["designation"] != "h"):
            for load in range(min(wanted, source["ore"]), 0, -15):
                for route in now.marches(source, load):
                    if route.end == place_of(harbor):
                        why = f"At 60% it turns ore into production, and a destroyer takes {SHIP_PRODUCTION}."
                        return Advice("Bring ore to the harbor", move("o", source, load, route), why, btus=2)
    return None


def build_a_ship(now: Situation) -> Advice | None:
    ready = [each for each in now.sectors("h") if each["production"] >= SHIP_PRODUCTION]
    if not ready or len(now.ships) >= _MOST_SHIPS or not now.can_spare(SHIP_PRICE + _SAVINGS):
        return None
    return Advice(
        "Build a destroyer",
        f"build {written(place_of(ready[0]))} d",
        f"It costs ${SHIP_PRICE}. It charts the sea with its radar, and can land 80 soldiers on a coast.",
        btus=2,
    )


def run_the_scripts(now: Situation) -> Advice | None:
    if not (now.ships and now.has_scripts):
        return None
    if now.can_spare(_SAVINGS) and not now.has_typed("/run explore"):
        why = "This script sends out settlers as you have been doing, and pays the same BTUs."
        return Advice("Settle more land", "/run explore", why, btus=4)
    why = "This script makes mines of your new land, signs their contracts and spreads out the people."
    return Advice("Put the land to work", "/run upkeep", why, btus=4)


def claim_land(now: Situation) -> Advice | None:
    """With BTUs that would otherwise go to waste."""
    if not now.ships or now.btus < 75 or not (ways := _nearest_vacant(now)):
        return None
    return Advice(
        "Claim empty land",
        move("m", ways[0][0], 1, ways[0][1]),
        "One soldier holds a sector until an enemy comes, and every sector counts toward victory.",
        btus=2,
    )
