"""The guide's steps for keeping up to date: looking, updating, counting and waiting."""

from empire_bridge.scripting.guide.situation import CAPITAL, Advice, Situation, place_of, written

ETUS_TO_WAIT = 48

_CHANGE_THE_LAND = ("update", "move", "designate", "contract", "enlist", "attack", "assault", "build", "load")


def first_look(now: Situation) -> Advice | None:
    if all(now.letter(place) for place in now.around(CAPITAL)):
        return None
    return Advice(
        "Look at your land",
        "map -3:3,-3:4",
        "Places are row,column, counted from your capital at 0,0. You see only what touches your own land: "
        "s is a sanctuary, - wilderness, . sea and ^ mountain.",
        btus=1,
    )


def replace_the_capital(now: Situation) -> Advice | None:
    heirs = [each for each in now.sectors() if each["designation"] not in "^="]
    if CAPITAL in now.own or not heirs:
        return None
    heir = max(heirs, key=lambda each: each["civilians"])
    return Advice(
        "Your capital has fallen, so name a new one",
        f"designate {written(place_of(heir))} c",
        "Only a capital makes BTUs, and only from 60%. Every place will be counted from the new one.",
    )


def update(now: Situation) -> Advice | None:
    if now.has_done("update") or len(now.own) <= 2:
        return None
    return Advice(
        "Let your land catch up",
        f"update {now.box()}",
        "A sector does the work of the time that has passed only when it is updated. So do this first, "
        "whenever you have waited. It also brings in your BTUs and your income.",
        btus=1,
    )


def take_a_census(now: Situation) -> Advice | None:
    if now.has_done("census", since=_CHANGE_THE_LAND) or now.has_done("/run", since=_CHANGE_THE_LAND):
        return None
    return Advice(
        "See what you have",
        f"census {now.box(1)}",
        "It costs nothing. eff is efficiency, and a sector works from 60%. min and gold are its deposits, "
        "mob is the mobility that pays for moving things out, and civl and mil are its people.",
    )


def count_the_money(now: Situation) -> Advice | None:
    if now.has_done("nation", since=("update", "build")) or now.has_done("/run", since=("update", "build")):
        return None
    return Advice(
        "Count your money",
        "nation",
        "Each point of efficiency costs $1, and with no money nothing is built or made.",
    )


def redraw_the_map(now: Situation) -> Advice | None:
    is_blind = not all(now.letter(place) for sector in now.own for place in now.around(sector))
    if now.has_done("map", since=("move", "attack", "assault", "/run") if is_blind else ()):
        return None
    return Advice(
        "Look around",
        f"map {now.box(1)}",
        "New land shows what lies next to it, and a ? is another country's.",
        btus=1,
    )


def list_the_ships(now: Situation) -> Advice | None:
    if not (now.ships or now.has_done("build")):
        return None
    if now.has_done("ships", since=("build", "load", "navigate", "assault")):
        return None
    return Advice(
        "See your ships",
        "ships",
        "A ship gains 1% and one unit of mobility (mu) in each ETU, and can sail from 60%.",
    )


def wait(now: Situation) -> Advice:
    why = "People multiply, sectors grow efficient, and mobility and BTUs build up, all with time."
    if now.is_solo:
        return Advice("Let time pass", f"/skip {ETUS_TO_WAIT}", f"{why} Your rivals play meanwhile.")
    minutes = max(1, ETUS_TO_WAIT * now.etu_seconds // 60)
    wait = f"{minutes // 60} hours" if minutes >= 120 else f"{minutes} minutes"
    return Advice(f"That is all for now. Come back in about {wait}", "", f"{why} `bye` leaves the game.")
