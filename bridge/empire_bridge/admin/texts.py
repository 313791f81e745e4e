"""The host's `set`, `show` and `clear`: greetings and the like, which may be ANSI art."""

import re

from empire_bridge.seats.access import GameFile
from empire_bridge.seats.artwork import Picture, set_picture, without_other_codes
from empire_bridge.seats.jobs import Owner, job
from empire_bridge.store import read_settings_of
from empire_bridge.store.plain_text import LONGEST_LINE, plain_line
from empire_formats.errors import EmpireError
from empire_formats.typed_text import ESCAPE_CODE, FRAMES, PUNCTUATION, decode_typed, read_at_most
from empire_port.editions import ruleset

LONGEST_TEXT = 64 * 1024

_ART_COLUMNS, _MOST_ART_ROWS = 80, 500
_SAUCE = re.compile(rb"\x1a(?:COMNT.*)?SAUCE00.*", re.DOTALL)  # an art editor's record of who drew it
_MOVES = re.compile(r"\x1b\[[0-9;]*[ABCDHfsu]")


def show(game: GameFile, name: str) -> str:
    text: str = game.call(read_text, name=_find(game, name, or_log=True)[0])
    return text.removesuffix("\n") or "(empty)"


def clear(game: GameFile, name: str) -> str:
    name, file_name = _find(game, name, or_log=True)
    game.call(write_text, name=name, plain="")
    return f"Cleared {file_name}."


def load(game: GameFile, name: str, source: str) -> str:
    name, file_name = _find(game, name, or_log=False)
    data = read_at_most(source, LONGEST_TEXT, f"it is larger than {LONGEST_TEXT // 1024} KB.")
    is_from_dos = source.lower().endswith(".ans") or _SAUCE.search(data)
    data = _SAUCE.sub(b"", data)
    if is_from_dos and "\ufffd" in data.decode(errors="replace") and b"\0" not in data:
        data = data.decode("cp437").encode()  # a small picture could pass for Windows-1252
    text = decode_typed(data, source).removesuffix("\x1a").translate(PUNCTUATION)
    text = without_other_codes(text)
    is_drawn = text.translate(FRAMES) != text or _MOVES.search(text)
    plain, ansi = _draw(text, source) if is_drawn else (ESCAPE_CODE.sub("", text), text)
    plain = _whole_lines(plain, source)
    if not (is_drawn or "\x1b" in text):
        game.call(write_text, name=name, plain=plain)
        return f"Set {file_name}."
    game.call(write_text, name=name, plain=plain, ansi=ansi.removesuffix("\n") + "\x1b[0m\n")
    return (
        f"Set {file_name}. Terminals that take ANSI codes get the art, and others what `show {name}` prints."
    )


def _find(game: GameFile, typed: str, *, or_log: bool) -> tuple[str, str]:
    """A text's name, and its file's."""
    texts = ruleset(read_settings_of(game).rules).texts
    known = {name: file for name, file in texts.items() if or_log or name != "log"}
    for name, file in known.items():
        if typed.lower() in (name, file.lower(), file.lower().removeprefix("empire.")):
            return name, file
    raise EmpireError(f"There is no text called {typed!r}. Choose from: {', '.join(known)}.")


def _draw(art: str, source: str) -> Picture:
    """The text that it leaves on a PC's screen; and the art, broken where that screen would wrap it."""
    import pyte

    screen = pyte.Screen(_ART_COLUMNS, _MOST_ART_ROWS)
    stream, ansi = pyte.Stream(screen), []
    for piece in re.findall(rf"{ESCAPE_CODE.pattern}|.", art, re.DOTALL):
        if screen.cursor.x == _ART_COLUMNS and piece != "\n" and not piece.endswith("m", 1):
            piece = "\n" + piece
        ansi.append(piece)
        stream.feed(piece.replace("\n", "\r\n").replace("\x1b[s", "\x1b7").replace("\x1b[u", "\x1b8"))
        if screen.cursor.y == _MOST_ART_ROWS - 1:
            raise EmpireError(f"{source}: a picture must have fewer than {_MOST_ART_ROWS} rows.")
    plain = "\n".join(line.rstrip() for line in screen.display).rstrip().translate(FRAMES)
    return Picture(re.sub("[^\0-\xff]", "*", plain), "".join(ansi))


def _whole_lines(text: str, source: str) -> str:
    """The game shows only whole lines, so the last one must be ended."""
    lines = []
    for number, line in enumerate(text.removesuffix("\n").split("\n") if text else [], 1):
        lines.append(plain_line(line) + "\n")
        if len(line) > LONGEST_LINE:
            raise EmpireError(f"{source}, line {number}: longer than {LONGEST_LINE} characters.")
        if lines[-1].count("?") > line.count("?"):
            raise EmpireError(f"{source}, line {number}: the game can show only Latin-1 characters.")
    return "".join(lines)


@job
def read_text(owner: Owner, name: str) -> str:
    return owner.game.records.read_text(name)


@job
def write_text(owner: Owner, name: str, plain: str, ansi: str = "") -> None:
    game = owner.game
    game.apply(game.records.write_text(name, plain, game.now()))
    set_picture(game, name, Picture(plain, ansi) if ansi else None)
