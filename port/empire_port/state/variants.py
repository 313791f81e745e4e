"""Marking the parts of 2.0 that another edition may replace."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def varies(function: F) -> F:
    """Calls go to the version in the ruleset's `variants`, if it has one. The player comes first.

    A formula that takes no player is looked up where it is called, with `player.rules.pick`.
    """

    @wraps(function)
    def chosen(player: Any, /, *args: Any, **keywords: Any) -> Any:
        return player.rules.variants.get(chosen, function)(player, *args, **keywords)

    return cast(F, chosen)


def usual(function: F) -> F:
    """2.0's own version of a function that `varies`, for a variant to build on."""
    return cast(F, vars(function)["__wrapped__"])
