"""The one kind of error that users are shown."""

from collections.abc import Iterator
from contextlib import contextmanager


class EmpireError(Exception):
    """Bad use or bad input. The message names the cause and the place."""


@contextmanager
def reporting_os_errors(action: str, path: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise EmpireError(f"cannot {action} {path}: {error.strerror or error}") from None
