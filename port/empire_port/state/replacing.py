"""Marking the functions of 2.0 that another edition may replace."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

if TYPE_CHECKING:
    from empire_port.state.ruleset import Ruleset

F = TypeVar("F", bound=Callable[..., Any])


def replaceable(field: Callable[["Ruleset"], F | None]) -> Callable[[F], F]:
    """Calls go to that field of the player's ruleset, if it is set. The player is the first argument.

    The field's type is checked against the function here, and against each replacement where that is set.
    """

    def decorate(function: F) -> F:
        @wraps(function)
        def chosen(player: Any, /, *args: Any, **keywords: Any) -> Any:
            return (field(player.rules) or function)(player, *args, **keywords)

        return cast(F, chosen)

    return decorate


def usual(function: F) -> F:
    """2.0's own version of a replaceable function, for a replacement to build on."""
    return cast(F, vars(function)["__wrapped__"])
