"""Seeded players who type the plausible and the absurd, and interrupt or hang up at any prompt."""

import random
import re

from empire_formats.enums import ITEM_LETTERS, SHIP_LETTERS
from empire_port.events import Cancel, Connect, EndOfFile, HangUp, Interrupt, Line
from support.rich_world import REACH
from support.table import NAMES, PASSWORD

# What each command takes, so that many get as far as acting. Any other command gets random words.
SHAPES = {
    "accept collect repay": "small number",
    "assault": "sector ship number",
    "attack": "sector",
    "board torpedo drop": "ship ship number",
    "build": "sector kind",
    "buy": "small item number",
    "census dump enumerate map spy update contract weather": "box",
    "checkpoint enlist": "box number",
    "defend": "box sector",
    "deliver": "item box number",
    "designate": "box designation",
    "declare": "word country",
    "edit examine": "word word small",
    "fire": "target target",
    "fleet fleetadd create": "fleet ships",
    "fly": "target number number",
    "forecast": "sector small",
    "grant": "sector country",
    "lend": "country number number number",
    "load unload": "ships item number",
    "lookout radar": "target",
    "message offer telegram translate": "country",
    "mine refurb": "ship number",
    "move": "item sector number",
    "navigate": "ships",
    "price": "target item number",
    "realm": "small box",
    "route": "item box",
    "set": "target item number",
    "ships ship": "ships",
    "vote": "small word",
    "tend": "ship ships item number",
}
_SHAPE_OF = {word: shape.split() for words, shape in SHAPES.items() for word in words.split()}
_WORDS = (
    "yes no abstain representative user me any quiet verbose "
    "y y y n . s country sector ship fleet loan offer world weather production mobilities plague costs "
    "scales updates fighting sea air misc naval flags file name password notify alliance neutrality war force"
)
_ODD_NUMBERS = (0, -1, 127, 128, 255, 256, 999, 32767, -32768, 65535, 65537, 4294967296)
_KINDS_BY_PROMPT = (
    (r"(^|\n)[<\[][^\n]*[>\]:] ?$", "way"),
    (r"(?i)(many|much|number of|amount|threshold|price|rate|duration)[^\n]*$", "number"),
    (r"(?i)ship[^\n]*$", "ship"),
    (r"(?i)sector[^\n]*$", "sector"),
    (r"(?i)country[^\n]*$", "country"),
    (r"\? ?$", "word"),
)


class Monkey:
    def __init__(self, table, seed):
        self.table = table
        self.chance = random.Random(seed)
        self.commands = [word for word in table.engine.rules.commands if word not in ("bye", "dissolve")]
        self.replies = {}  # the last that each connected client got
        self.clients = 0

    def step(self):
        """One event for one of three players. Gives the client, the event and the reply."""
        chance = self.chance
        if chance.random() < 0.04:
            self.table.wait(chance.choice([1, 61, 1800, 1800, 9000, 50000, 200000]))
        if len(self.replies) < 3:
            self.clients += 1
            client, event = (
                self.clients,
                Connect(
                    chance.randrange(65536),
                    chance.choice([0, *[1, 2, 3] * 3, None]),
                    local=self.clients % 4 == 0,
                ),
            )
        else:
            client = chance.choice(list(self.replies))
            event = self._event(self.replies[client])
        reply = self.table.engine.step(client, event, self.table.now)
        if reply.prompt is None:
            self.replies.pop(client, None)
        elif not isinstance(event, Interrupt):
            self.replies[client] = reply
        return client, event, reply

    def _event(self, last):
        roll = self.chance.random()
        if 0.016 <= roll < 0.035 and last.prompt.cancellable:
            return Cancel()
        if roll < 0.035:
            return HangUp() if roll < 0.008 else EndOfFile() if roll < 0.016 else Interrupt()
        line = self._command() if last.prompt.at_command else self._answer(last)
        return Line(self._mangled(line) if self.chance.random() < 0.08 else line)

    def _command(self):
        chance = self.chance
        word = chance.choice(self.commands) if chance.random() > 0.002 else chance.choice(["bye", "dissolve"])
        shape = _SHAPE_OF.get(word) or chance.choices(["word", "small", "box", "country", "sector"], k=2)
        given = len(shape) if chance.random() < 0.7 else chance.randrange(len(shape))
        return " ".join([word, *map(self._value, shape[:given])])

    def _answer(self, last):
        if last.prompt.secret:
            return self.chance.choice([PASSWORD, PASSWORD, "", "x" * 40])
        if self.chance.random() < 0.1:
            return ""
        kinds = [kind for pattern, kind in _KINDS_BY_PROMPT if re.search(pattern, last.text[-200:])]
        if kinds and self.chance.random() < 0.8:
            return self._value(kinds[0])
        return self._value(
            self.chance.choice(["word", "number", "number", "sector", "way", "item", "country"])
        )

    def _value(self, kind):
        chance = self.chance
        near = chance.randint(-REACH, REACH), chance.randint(-REACH, REACH)
        match kind:
            case "number":
                return str(chance.choice(_ODD_NUMBERS) if chance.random() < 0.15 else chance.randrange(1, 30))
            case "small":
                return str(chance.randrange(5))
            case "ship":
                return str(chance.randrange(26))
            case "ships":
                return self._value(chance.choice(["ship", "ship", "fleet", "box"]))
            case "target":
                return self._value(chance.choice(["ship", "sector"]))
            case "sector":
                return "{},{}".format(*near)
            case "box":
                wide = f"{near[0]}:{near[0] + chance.randrange(4)},{near[1]}:{near[1] + chance.randrange(4)}"
                box = chance.choice([wide, wide, "#", f"{self._value('number')},{self._value('number')}"])
                return box + chance.choice(["", "", "", "/h", "?civ>9&mob#0", "?gold<mil"])
            case "way":
                return "".join(chance.choices([*"udlr" * 3, "/l", "\\r", *"vbe"], k=chance.randint(1, 3)))
            case "country":
                return chance.choice([*NAMES, *"012345"])
            case "word":
                return chance.choice(_WORDS.split())
        letters = {
            "item": ITEM_LETTERS,
            "designation": self.table.engine.rules.sector_letters,
            "kind": SHIP_LETTERS + "udlr",
        }
        return chance.choice(letters.get(kind, "aab*~"))

    def _mangled(self, line):
        chance = self.chance
        at = chance.randint(0, len(line))
        junk = chance.choice([*"?#/,:&-<>|*. \t\0\x1b\xff{%", "", "9" * 12, "z" * 600, "\u2603"])
        return line[:at] + junk + line[at + chance.randrange(3) :]


_FAVOURED = "map census dump route radar lookout spy ships ship attack move navigate fly fire assault board"


class Sightseer(Monkey):
    """Plays only countries, and mostly looks and fights, without the typing that would garble a chart."""

    def __init__(self, table, seed):
        super().__init__(table, seed)
        words = [word for word in self.commands if word not in ("change", "edit", "examine")]
        self.commands = words + [word for word in _FAVOURED.split() if word in words] * 4

    def _mangled(self, line):
        return line

    def _value(self, kind):
        value = super()._value(kind)
        return value if kind != "box" or not re.search(r"\d\d", value) else "-4:4,-4:4"
