"""The guide's steps for a war, by land and across the sea."""

import math

from empire_bridge.scripting.guide.economy import PARTY, spare_soldiers
from empire_bridge.scripting.guide.situation import SIDES, Advice, Place, Situation, move, place_of, written
from empire_bridge.seats.atlas import Facts

_SMALLEST_ARMY = 30
_LANDING_PARTY = 50
_SOLDIERS_FOR_MOBILITY = 3  # in an attack
_DESTROYER_STEP = 11  # in mobility
_LONGEST_VOYAGE = 40


def _can_send(now: Situation, place: Place) -> int | None:
    """None for a side that `attack` will not ask about."""
    sector = now.own.get(place, {})
    if not (sector.get("military") and sector.get("mobility")):
        return None
    return max(0, min(spare_soldiers(sector), int(sector["mobility"]) * _SOLDIERS_FOR_MOBILITY))


def _neighbours(now: Situation) -> list[Place]:
    return sorted({side for place in now.own for side in now.around(place, SIDES) if now.is_foreign(side)})


def attack(now: Situation) -> Advice | None:
    for target in _neighbours(now):
        parties = [each for side in now.around(target, SIDES) if (each := _can_send(now, side)) is not None]
        guard = now.known[target].get("military", 0) + 10
        if sum(parties) >= max(_SMALLEST_ARMY, 2 * guard) and now.is_new(f"attack {written(target)}"):
            return Advice(
                f"Attack {written(target)}",
                f"attack {written(target)}",
                f"You are told roughly how it is held, and asked how many to send from each side: answer "
                f"{', then '.join(map(str, parties))}. If it is held by more than {sum(parties) * 2 // 3}, "
                "answer 0. Each soldier whom you lose costs 0.15 of a BTU.",
                btus=8,
                answers=tuple(map(str, parties)),
            )
    return None


def _enlist(sector: Facts, title: str) -> Advice | None:
    recruits = min(sector["civilians"] // 2, sector["civilians"] - PARTY, 127 - sector["military"])
    if recruits < 20:
        return None
    why = "Half of a sector's civilians can join up at once. Soldiers don't multiply, and do little work."
    return Advice(title, f"enlist {written(place_of(sector))} {recruits}", why, btus=2)


def arm_the_border(now: Situation) -> Advice | None:
    for sector in now.sectors():
        on_border = any(map(now.is_foreign, now.around(place_of(sector), SIDES)))
        if on_border and sector["military"] < 60 and (advice := _enlist(sector, "Arm the border")):
            return advice
    return None


def _fit_ships(now: Situation, *, manned: bool) -> list[Facts]:
    fit = (each for each in now.ships if each.get("efficiency", 0) >= 60 and each.get("kind") == "d")
    return [each for each in fit if "row" in each and (each.get("crew", 0) >= _LANDING_PARTY) == manned]


def _is_own_harbor(now: Situation, place: Place) -> bool:
    return place in now.own and now.letter(place) == "h"


def man_a_ship(now: Situation) -> Advice | None:
    for ship in _fit_ships(now, manned=False):
        if not _is_own_harbor(now, place_of(ship)):
            continue
        harbor = now.own[place_of(ship)]
        wanted = _LANDING_PARTY - ship["crew"] - harbor.get("military", 0)
        if wanted <= 0 and harbor.get("civilians"):
            why = "100 is a percentage: it takes all that there is room for. Its soldiers are its marines."
            return Advice("Put soldiers aboard", f"load {ship['number']} 100", why, btus=2)
        for source in (each for each in now.sectors() if each is not harbor and spare_soldiers(each) >= 10):
            count = min(spare_soldiers(source), wanted + 10)
            for route in now.marches(source, count) if wanted > 0 else ():
                if route.end == place_of(harbor):
                    why = f"A landing needs about {_LANDING_PARTY}, and a ship loads only in a harbor."
                    return Advice(
                        "Bring soldiers to the harbor", move("m", source, count, route), why, btus=2
                    )
        if wanted > 0 and "civilians" in harbor:
            return _enlist(harbor, "Enlist marines")
    return None


def _beach(now: Situation, anchorage: Place) -> Place | None:
    """Land next to it that is not ours, and that our people could not simply walk into."""
    for place in now.around(anchorage):
        is_open = now.is_foreign(place) or now.is_vacant(place)
        is_far = not any(each in now.own for each in now.around(place))
        across_the_seam = abs(place[0] - anchorage[0]) > 1 or abs(place[1] - anchorage[1]) > 1
        if is_open and is_far and not across_the_seam and now.letter(place) not in "cf":
            return place
    return None


def land_marines(now: Situation) -> Advice | None:
    for ship in _fit_ships(now, manned=True):
        if beach := _beach(now, place_of(ship)):
            return Advice(
                f"Land at {written(beach)}",
                f"assault {written(beach)} {ship['number']} {ship['crew']}",
                "The marines take the sector or die. From there they can march on, or attack by land.",
                btus=8,
            )
    return None


def scan_the_sea(now: Situation) -> Advice | None:
    for ship in _fit_ships(now, manned=True):
        if now.touching(place_of(ship), "") and not now.has_done("radar", since=("navigate",)):
            why = "Radar shows the sea and land for a few sectors round. /map draws all that you have seen."
            return Advice("Chart the sea", f"radar {ship['number']}", why, btus=2)
    return None


def _voyage(now: Situation, ship: Facts, *, is_homeward: bool) -> Advice | None:
    def toll(place: Place) -> float:
        return 1 if now.letter(place) == "." or _is_own_harbor(now, place) else math.inf

    routes = list(now.routes(place_of(ship), toll, _LONGEST_VOYAGE))
    if is_homeward:
        goals = [each for each in routes if _is_own_harbor(now, each.end)]
    else:
        goals = [each for each in routes if _beach(now, each.end)]
        goals += [each for each in routes if now.touching(each.end, "")]
    steps = int(ship["mobility"] / _DESTROYER_STEP / 1.42)
    if not goals or steps < min(2, len(goals[0].steps)):
        return None
    return Advice(
        "Sail home for more soldiers" if is_homeward else "Sail in search of new land",
        f"navigate {ship['number']} {goals[0].steps[:steps]}e",
        f"The route is written as for move. Each sector takes {_DESTROYER_STEP} of the ship's mobility.",
        btus=2,
    )


def sail(now: Situation) -> Advice | None:
    outward = (_voyage(now, ship, is_homeward=False) for ship in _fit_ships(now, manned=True))
    at_sea = (each for each in _fit_ships(now, manned=False) if not _is_own_harbor(now, place_of(each)))
    homeward = (_voyage(now, ship, is_homeward=True) for ship in at_sea)
    return next(filter(None, outward), None) or next(filter(None, homeward), None)
