"""Whether the harness's three holds on the programs work, judged by what they do, not by the port."""

from dataclasses import dataclass
from itertools import pairwise

from empire_emu.built_in import BOOT_CHECK
from empire_emu.recording import Action
from empire_emu.transcript import Transcript
from empire_formats.clock import format_time
from empire_port.chance import Generator

_MOST_DRAWS = 64


@dataclass(frozen=True)
class Holds:
    seed: bool = True
    echo: bool = True
    clock: bool = True

    def failures(self) -> list[str]:
        checks = {
            "the random seed is not where 2.0 keeps it. Random states are not compared, and a difference "
            "after a random draw is inconclusive": self.seed,
            "the echo switch is not where 2.0 keeps it. Password prompts show only by their lack of echo, "
            "and scripts with tabs are skipped": self.echo,
            "the programs do not read the clock through DateStamp. Dates, minutes and files are not "
            "compared, and a difference is inconclusive": self.clock,
        }
        return [failure for failure, passed in checks.items() if not passed]


def is_ahead(seed: int, earlier: int) -> bool:
    """Whether a few draws lead from the `earlier` state of the generator to `seed`."""
    generator = Generator(earlier)
    return any(generator.below(1) == 0 and generator.seed == seed for _ in range(_MOST_DRAWS))


def check_holds(transcript: Transcript) -> Holds:
    """From a run of BOOT_CHECK. What the run did not reach counts as failed."""
    moments = transcript.moments
    has_block = bool(moments) and all(each.has_block for each in moments)
    steps = [step for step in BOOT_CHECK.steps if step.action is not Action.WAIT]
    changes = [(new.seed, old.seed) for old, new in pairwise(moments) if new.seed != old.seed]
    # For each line typed: whether the switch was said to be off, and whether the line was in fact not echoed.
    echoes = {
        (before.hidden, not after.data.startswith(step.text.encode()))
        for (before, after), step in zip(pairwise(moments), steps[1:], strict=False)
    }
    said = b"".join(each.data for each in moments).decode("latin-1")
    times = (BOOT_CHECK.clock, BOOT_CHECK.clock + sum(s.amount for s in BOOT_CHECK.steps if s not in steps))
    return Holds(
        seed=has_block and bool(changes) and all(is_ahead(*change) for change in changes),
        echo=has_block and echoes == {(True, True), (False, False)},
        clock=all(format_time(each) in said for each in times),
    )
