"""The file that the local player's `log` command keeps."""

import os
import sys
from typing import TextIO


def is_part_of_game(name: str, game: str) -> bool:
    path, game = os.path.realpath(os.path.expanduser(name)), os.path.realpath(game)
    is_link_to_game = os.path.exists(path) and os.path.exists(game) and os.path.samefile(path, game)
    return is_link_to_game or path in (game + suffix for suffix in ("", "-wal", "-shm", "-lock"))


class PlayerLog:
    def __init__(self, game: str) -> None:
        self._game = game
        self._file: TextIO | None = None

    def switch_to(self, name: str | None) -> None:
        """Stop logging and, given a name, start again at the end of that file."""
        file, self._file = self._file, None
        try:
            if file:
                file.close()
            if name is None:
                return
            if is_part_of_game(name, self._game):
                print(f"Nothing will be logged: {name} is part of the game itself.", file=sys.stderr)
            else:
                self._file = open(os.path.expanduser(name), "a", encoding="utf-8")  # noqa: SIM115
        except OSError as error:
            print(f"Nothing will be logged: {name or 'the log'}: {error.strerror}", file=sys.stderr)

    def write(self, text: str) -> None:
        if self._file:
            try:
                self._file.write(text)
                self._file.flush()
            except OSError:
                self.switch_to(None)  # closing fails the same way, and says so
