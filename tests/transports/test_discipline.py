"""The captures are of SEREmp, built from the 2.0 source for the 68000 and run in FS-UAE."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from empire_port.discipline import ENCODINGS, Discipline, OriginalDiscipline
from empire_port.events import EndOfFile, Line

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def typed(discipline, *pieces, **prompt):
    echo, events = b"", []
    for piece in pieces:
        discipline.type(piece)
        while discipline.typed_ahead:
            more, event = discipline.read(**prompt)
            echo += more
            events += [getattr(event, "text", event)] if event else []
    return echo, events


PROMPT = re.compile(
    rb"(?:country name|password|this game|verify|Command|\n[12]): "
    rb"|(?:create it|this loan|Cancel)\? |<[0-9.:,]+> "
)


@pytest.mark.parametrize("name", ["1-founding", "2-line-editing", "3-later-visit"])
def test_every_echo_in_a_capture_is_reproduced(shared, name):
    capture = (shared / "captures" / f"{name}.bin").read_bytes()
    discipline = OriginalDiscipline()
    discipline.type((shared / "captures" / f"{name}.typed").read_bytes())
    ours = b""
    while prompt := PROMPT.search(capture, max(0, len(ours) - 1)):
        text = capture[len(ours) : prompt.end()].decode().replace("\r\n", "\n")
        assert "\b" not in text and "\a" not in text
        echo, event = discipline.read(hidden="password" in text.rpartition("\n")[2])
        ours += discipline.render(text) + echo
        assert capture.startswith(ours) and event
    assert discipline.typed_ahead == 0
    assert re.fullmatch(rb"(\r\n)?Avalon off at [^\r]*\r\n", capture[len(ours) :])


@pytest.mark.parametrize(
    ("keys", "events"),
    [
        (b"a\r\nb\r", ["a", "", "b"]),
        (b"\xc1\xe2\x8d", ["Ab"]),
        (b"ab\x7f\t\x1b[A\r", ["ab[A"]),
        (b"ab\x1cc\r", [EndOfFile(), "c"]),
        (b"x" * 600 + b"\r", ["x" * 499]),
        (b"  a\r\x10\r", ["  a", "a"]),
        (b"a\rb\r\x10\x10\x0e\r", ["a", "b", "a"]),  # turning at the oldest line shows it again
        (b"a\rb\r\x10\x10\r\x10\r", ["a", "b", "a", "b"]),  # a recalled line is not added
    ],
)
def test_the_original_discipline(keys, events):
    assert typed(OriginalDiscipline(), keys)[1] == events


@pytest.mark.parametrize(("last", "oldest"), [(20, "a"), (21, "")])
def test_the_original_history_holds_1021_bytes(last, oldest):
    keys = b"a" * 499 + b"\r" + b"b" * 499 + b"\r" + b"c" * last + b"\r\x10\x10\x10\r"
    assert typed(OriginalDiscipline(), keys)[1][-1][:1] == oldest


@pytest.mark.parametrize("byte", [b"\x03", b"\x7f", b"\xff"])
def test_three_bytes_stop_the_original_output(byte):
    discipline = OriginalDiscipline()
    assert not discipline.type(b"lost" + byte)
    assert discipline.type(b"lost" + byte + b"kept\r", printing=True)
    assert discipline.read()[1] == Line("kept")


@pytest.mark.parametrize(
    ("keys", "events"),
    [
        (b"one two  \x17three\r", ["one three"]),
        (b"a\tb\r", ["a b"]),
        (b"a\x1b[3~\x1b[1;5C\x1bOPb\r", ["ab"]),
        (b"a\rb\r\x1b[A\x1bOA\r", ["a", "b", "a"]),
        (b"a\x1b[\rb\r", ["a", "b"]),
        (b"a\x04\r\x04", ["a", EndOfFile()]),
        ("\u201ccaf\xe9\u201d \u0160 \u65e5\r".encode(), ['"caf\xe9" S ?']),
        (b"\xc3\r\n\xffb\r", ["?", "?b"]),
    ],
)
def test_the_forgiving_discipline(keys, events):
    assert typed(Discipline(), keys)[1] == events


SPECIAL_KEYS = {
    "xterm": [b"\x1bOP", b"\x1bO2P", b"\x1b[1;2P", b"\x1b[15~", b"\x1b[1;5A", b"\x1bOH", b"\x1bb", b"\x1b[Z"],
    "rxvt": [b"\x1b[23$", b"\x1b[11^", b"\x1b[7@", b"\x1b[a", b"\x1bOa", b"\x1b\x1b[C"],
    "linux": [b"\x1b[[A", b"\x1b[[E", b"\x1b[17~", b"\x1b[G"],
    "vt220": [b"\x9b29~", b"\x8fP", b"\x8fM", b"\x9bD", b"\x1bOp"],
    "vt52": [b"\x1bA", b"\x1bD", b"\x1b?p", b"\x1b/Z"],
    "syncterm": [b"\x1b[K", b"\x1b[V", b"\x1b[U", b"\x1b[@", b"\x1bOt", b"\x1b[=67;84;101;114;109;1;316c"],
    "amiga": [b"\x9b0~", b"\x9b19~", b"\x9b?~", b"\x9b A", b"\x9b @", b"\x9bT", b"\x9b1;1;24;80 r"],
    "answers": [
        b"\x1b]11;rgb:0/0/0\a",
        b"\x1b]10;rgb:f/f/f\x1b\\",
        b"\x1bP>|XTerm(379)\x1b\\",
        b"\x1b[?64;1;2;6;9;15;16;17;18;21;22;28c",
        b"\x1b[?2004;2$y",
        b"\x1b[24;80R",
    ],
}


@pytest.mark.parametrize("terminal", SPECIAL_KEYS)
def test_no_special_key_leaks_into_the_line_however_it_is_split(terminal):
    for key in SPECIAL_KEYS[terminal]:
        for cut in range(len(key)):
            pieces = b"earlier\rxx" + key[:cut], key[cut:] + b"yy\r"
            assert typed(Discipline("latin-1"), *pieces) == (b"earlier\r\nxxyy\r\n", ["earlier", "xxyy"]), key


def test_a_secret_never_enters_the_history_nor_shows_it():
    discipline = Discipline()
    typed(discipline, b"name\r")
    assert typed(discipline, b"\x10pw\r", hidden=True) == (b"\r\n", ["pw"])
    assert typed(discipline, b"deity\r", secret=True) == (b"deity\r\n", ["deity"])
    assert typed(discipline, b"\x10\r")[1] == ["name"]


KEYS = st.lists(
    st.sampled_from(list(b"ab \r\n\0\b\x10\x0e\x1b[]AOP?2$\a;\xc3\xa9\x9b\xc2\xff")), max_size=40
).map(bytes)


@seeded
@given(KEYS, st.sampled_from(ENCODINGS))
def test_how_the_bytes_are_split_makes_no_difference(keys, encoding):
    one_by_one = [bytes([key]) for key in keys]
    assert typed(Discipline(encoding), *one_by_one) == typed(Discipline(encoding), keys)


@seeded
@given(st.binary(max_size=60), st.sampled_from(ENCODINGS), st.sampled_from([Discipline, OriginalDiscipline]))
def test_no_control_gets_into_a_line(keys, encoding, kind):
    lines = [event for event in typed(kind(encoding), keys + b"\r")[1] if isinstance(event, str)]
    assert re.fullmatch("[ -~\xa0-\xff]*", "".join(lines))


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_no_control_gets_out_of_stored_text(encoding):
    shown = Discipline(encoding).render("".join(map(chr, range(256)))).decode(encoding)
    assert re.findall("[\0-\x1f\x7f-\x9f]+", shown) == ["\r\n"]


def test_only_a_comparison_keeps_controls():
    assert OriginalDiscipline().render("\x1b[2J\t\x9b\n") == b"?[2J\t?\r\n"
    assert OriginalDiscipline(keep_controls=True).render("\x1b[2J\t\x9b\n") == b"\x1b[2J\t\x9b\r\n"
