"""Going through a record's values one at a time, for `edit` to replace them or for `info` to show them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from empire_formats.codec import Record
from empire_formats.records import NAME_MAX
from empire_formats.world import World
from empire_port.arithmetic import s32
from empire_port.dialogue import ask, parse
from empire_port.events import Prompt
from empire_port.sightings import SeenFactor
from empire_port.state.choices import FormField
from empire_port.state.cursor import Cursor
from empire_port.state.fixes import Fix
from empire_port.state.player import PLAIN, Player

T = TypeVar("T")
R = TypeVar("R", bound=Record)

_TRUTHS = dict.fromkeys(("true", "yes", "ok", "y"), True) | dict.fromkeys(("false", "no", "n"), False)


class Form(NamedTuple):
    """An empty answer keeps the old value, even one that is out of range."""

    player: Player
    world_before: World
    read_only: bool = False

    def to_store(self, before: R, edited: R, current: R) -> R:
        """The whole of the deity's copy, though the game may have moved on during the questions."""
        return _with_edits(before, edited, current) if self.player.has(Fix.STALE_EDITS) else edited

    async def fill(self, record: object, fields: Iterable[FormField]) -> None:
        for name, label, least, most in fields:
            setattr(record, name, await self.number(label, getattr(record, name), least, most))

    async def number(self, label: str, old: int, least: int, most: int) -> int:
        def read(player: Player) -> int:
            value = s32(parse.long_number(player))
            if not least <= value <= most:
                raise player.refuse("value too small" if value < least else "value too large")
            return value

        if self.read_only:
            self.player.see(SeenFactor(label, s32(old)))
        return await self._offer(f"{label} ({least} - {most}): ", old, str(s32(old)), read)

    async def flag(self, label: str, old: bool) -> bool:
        def read(player: Player) -> bool:
            truth = _TRUTHS.get(player.line.take_word().lower())
            if truth is None:
                raise player.refuse("unknown boolean value")
            return truth

        return await self._offer(f"{label}: ", old, str(old).lower(), read)

    async def text(self, label: str, old: str, shown: str, kind: Prompt = PLAIN) -> str:
        self.player.write(f"{label}: {shown}\n")
        await self.player.read(f"{label}: ", kind)
        return self.player.line.text[:NAME_MAX] or old

    async def _offer(self, prompt: str, old: T, shown: str, read: Callable[[Player], T]) -> T:
        self.player.write(f"{prompt}{shown}\n")
        if self.read_only:
            return old
        self.player.line = Cursor()
        new = await ask.optional(ask.argument(self.player, prompt, read))
        return old if new is None else new


def _with_edits(before: R, edited: R, current: R) -> R:
    codec = current.codec
    old, new, merged = codec.encode(before), codec.encode(edited), bytearray(codec.encode(current))
    for field in codec.fields():
        span = slice(field.offset, field.offset + field.size)
        if old[span] != new[span]:
            merged[span] = new[span]
    return codec.decode(merged)
