"""Jobs: functions that run in whichever process owns the game, each as one transaction."""

import importlib
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from empire_bridge.store import LiveGame
from empire_formats.errors import EmpireError

if TYPE_CHECKING:
    from ipaddress import IPv4Network, IPv6Network


class Visitor(Protocol):
    """One connection to a server, as a job sees it."""

    client: int
    opened: float  # by `time.monotonic`
    last_heard: float
    is_waiting: bool  # its line has dropped, and its seat waits

    @property
    def country(self) -> int | None: ...

    @property
    def network(self) -> "IPv4Network | IPv6Network | None": ...

    @property
    def origin(self) -> object: ...

    def notice(self, text: str) -> None: ...

    def dismiss(self, reason: str) -> None: ...


class RunningServer(Protocol):
    @property
    def visits(self) -> Mapping[int, Visitor]: ...

    def shut_down(self, *, wait: bool = False) -> None: ...

    def end_wait(self, country: int) -> bool:
        """Hang up the country's seat at once if it is waiting, and say whether it was."""

    def wake(self) -> None:
        """Look for timed tasks now, and not at the next tick."""


class Owner(NamedTuple):
    game: LiveGame
    hub: RunningServer | None  # None when no server runs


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
