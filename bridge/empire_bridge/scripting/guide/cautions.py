"""The guide's warnings, and its explanations of the game's terse refusals."""

from collections.abc import Iterator

from empire_bridge.scripting.guide.situation import Situation
from empire_port.sightings import Reason, Refusal

_FEW_BTUS = 12
_LITTLE_MONEY = 600

_EXPLANATIONS = {
    Reason.AMBIGUOUS_COMMAND: "More than one command begins like that, so type more of it.",
    Reason.NOT_ALLOWED: "Only a country that is still in the game may do that.",
    Reason.TOO_FEW_BTUS: "Most orders cost BTUs, the first number in the prompt. Your capital makes more as "
    "time passes, and `update 0,0` collects them.",
    Reason.NO_MOBILITY: "The sector that a load starts from pays for the whole way in mobility, as a ship "
    "does for itself. Both gain 1 in each ETU. Wait, carry less, or go less far.",
    Reason.NO_SECTORS: "None of your sectors is there. A place is row,column, and # means only the box that "
    "`realm 0` was last given.",
    Reason.NO_POWER_REPORT: "Nobody has had a ranking made yet. `power force` makes a new one.",
}
_WORDS_FOR = {
    "bye": ("quit", "exit", "logout", "logoff", "q"),
    "help": ("man", "menu"),
    "nation": ("status", "money", "score"),
    "/guide": ("guide", "hint"),
    "/skip": ("skip", "wait", "next", "turn"),
    "move": ("go", "explore", "settle"),
}


def warnings(now: Situation) -> Iterator[str]:
    for refusal in dict.fromkeys(each for each in now.sightings if isinstance(each, Refusal)):
        if explanation := _explain(refusal):
            yield explanation
    if now.btus < _FEW_BTUS:
        yield f"You have only {now.btus} BTUs. A capital at 100% with 127 civilians makes 2.5 in each ETU."
    if now.money is not None and now.money <= 0:
        yield "You have no money, so nothing is built or made. Mines under contract still pay."
    elif now.money is not None and now.money < max(_LITTLE_MONEY, _coming_bills(now)):
        yield f"You have only ${now.money}. Put mines under contract, and start nothing new until they pay."


def _coming_bills(now: Situation) -> int:
    """For the efficiency that the people will add in the next 48 ETUs."""
    return sum(min(100 - each["efficiency"], each["civilians"] // 2) for each in now.sectors())


def _explain(refusal: Refusal) -> str:
    if refusal.reason != Reason.UNKNOWN_COMMAND:
        return _EXPLANATIONS.get(refusal.reason, "")
    for command, words in _WORDS_FOR.items():
        if refusal.subject.lower() in words:
            return f"The game's word for that is `{command}`."
    if refusal.subject != refusal.subject.lower():
        return "Commands are in small letters."
    return "`help` lists the game's commands, and /help those that begin with a slash."
