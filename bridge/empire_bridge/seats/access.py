"""One way for a program to reach a game, whether or not a server owns it. It needs no event loop.

For steps and notes that must be stored together or not at all, write a job, and use a `LocalSeat` in it.
"""

import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, Protocol

from empire_bridge.seats.attended import AttendedSeat
from empire_bridge.seats.jobs import Job, Owner, job_name, run_job
from empire_bridge.seats.seat import Answer, LocalSeat, Seat, SeatInput
from empire_bridge.seats.wiring import Wiring
from empire_bridge.store import GameInUse, LiveGame
from empire_bridge.store.database import StrPath
from empire_bridge.system.control_channel import address_path

# A server takes its lock a moment before it listens, and a short command soon lets go of it.
_PATIENCE_SECONDS = 2.0


class Access(Protocol):
    remarks: list[str]  # what the host should know about the opening

    def sit(self, country: int | None = None, *, local: bool = False) -> Seat:
        """Connect at the login prompt, or as `country` without a password. A `local` seat is a person's."""

    def call(self, job: Job, /, **arguments: Any) -> Any:
        """Run a job in the game's owner. An EmpireError that it raises is raised here."""


class LocalAccess:
    """With no server to keep time, whatever has fallen due is done before each thing that is asked."""

    def __init__(self, game: LiveGame, wiring: Wiring) -> None:
        self.game = game
        self.remarks = game.remarks
        self._wiring = wiring

    def sit(self, country: int | None = None, *, local: bool = False) -> Seat:
        return _TimekeepingSeat(self.game, self._wiring, country, local)

    def call(self, job: Job, /, **arguments: Any) -> Any:
        self._wiring.catch_up(self.game)
        return run_job(Owner(self.game, None), job_name(job), arguments)


class _TimekeepingSeat(AttendedSeat):
    def __init__(self, game: LiveGame, wiring: Wiring, country: int | None, local: bool) -> None:
        wiring.catch_up(game)
        super().__init__(LocalSeat(game, country, local=local, sliced=local), wiring, is_person=local)
        self.greet()

    def take(self, event: SeatInput) -> Answer:
        if self.answer.at_command:
            self.wiring.catch_up(self.game)
        return super().take(event)


class GameFile(os.PathLike[str]):
    """A live game that has yet to be opened. It stands for its path."""

    def __init__(
        self, path: StrPath, wiring: Wiring, *, original: StrPath | None = None, sync: bool = True
    ) -> None:
        self.wiring = wiring
        self._path, self._original, self._sync = os.fspath(path), original, sync

    def __fspath__(self) -> str:
        return self._path

    __str__ = __fspath__

    def is_served(self) -> bool:
        if not os.path.exists(address_path(self)):
            return False
        from empire_bridge.seats.connection import is_listening

        return is_listening(self)

    def own_unless_served(self) -> LiveGame | None:
        """Open the game, or return None if a server has it. Raises GameInUse if something else has."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not self.is_served():
            try:
                return LiveGame.open(self._path, original=self._original, sync=self._sync)
            except GameInUse:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.05)
        return None

    @contextmanager
    def reach(self) -> Iterator[Access]:
        """Join the game's server, or else own the game for the block. Open seats hang up at its end."""
        if game := self.own_unless_served():
            with game:
                yield LocalAccess(game, self.wiring)
        else:
            from empire_bridge.seats.remote_access import RemoteAccess

            with closing(RemoteAccess(self)) as remote:
                if self._original:
                    remote.remarks.append("A server is running this game, so the wording is the server's.")
                yield remote

    def call(self, job: Job, /, **arguments: Any) -> Any:
        with self.reach() as access:
            return access.call(job, **arguments)
