"""Marking the functions of 2.0 that another edition may replace."""

from collections.abc import Callable
from functools import update_wrapper
from typing import TYPE_CHECKING, Any, TypeVar, cast

if TYPE_CHECKING:
    from empire_port.state.ruleset import Ruleset

F = TypeVar("F", bound=Callable[..., Any])


def replaceable(field: Callable[["Ruleset"], F | None]) -> Callable[[F], F]:
    """Calls go to that field of the player's ruleset, if it is set. The player is the first argument.

    The field's type is checked against the function here, and against each replacement where that is set.
    """

    def decorate(function: F) -> F:
        def chosen(player: Any, /, *args: Any, **keywords: Any) -> Any:
            return (field(player.rules) or function)(player, *args, **keywords)

        def chosen_for_place(player: Any, row: int, column: int) -> Any:
            """Much quicker, for those that are called for every sector."""
            return (field(player.rules) or function)(player, row, column)

        code = function.__code__
        is_for_place = code.co_varnames[: code.co_argcount] == ("player", "row", "column")
        return cast(F, update_wrapper(chosen_for_place if is_for_place else chosen, function))

    return decorate


def usual(function: F) -> F:
    """2.0's own version of a replaceable function, for a replacement to build on."""
    return cast(F, vars(function)["__wrapped__"])
