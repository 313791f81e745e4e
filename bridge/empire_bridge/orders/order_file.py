"""Reading a file of orders into what will be typed, and finding its mistakes.

A complaint never quotes a line that is not understood, since that line may be a password.
"""

import difflib
import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from empire_bridge.orders.own_words import without_own_words
from empire_bridge.orders.scrubbing import (
    OpenQuote,
    OrderField,
    scrub_field,
    scrub_prose,
    split_fields,
    tidy_lines,
)
from empire_bridge.seats.countries import SYSTEM, country_number
from empire_bridge.store.plain_text import LONGEST_LINE, plain_line
from empire_port.dialogue.parse import completions
from empire_port.editions.interface import Edition

MOST_ORDERS = 500
LONGEST_TEXT = 950  # the most that any edition takes, less room for the sender's name
EVERYONE = "*"
CREDENTIAL = re.compile(r"\s*(secret|password|invitation|country|join)(?:\s*[:=]\s*|\s+)(\S.*)", re.I)

_MOST_PROBLEMS = 50
# The players wait while an order runs, and `write *` types its text once for each country.
_MOST_ANSWERS = 500
_MOST_WRITTEN_LINES, _LONGEST_WRITING = 80, 4000
_OWN_WORDS = ("write", "resign")
_WITH_TEXT = {"telegram", "propaganda", "message", "write"}
_WITH_COUNTRY = {"telegram", "declare", "grant", "lend", "offer"}
_STANCES = {"war", "alliance", "neutrality"}
# How many of a command's first arguments may be a fleet's letter.
_WITH_FLEET = {"fleet": 2, "fleetadd": 2, "create": 2, "tend": 2, "set": 1} | dict.fromkeys(
    ("navigate", "ship", "ships", "load", "unload", "lookout", "radar", "refurb", "mine", "drop", "torpedo"),
    1,
)
_FLEET = re.compile(r"[A-Z]($|[?/])")
_END = re.compile(r" ?end ?(//.*)?", re.IGNORECASE)
_FIRST_WORD = re.compile(r" ?([A-Za-z?]*)")
_BEFORE_NAME = re.compile(rf" ?[A-Za-z]+ ((?:{'|'.join(sorted(_STANCES))}) )?", re.IGNORECASE)
_FIGURES = re.compile(r"[0-9#]")
_ANSWER = re.compile(r"\S+( \S*[0-9]\S*)*")
_RANGE = r"[-+]?\d+(:[-+]?\d+)?"
_PLACE = re.compile(rf"{_RANGE},{_RANGE}($|[?/])")


class Order(NamedTuple):
    line: int
    word: str  # the command's, in full
    command: str  # as it will be typed; for `write`, the addressee's number, `*` or `system`
    answers: Sequence[str] = ()
    text: Sequence[str] = ()


class Reading(NamedTuple):
    orders: list[Order]
    problems: list[str]  # each begins with its line's number


class _Mistake(Exception):
    """Why an order is left out."""


class _Passage(NamedTuple):
    """An order's line, with the lines of its block if it has one."""

    number: int
    line: str
    block: list[str] | None = None


def read_orders(text: str, edition: Edition, countries: Sequence[str]) -> Reading:
    """`countries` are the names by number."""
    reader = _Reader(edition, countries)
    orders: list[Order] = []
    lines = without_own_words(written := tidy_lines(text))
    if lines != written:
        first = next(number for number, line in enumerate(written, 1) if line != lines[number - 1])
        reader.complain(first, "a mail or report from the game begins here, and is left out")
    for passage in reader.passages(lines):
        if len(orders) == MOST_ORDERS:
            reader.complain(
                passage.number, f"this and the rest are left out: the limit is {MOST_ORDERS} orders"
            )
            break
        try:
            if order := reader.order(passage):
                orders.append(reader.in_latin_1(order))
        except _Mistake as mistake:
            reader.complain(passage.number, f"{mistake}, so it is left out")
        except OpenQuote:
            reader.complain(passage.number, "a quotation mark is not closed, so it is left out")
    problems = [f"Line {number}: {problem}." for number, problem in sorted(reader.problems)]
    if len(problems) > _MOST_PROBLEMS:
        problems[_MOST_PROBLEMS:] = [f"Line numbers are not given for {len(problems) - _MOST_PROBLEMS} more."]
    return Reading(orders, problems)


