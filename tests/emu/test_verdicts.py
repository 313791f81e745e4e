"""Verdicts on transcripts that the port wrote and a test then altered, so no emulator is needed."""

from dataclasses import replace

import pytest

from empire_emu import built_in
from empire_emu.amiga_run import follow
from empire_emu.boot_checks import Holds, check_holds
from empire_emu.compare import Verdict, compare
from empire_emu.creations import CREATIONS, compare_creation, create_on_port
from empire_emu.probes import PROBES
from empire_emu.recording import Action
from empire_emu.recording_reader import read_recording
from empire_emu.serial_script import SerialPortRun
from empire_emu.transcript import Moment, Transcript
from empire_formats import names
from empire_formats.enums import Item
from empire_formats.folder import read_folder
from empire_formats.records import Loan, Sector
from empire_port.chance import Generator
from empire_port.text import Wording
from support.scripts import FOUNDING, SCRIPTS, WORLD, WORLDS, visit, write_script

ZERO_BY_ZERO, DATE_PADDING, MOVE_GARBAGE = PROBES


def transcript_of(script, world, store=lambda step, files: files):
    """`store` may alter the files after a step, and the game goes on from those."""
    run, moments = SerialPortRun(script, world, Wording()), []
    for step in script.steps:
        exchange = run.play(step)
        run.port.adopt(store(step, run.port.files()))
        if step.action is not Action.WAIT:
            done = exchange.outcome
            moments.append(
                Moment(exchange.data, run.port.files(), done.ended, done.hidden, False, True, done.rng)
            )
    return Transcript(moments)


def altered(transcript, start=0, **changes):
    for at, moment in list(enumerate(transcript.moments))[start:]:
        transcript.moments[at] = replace(
            moment, **{name: change(getattr(moment, name)) for name, change in changes.items()}
        )
    return transcript


def verdict(script, world, transcript, holds=None):
    return compare(script, world, follow(script, transcript), Wording(), holds or Holds())


def after(text, name, kind, change):
    """Alters each record of one file, after the step that types `text`."""

    def store(step, files):
        if not step.text.startswith(text):
            return files
        records = (kind.codec.decode(files[name], at) for at in range(0, len(files[name]), kind.codec.size))
        return files | {name: b"".join(kind.codec.encode(change(each)) for each in records)}

    return store


@pytest.mark.parametrize("probe", PROBES, ids=lambda probe: probe.script.path.name)
def test_the_port_answers_each_probe_as_it_assumes(probe):
    assert probe.answer(transcript_of(probe.script, built_in.world())).found == probe.assumed


@pytest.mark.parametrize(("padding", "answer"), [(b"0", "a zero"), (b"", "nothing")])
def test_other_padding_of_dates_is_known(padding, answer):
    script, world = DATE_PADDING.script, built_in.world()
    theirs = altered(
        transcript_of(script, world), data=lambda data: data.replace(b"  5 ", b" %b5 " % padding)
    )
    result = verdict(script, world, theirs)
    assert (result.verdict, list(result.known)) == (Verdict.KNOWN, ["the padding of dates"])
    assert DATE_PADDING.answer(theirs).found == answer
    altered(theirs, data=lambda data: data.replace(b"1990", b"1991"))
    assert verdict(script, world, theirs).verdict is Verdict.DIFFERENT


@pytest.mark.parametrize(("gold", "expected"), [(0, Verdict.KNOWN), (1, Verdict.DIFFERENT)])
def test_another_quotient_of_zero_by_zero_excuses_only_its_own_fields(gold, expected):
    def by_all_ones(sector):
        if sector.bundles[Item.MILITARY] != 3:
            return sector
        return replace(sector, last_update=sector.last_update + 1800, gold=sector.gold ^ gold)

    script, world = ZERO_BY_ZERO.script, built_in.world()
    theirs = transcript_of(script, world, after("move m", names.SECTORS, Sector, by_all_ones))
    assert verdict(script, world, theirs).verdict is expected
    assert ZERO_BY_ZERO.answer(theirs).found == "-1"


