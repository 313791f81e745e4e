"""Sets the harness's transcript beside the steps of its script. Nothing here consults the port."""

import re
from dataclasses import dataclass, field, replace

from empire_emu.file_changes import Files
from empire_emu.port_run import Outcome
from empire_emu.recording import Action, Recording, Step
from empire_emu.serial_script import Exchange, typable
from empire_emu.transcript import Breakdown, Moment, Transcript
from empire_formats import names
from empire_formats.folder import canonical

COMMAND_PROMPT = re.compile(r"\[\d+:-?\d+\] Command: \Z")


@dataclass
class AmigaRun:
    """One exchange for each step, as far as the Amiga went."""

    exchanges: list[Exchange] = field(default_factory=list)
    breakdown: Breakdown | None = None
    raw_files: Files = field(default_factory=dict)  # after the last exchange, just as the server wrote them
    holds_record: bool = False  # then: a client has locked one, and what it has done to it is not written yet


def follow(script: Recording, transcript: Transcript) -> AmigaRun:
    run, cleaner = AmigaRun(breakdown=transcript.breakdown), _Cleaner()
    moments, in_dialogue, holding = iter(transcript.moments), set[int](), set[int]()
    for step in script.steps:
        data, outcome = b"", Outcome()
        if step.action is not Action.WAIT:
            if (moment := next(moments, None)) is None:
                break
            data, outcome = moment.data, _outcome(step, moment)
            if step.action is not Action.INTERRUPT:
                is_settled = moment.ended or COMMAND_PROMPT.search(outcome.text[-40:])
                (in_dialogue.discard if is_settled else in_dialogue.add)(step.client)
            (holding.add if moment.holding else holding.discard)(step.client)
            run.raw_files, run.holds_record = moment.files, bool(holding)
        if run.raw_files and not in_dialogue:
            outcome = replace(outcome, files=cleaner.canonical(run.raw_files))
        run.exchanges.append(Exchange(data, outcome))
    return run


def _outcome(step: Step, moment: Moment) -> Outcome:
    """Its text is the line's bytes, less the echo and the carriage returns that the client adds."""
    text = moment.data.decode("latin-1").replace("\r\n", "\n")
    if step.action in (Action.SEND, Action.DROP):
        text = text.removeprefix(typable(step.text)).removeprefix("\n")
    return Outcome(text, moment.seed, moment.hidden and not moment.ended, moment.ended)


class _Cleaner:
    """`canonical`, done again only for the files that have changed."""

    def __init__(self) -> None:
        self._raw: Files = {}
        self._clean: Files = {}

    def canonical(self, raw: Files) -> Files:
        if raw is not self._raw:
            stale = {
                name: content
                for name, content in raw.items()
                if content is not self._raw.get(name)
                or name.startswith("telegrams.")
                or name == names.COUNTRIES
            }
            clean = self._clean | canonical(stale)
            self._raw, self._clean = raw, {name: clean[name] for name in raw}
        return self._clean