def starts_text(line: str) -> bool:
    """Whether what follows this line may be a telegram's words."""
    first = "".join(line.lower().split()[:1])
    return len(first) > 1 and any(word.startswith(first) for word in _WITH_TEXT)


class _Reader:
    def __init__(self, edition: Edition, countries: Sequence[str]) -> None:
        self.commands = edition.commands
        self.addressed_messages = edition.addressed_messages
        self.countries = countries
        self.long_names = _long_names(countries)
        self.problems: list[tuple[int, str]] = []

    def complain(self, number: int, problem: str) -> None:
        self.problems.append((number, problem))

    # Finding the blocks.

    def passages(self, lines: list[str]) -> list[_Passage]:
        settled: list[_Passage] = []
        loose: list[_Passage] = []  # lines that may yet prove to be a block
        numbered = enumerate(lines, 1)
        for number, written in numbered:
            line = self._with_name_quoted(written)
            if _END.fullmatch(line):
                settled += self._close_block(loose, number, line)
                loose = []
            elif self._opens_text(line):
                settled += loose
                loose = []
                block: list[str] = []
                for last, following in numbered:
                    if _END.fullmatch(following):
                        settled += self._close_text(_Passage(number, line, block), last)
                        break
                    block.append(following)
                else:
                    self.complain(number, "its text has no `end`, so it and all that follows are left out")
            elif scrub_prose(line):
                loose.append(_Passage(number, line))
        return settled + loose

    def _close_text(self, passage: _Passage, last: int) -> list[_Passage]:
        if (stray := self._order_in_text(passage.line, passage.block or [])) is None:
            return [passage]
        self.complain(
            passage.number,
            f"its text has no `end` before the order on line {passage.number + 1 + stray}, "
            f"so all up to line {last} is left out (if that is text too, indent it)",
        )
        return []

    def _order_in_text(self, opening: str, block: list[str]) -> int | None:
        """Where orders seem to begin, if the `end` that closed this text was meant for a later block."""
        level = [index for index, line in enumerate(block) if (line and line[0] != " ") or opening[0] == " "]
        orders = [index for index in level if self._looks_like_order(block[index])]
        if not orders:
            return None
        answers = [line for line in map(scrub_prose, block[orders[-1] + 1 :]) if line]
        is_indented = next(line for line in block if line)[0] == " " != opening[0]
        if is_indented or any(self._opens_text(block[index]) for index in orders):
            return orders[0]
        return orders[0] if answers and all(map(_ANSWER.fullmatch, answers)) else None

    def _looks_like_order(self, written: str) -> bool:
        """Prose may begin with a command's word, but goes on in words."""
        line = self._with_name_quoted(written)
        if not scrub_prose(line) or not self._is_plainly_a_command(line):
            return False
        if self._opens_text(line) and len(heading := _heading(line)) == 2:
            name = heading[1].text.rstrip(":,")
            return not _text_on_line(line) and (
                name in (EVERYONE, SYSTEM) or country_number(self.countries, name) is not None
            )
        arguments = scrub_prose(line).split()[1:]
        words = [each for each in arguments if len(each) > 1 and not _FIGURES.search(each)]
        return not line.endswith((".", "!")) and len(words) <= min(1, len(arguments) // 2)

    def _with_name_quoted(self, line: str) -> str:
        """People write `write New Spain`. If there is a country called New, they must quote the other."""
        start = _BEFORE_NAME.match(line)
        if not (start and self.long_names and (name := self.long_names.match(line, start.end()))):
            return line
        word = self._word(line)
        if (word in _WITH_COUNTRY or self._is_addressed(word)) and (word == "declare" or not start[1]):
            return f'{start[0]}"{name[1]}" {line[name.end() :]}'
        return line

    def _opens_text(self, line: str) -> bool:
        word = self._word(line)
        if self._is_addressed(word):
            return not _text_on_line(line)
        if word == "message":
            return len(scrub_prose(line).split()) == 1
        return word in ("telegram", "propaganda")

    def _is_addressed(self, word: str) -> bool:
        """The first release's `message` has no addressee: it is a line for the host."""
        return word == "write" or (word == "message" and self.addressed_messages)

    def _close_block(self, loose: list[_Passage], number: int, end: str) -> list[_Passage]:
        """A block belongs to the line above its indented lines, or else to the nearest plain command."""
        indented = bool(loose) and loose[-1].line.startswith(" ") and not end.startswith(" ")
        for index in reversed(range(len(loose))):
            line = loose[index].line
            if not line.startswith(" ") if indented else self._is_plainly_a_command(line):
                block = [each.line for each in loose[index + 1 :]]
                return [*loose[:index], loose[index]._replace(block=block)]
        self.complain(number, "this `end` closes nothing")
        return loose

    def _is_plainly_a_command(self, line: str) -> bool:
        """A route such as `du` is also short for a command."""
        first, *arguments = scrub_prose(line).lower().split()
        word = self._word(line)
        return bool(word) and (first == word or len(first) >= (2 if arguments else 4))

    def _word(self, line: str) -> str:
        """The command that a line begins with, in full, or nothing."""
        first = scrub_field(OrderField(line.partition("//")[0].replace('"', " "), False, 0))[:1]
        if first and first[0] in _OWN_WORDS:
            return first[0]
        matches = completions(self.commands, first[0]) if first else []
        return matches[0] if len(matches) == 1 else first[0] if first and first[0] in matches else ""

    # Reading one order.

    def order(self, passage: _Passage) -> Order | None:
        number, line, block = passage
        if credential := CREDENTIAL.fullmatch(scrub_prose(line)):
            if credential[1].lower() == "join":
                raise _Mistake("`join` works only at the top of a mail message")
            return None
        word = self._word(line)
        if not word:
            raise _Mistake(self._why_unknown(line))
        if self._is_addressed(word):
            return self._letter(number, word, line, block or [])
        if word == "message":
            words = [*scrub_prose(line).split()[1:], *map(scrub_prose, block or [])]
            return _fitting(Order(number, word, " ".join([word, *words])))
        fields = split_fields(line)
        if word == "telegram" and len(fields) > 2:
            raise _Mistake("only a country may follow `telegram` on its line (`write` takes text there)")
        first, *arguments = self._words(word, fields)
        command = " ".join([first, *arguments])
        if word == "dissolve":
            raise _Mistake("`dissolve` asks for a password, which orders may not hold (use `resign`)")
        if word == "change" and not "notify".startswith("".join(arguments[:1]).ljust(2)):
            raise _Mistake("orders may not change a name, a password or who is playing")
        if word == "resign" and arguments:
            raise _Mistake("`resign` must stand alone")
        if word == "telegram" and not arguments:
            raise _Mistake("it does not say to whom")
        if word in _WITH_TEXT:
            return _fitting(Order(number, word, command, text=_prose(block or [])))
        if any("," in each and not _PLACE.match(each) for each in arguments):
            self.complain(number, "a sector or box looks wrong (write 2,-3 or -2:2,0:4), but will be tried")
        answers = [
            self._answer(each, may_be_fleet=index + len(arguments) < _WITH_FLEET.get(word, 0))
            for index, each in enumerate(block or [])
        ]
        return _fitting(Order(number, word, command, answers))

    def in_latin_1(self, order: Order) -> Order:
        answers, text = ([plain_line(line) for line in lines] for lines in (order.answers, order.text))
        plain = Order(order.line, order.word, plain_line(order.command), answers, text)
        if [plain.command, *answers, *text] != [order.command, *order.answers, *order.text]:
            self.complain(order.line, "the game has only Western letters (Latin-1), so some become ?")
        return plain

    def _why_unknown(self, line: str) -> str:
        found = _FIRST_WORD.match(line)
        typed = found[1].lower() if found else ""
        if typed and len(matches := completions(self.commands, typed)) > 1:
            return f"its command could be {' or '.join(matches)}"
        if len(self.problems) < _MOST_PROBLEMS:
            alike = [word for word in (*self.commands, *_OWN_WORDS) if word[0] == typed[:1]]
            for near in difflib.get_close_matches(typed[:20], alike, n=1):
                return f"there is no such command (`{near}`, perhaps?)"
        return "there is no such command"

    def _words(self, word: str, fields: list[OrderField]) -> list[str]:
        words: list[str] = []
        for field in fields:
            if words and word in _WITH_COUNTRY and (name := self._name(field, word)):
                words.append(name)
            elif 0 < len(words) <= _WITH_FLEET.get(word, 0) and _FLEET.match(field.text) and not field.quoted:
                letter, *rest = scrub_field(field)
                words += [letter.capitalize(), *rest]
            else:
                words += scrub_field(field if words else field._replace(quoted=False))
        return words

    def _name(self, field: OrderField, word: str) -> str | None:
        """A country as the game can read it on a command's line: by number, if the name won't do."""
        if field.text.isdigit() or (
            word == "declare" and field.text.lower() in _STANCES and not field.quoted
        ):
            return None
        if (number := country_number(self.countries, field.text)) is None:
            if word == "telegram":
                raise _Mistake("it names a country that does not exist")
            return None
        name = self.countries[number]
        return name if name[:1].isalpha() and name.isalnum() else str(number)

    def _answer(self, line: str, *, may_be_fleet: bool) -> str:
        fields = split_fields(line)
        whole = " ".join(field.text for field in fields)
        if len(whole) > 1 and whole in self.countries:
            return whole
        keep_case = may_be_fleet and len(whole) == 1
        return " ".join(each for field in fields for each in scrub_field(field, keep_case=keep_case))

    def _letter(self, number: int, word: str, line: str, block: list[str]) -> Order:
        heading = _heading(line)
        if len(heading) < 2:
            raise _Mistake("it does not say to whom")
        typed = heading[1].text
        if not heading[1].quoted and country_number(self.countries, typed) is None:
            typed = typed.rstrip(":,") or typed  # as a letter is headed
        if word == "write" and typed.lower() in (EVERYONE, SYSTEM, ""):
            addressee = typed.lower() or SYSTEM
        elif (country := country_number(self.countries, typed)) is not None:
            addressee = str(country)
        else:
            raise _Mistake("it names a country that does not exist")
        text = _prose([_text_on_line(line), *block])
        if word == "write":
            if len(text) > _MOST_WRITTEN_LINES or sum(map(len, text)) > _LONGEST_WRITING:
                raise _Mistake(
                    f"its text is over {_MOST_WRITTEN_LINES} lines or {_LONGEST_WRITING} characters"
                )
            return Order(number, word, addressee, text=text)
        return _fitting(Order(number, word, f"message {addressee}", text=text))


def _long_names(countries: Sequence[str]) -> re.Pattern[str] | None:
    """Matches a name of several words whose first could not be taken for a country."""
    names = [
        re.escape(name)
        for name in sorted(countries, key=len, reverse=True)
        if " " in name and '"' not in name and country_number(countries, name.partition(" ")[0]) is None
    ]
    return re.compile(f"({'|'.join(names)})[:,]?( |$)", re.IGNORECASE) if names else None


def _heading(line: str) -> list[OrderField]:
    """The command and addressee of `write` or `message`, whose text may follow on the line."""
    words = islice(re.finditer(r'"[^"]*"|[^ ]+', scrub_prose(line)), 2)
    return [OrderField(each[0].strip('"').strip(), each[0].startswith('"'), each.end()) for each in words]


def _text_on_line(line: str) -> str:
    heading = _heading(line)
    return scrub_prose(line)[heading[-1].end :].strip() if len(heading) == 2 else ""


def _prose(lines: list[str]) -> list[str]:
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(scrub_prose(line) for line in lines)).strip("\n")
    if not text:
        raise _Mistake("it has no text")
    return text.split("\n")


def _fitting(order: Order) -> Order:
    if len(order.answers) > _MOST_ANSWERS:
        raise _Mistake(f"it has more than {_MOST_ANSWERS} answers")
    if any(len(line) > LONGEST_LINE for line in (order.command, *order.answers, *order.text)):
        raise _Mistake(f"it has a line of more than {LONGEST_LINE} characters")
    if sum(len(line) + 2 for line in order.text) > LONGEST_TEXT:
        raise _Mistake(f"its text is over {LONGEST_TEXT} characters (`write` takes more)")
    return order