def test_after_a_known_difference_the_run_goes_on_from_the_files_of_the_amiga():
    (path,) = (each for each in SCRIPTS.glob("*.jsonl") if '"send":"collect' in each.read_text())
    script, world = read_recording(path), read_folder(WORLDS / WORLD)
    garbage = after("collect", names.LOANS, Loan, lambda loan: replace(loan, last_payment=0xC0DEDBAD))
    result = verdict(script, world, transcript_of(script, world, garbage))
    assert result.verdict is Verdict.KNOWN and "last payment" in result.reason
    assert result.steps >= len(script.steps) - 2


@pytest.mark.parametrize(
    ("command", "expected"), [("move c 0,0 9 re", Verdict.KNOWN), ("map #", Verdict.DIFFERENT)]
)
def test_an_extra_random_draw_is_known_only_in_a_move(tmp_path, command, expected):
    def drawn(seed):
        (generator := Generator(seed)).below(100)
        return generator.seed

    script = read_recording(write_script(tmp_path / "a.jsonl", [*FOUNDING[:6], {"c": 1, "send": command}]))
    world = read_folder(WORLDS / WORLD)
    assert verdict(script, world, altered(transcript_of(script, world), 6, seed=drawn)).verdict is expected


@pytest.mark.parametrize(
    ("command", "is_known"),
    [
        ("census #?civ>", True),
        ("ships /", True),
        ("census #?civ>1", False),
        ("?", False),
        ("move c 0,0 1 /", False),
    ],
)
def test_only_a_condition_that_stops_short_excuses_its_reply(tmp_path, command, is_known):
    steps = visit(1, 7, "Aurora", "y", "newcomer", "dawn", "dawn", command)
    script, world = read_recording(write_script(tmp_path / "a.jsonl", steps)), read_folder(WORLDS / WORLD)
    theirs = altered(transcript_of(script, world), 6, data=lambda data: data.replace(b"\n", b"\nMore.", 1))
    assert verdict(script, world, theirs).verdict is (Verdict.KNOWN if is_known else Verdict.DIFFERENT)


@pytest.mark.parametrize(
    ("change", "holds", "expected"),
    [
        ({}, Holds(), Verdict.SAME),
        ({"seed": lambda _: 0xDBAD}, Holds(seed=False), Verdict.SAME),
        ({"hidden": lambda _: False}, Holds(echo=False), Verdict.SAME),
        ({"data": lambda data: data.replace(b":00 1990", b":01 1990")}, Holds(clock=False), Verdict.SAME),
        (
            {"seed": lambda _: 0, "data": lambda data: data.replace(b" off at", b" out at")},
            Holds(seed=False),
            Verdict.INCONCLUSIVE,
        ),
    ],
)
def test_each_boot_check_fails_by_itself_and_the_rest_is_compared(change, holds, expected):
    script, world = built_in.BOOT_CHECK, built_in.world()
    theirs = altered(transcript_of(script, world), **change)
    assert check_holds(theirs) == holds
    assert verdict(script, world, theirs, holds).verdict is expected


def test_a_created_world_is_compared_by_text_and_by_field():
    def compared(text, files):
        moment = Moment(b"", files, True, False, False, False, 0)
        return compare_creation(creation, Transcript([moment], text), Wording(), has_clock=True)

    creation = next(each for each in CREATIONS if each.name == "size-16")
    text, files = create_on_port(creation, Wording())
    assert compared(text, files).verdict is Verdict.SAME
    assert compared(text + ".", files).reason.startswith("step 1: text")
    richer = after("", names.SECTORS, Sector, lambda sector: replace(sector, gold=sector.gold + 1))
    assert "sector 0,0, gold" in compared(text, richer(creation.script.steps[0], files)).reason
