"""World creation: the answers that EmpCre is given, and the port's dialogue and files beside its own."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from empire_emu.built_in import CLOCK
from empire_emu.compare import Comparison, Verdict, line_mismatch, unset_bytes
from empire_emu.file_changes import Files
from empire_emu.mismatch import file_findings, text_finding
from empire_emu.orders import creation_time
from empire_emu.recording import Action, Recording, Step
from empire_emu.transcript import Transcript
from empire_formats.folder import canonical
from empire_port.creation.console import BadAnswer, Console
from empire_port.creation.create import GaveUp, create
from empire_port.text import Wording

_ORE_AND_TIME = "32|96|0|96|32|96|0|96|60|1800|5000"
_ENDING = "y|godpassword|creationpassword"


@dataclass(frozen=True)
class Creation:
    name: str
    seed: int
    answers: str  # its lines, with | between them
    typed: bool = False  # at a console, which shows the questions and asks again after a bad answer

    @property
    def lines(self) -> list[str]:
        return self.answers.split("|")

    @property
    def script(self) -> Recording:
        """How it appears in a report: one step, that answers every question."""
        step = Step(1, 1, Action.SEND, 1, self.answers)
        return Recording(Path("creation", self.name), "", creation_time(CLOCK, self.seed), (step,))


def _from_file(name: str, seed: int, plan: str, shown: str = "y") -> Creation:
    return Creation(name, seed, "|".join((*plan.split(), _ORE_AND_TIME, shown, _ENDING)))


# The largest come first, so that the other emulators have work while they run.
CREATIONS = (
    _from_file("size-256", 2500, "8 5 38 20 20 45 15 4 40 25 20 20", shown="n"),
    _from_file("size-128", 1000, "7 5 38 20 20 31 15 4 40 20 20 20"),
    _from_file("size-64", 31, "6 5 38 20 20 16 10 4 40 15 6 6"),
    _from_file("gives-up", 21, "5 5 38 20 20 7 10 4 40 15 4 4"),
    _from_file("bad-answer-file", 5, "4 5 95 20 20 3 10 4 40 15 1 1"),
    Creation("typed-defaults", 701, "|" * 25 + "secret|", typed=True),
    Creation(
        "changed-factors",
        40000,
        "5 size|12\tmountains|  60|90|75|5|6|7|25|8|1|1|100|28|10|40|64|64|5|1|240|20|50000|Yes|Y|two words|"
        + "p" * 40,
    ),
    _from_file("size-32", 23, "5 5 38 20 20 7 10 4 40 15 4 4"),
    _from_file("size-16", 11, "4 5 38 20 20 3 10 4 40 15 1 1"),
    Creation(
        "typed-mistakes",
        4242,
        "x|3|9|-4|4|76|10|4|90|50|101|||1|46|4|2|5|11|6|5|20||||||||||||0|1441|90|0|65535|50001|40000|"
        "maybe|n|?|y|god|new",
        typed=True,
    ),
)


def compare_creation(
    creation: Creation, transcript: Transcript, wording: Wording, has_clock: bool
) -> Comparison:
    result = Comparison(creation.script)
    step, theirs = result.recording.steps[0], transcript.console
    ours, files = create_on_port(creation, wording)
    if breakdown := transcript.breakdown:
        return result.break_down(
            step, replace(breakdown, data=theirs.encode("latin-1")), ours.encode("latin-1"), []
        )
    raw = transcript.moments[0].files
    result.unset = list(unset_bytes(raw))
    findings = [text_finding(theirs, ours)] * (theirs != ours) + file_findings(canonical(raw), files)
    if findings:
        mismatch = line_mismatch(step, findings, theirs.encode("latin-1"), ours.encode("latin-1"))
        return result.part(Verdict.DIFFERENT if has_clock else Verdict.INCONCLUSIVE, mismatch, [])
    result.steps, result.line_bytes, result.folders = 1, len(theirs), int(bool(files))
    return result


def create_on_port(creation: Creation, wording: Wording) -> tuple[str, Files]:
    lines, shown, files = iter(creation.lines), list[str](), None
    console = Console(lambda _: next(lines, None), shown.append, wording, interactive=creation.typed)
    with suppress(BadAnswer, GaveUp):
        files = create(console, [creation.seed], creation.script.clock)
    return "".join(shown), files or {}
