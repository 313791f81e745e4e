"""Jobs: functions that run in whichever process owns the game, each as one transaction."""

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from empire_bridge.store import LiveGame
from empire_formats.errors import EmpireError

if TYPE_CHECKING:
    from empire_bridge.server.hub import Hub


class Owner(NamedTuple):
    game: LiveGame
    hub: "Hub | None"  # None when no server runs


Job = Callable[..., Any]
_J = TypeVar("_J", bound=Job)

_JOBS: dict[str, Job] = {}


def job(function: _J) -> _J:
    """Mark `function(owner, **arguments)` as a job. Its arguments and its result are JSON values.

    The players wait while it runs, so it must be brief.
    """
    _JOBS[job_name(function)] = function
    return function


def job_name(function: Job) -> str:
    return f"{function.__module__}:{function.__name__}"


def run_job(owner: Owner, name: str, arguments: dict[str, Any]) -> Any:
    module = name.partition(":")[0]
    if name not in _JOBS and module.startswith("empire_bridge."):
        importlib.import_module(module)
    if name not in _JOBS:
        raise EmpireError(f"The server does not know the job {name!r}. Restart it if you have upgraded.")
    with owner.game.transaction():
        return _JOBS[name](owner, **arguments)
