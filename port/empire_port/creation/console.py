"""The dialogue with whoever makes a world: a person, or a file of answers."""

import re
from collections.abc import Callable

from empire_formats.errors import EmpireError
from empire_formats.records import NAME_MAX
from empire_port.arithmetic import u16
from empire_port.creation.plan import QUESTIONS, Plan, usual_countries
from empire_port.text import Wording

_LONGEST_LINE = 149
_NUMBER = re.compile(r" *(-?[0-9]+)")


class BadAnswer(EmpireError):
    """The answers end too soon, or a file holds one that won't do."""


class Console:
    """`read(secret)` gives the next line, or None at the end. Only a person is shown the questions."""

    def __init__(
        self,
        read: Callable[[bool], str | None],
        write: Callable[[str], object],
        wording: Wording,
        *,
        interactive: bool,
    ) -> None:
        self._read = read
        self.write = write
        self.wording = wording
        self.text = wording.render
        self.interactive = interactive

    def say(self, message: str, /, **slots: object) -> None:
        self.write(self.text(message, **slots))

    def ask_plan(self) -> Plan:
        plan = Plan()
        for field, message, limits in QUESTIONS:
            setattr(plan, field, self.number(self.text(message), getattr(plan, field), *limits(plan)))
            if field == "power":
                plan.countries = usual_countries(plan.power)
        return plan

    def number(self, question: str, default: int, least: int, most: int) -> int:
        while True:
            line = self._line(f"{question} ({least} - {most}, def {default}): ")
            if self.interactive and not line.strip(" "):
                return default
            typed = _NUMBER.match(line)
            value = u16(int(typed[1])) if typed else None
            if value is not None and least <= value <= most:
                return value
            is_small = value is not None and value < least
            if not self.interactive:
                problem = f"value for {question} too {'small' if is_small else 'large'}"
                explanation = f"{question!r} needs a number from {least} to {most}"
                raise self._abort(problem if typed else f"can't read value for {question}", explanation)
            if typed:
                self.say("creation.too_small" if is_small else "creation.too_large")
            else:
                self.write("Invalid number, try again.\n")

    def yes(self, question: str) -> bool:
        while True:
            answer = self._line(question).lstrip(" ")[:1]
            if answer in ("y", "Y", "n", "N") or (self.interactive and not answer):
                return answer not in ("n", "N")
            if not self.interactive:
                problem = "invalid answer for" if answer else "couldn't read answer for"
                raise self._abort(f"{problem} >{question}<", f"{question.strip()!r} needs y or n")
            self.say("creation.yes_or_no")

    def password(self, prompt: str) -> str:
        if self.interactive:
            self.write(prompt)
        line = self.next_line(secret=True) or ""
        return line[:NAME_MAX] if line.strip(" ") else ""

    def _line(self, prompt: str) -> str:
        if self.interactive:
            self.write(prompt)
        line = self.next_line(secret=False)
        if line is None and self.interactive:
            self.write("\n")
            raise self._abort(self.text("creation.input_ended"), "the input ended before the last question")
        return line or ""

    def next_line(self, *, secret: bool) -> str | None:
        line = self._read(secret)
        if line is None or len(line) > _LONGEST_LINE:
            return None
        return line.encode("latin-1", "replace").decode("latin-1")

    def _abort(self, shown: str, explanation: str) -> BadAnswer:
        self.write(f"*** {shown} *** - aborting.\n")
        return BadAnswer(explanation)
