"""Work that stops at each yield, so that a server can answer its players meanwhile."""

from collections.abc import Generator
from contextlib import closing
from typing import TypeVar

T = TypeVar("T")

Paced = Generator[None, None, T]


def finish(work: Paced[T]) -> T:
    """For a caller with nothing else to do."""
    with closing(work):
        while True:
            try:
                next(work)
            except StopIteration as done:
                result: T = done.value
                return result
