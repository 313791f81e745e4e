"""The host's texts in ANSI art. The game holds the plain text, and the art is shown in its place."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from empire_bridge.seats.seat import Art
from empire_bridge.store import LiveGame, NoteKind
from empire_port.events import Output

# Colour, moving the cursor, saving and restoring it, and erasing. None of them makes a terminal answer.
_HARMLESS = r"\x1b\[[0-9;]{0,20}[mABCDHfJKsu]"
_CODE_OR_CONTROL = rf"({_HARMLESS})|\x1b\[[ -?]*[@-~]|[\0-\x08\x0b-\x1f\x7f-\x9f]"


class Picture(NamedTuple):
    plain: str
    ansi: str


_PICTURES = NoteKind("artwork", Picture)  # by the text's name


def without_other_codes(text: str) -> str:
    return re.sub(_CODE_OR_CONTROL, r"\1", text)


class _Gallery(list[Art]):
    """A game's pictures, while it is open."""


def set_picture(game: LiveGame, name: str, picture: Picture | None) -> None:
    if picture:
        game.notes.put(_PICTURES, name, picture)
    else:
        game.notes.delete(_PICTURES, name)
    game.cache.pop(_Gallery, None)


def with_artwork(game: LiveGame, output: list[Output]) -> list[Output]:
    if _Gallery not in game.cache:
        # Filtered again, since a game may have come from a stranger.
        pictures = (each for each in game.notes.values(_PICTURES) if each.plain.strip())
        game.cache[_Gallery] = _Gallery(Art(plain, without_other_codes(ansi)) for plain, ansi in pictures)
    for art in game.cache[_Gallery]:
        output = list(_replace(output, art))
    return output


def _replace(output: Iterable[Output], art: Art) -> Iterator[Output]:
    for part in output:
        if type(part) is str and art in part:
            before, _, after = part.partition(art)
            yield from filter(None, (before, art, after))
        else:
            yield part
