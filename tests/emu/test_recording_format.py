import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from empire_emu import recording_reader
from empire_emu.collection import read_scripts
from empire_emu.file_changes import changes_between
from empire_emu.recording import Action
from empire_emu.recording_reader import read_recording
from empire_formats.errors import EmpireError

HEADER = '{"format":1,"world":"island","clock":100}'
CONNECT = '{"c":1,"connect":7}'
SCRIPT = f'{HEADER}\n{CONNECT}\n{{"c":1,"send":"Åland"}}\n{{"wait":30}}\n{{"c":1,"eof":true}}\n'


def saved(tmp_path, content):
    path = tmp_path / "script.jsonl"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize(
    "content",
    [
        SCRIPT,
        SCRIPT.rstrip(),
        SCRIPT.replace("Å", "A\u030a"),
        SCRIPT.replace("\n", "\r\n"),
        SCRIPT.replace("\n", " \n\n \t\n"),
        codecs.BOM_UTF8 + SCRIPT.encode(),
        SCRIPT.encode("utf-16"),
        SCRIPT.encode("cp1252"),
    ],
)
def test_a_script_reads_the_same_however_it_was_saved(tmp_path, content):
    script = read_recording(saved(tmp_path, content))
    assert (script.world, script.clock) == ("island", 100)
    assert [(step.action, step.argument) for step in script.steps] == [
        (Action.CONNECT, 7),
        (Action.SEND, "Åland"),
        (Action.WAIT, 30),
        (Action.EOF, True),
    ]


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        (CONNECT, 'needs "format"'),
        ('{"format":2,"world":"w","clock":1}', "reads format 1, not 2"),
        ('{"format":true,"world":"w","clock":1}', "reads format 1, not true"),
        ('{"format":1,"world":"../w","clock":1}', "a name with no path"),
        ('{"format":1,"world":"w\\u0000","clock":1}', "printable"),
        ('{"format":1,"world":"w","clock":-1}', '"clock" must be a whole number'),
        ('{"format":1,"world":"w","clock":1,"client":"modem"}', '"local" or "serial"'),
        ('{"format":1,"world":"w","clock":1,"abuot":""}', 'unknown key "abuot"'),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=range(9),
)
def test_a_bad_header_is_refused_with_its_place(tmp_path, header, cause):
    with pytest.raises(EmpireError, match=f"script.jsonl:2: .*{cause}"):
        read_recording(saved(tmp_path, f"\n{header}\n"))


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ('{"c":1,"send":"map"', "not JSON, at column 20"),
        ('["send"]', "must be a JSON object"),
        ('{"c":1}', "exactly one of"),
        ('{"c":1,"send":"a","eof":true}', "exactly one of"),
        ('{"c":1,"send":"a","send":"b"}', '"send" is given twice'),
        ('{"c":1,"sned":"a"}', 'unknown key "sned"'),
        ('{"send":"a"}', 'needs "c"'),
        ('{"c":2,"send":"a"}', "client 2 has not connected"),
        (CONNECT, "client 1 has connected before"),
        ('{"c":2,"connect":65536}', "from 0 to 65535"),
        ('{"c":1,"send":5}', "must be a string"),
        ('{"c":1,"send":"a\\nb"}', "cannot hold a newline"),
        ('{"c":1,"send":"€"}', "U.20AC"),
        ('{"c":1,"hangup":false}', "must be true"),
        ('{"wait":1.5}', "whole number"),
        ('{"wait":4294967295}', "last second"),
        ('{"c":1,"wait":1}', "belongs to no client"),
        ('{"c":1,"send":"a","out":{"one":""}}', "client numbers"),
        ('{"c":1,"send":"a","hidden":1}', "true or false"),
        ('{"c":1,"send":"a","files":{"empire.log":[[0,"xy"]]}}', "offset, hex"),
        ('{"c":1,"send":"a","files":{"sizes":{"empire.log":99999999999}}}', "the size of empire.log"),
        ('{"c":1,"send":"a","digests":{"said":"12"}}', "16 lower-case hex digits"),
    ],
)
def test_a_bad_step_is_refused_with_its_place(tmp_path, step, cause):
    with pytest.raises(EmpireError, match=f"script.jsonl:4: .*{cause}"):
        read_recording(saved(tmp_path, f"{HEADER}\n{CONNECT}\n\n{step}\n"))


def test_missing_empty_and_huge_files_are_refused(tmp_path, monkeypatch):
    with pytest.raises(EmpireError, match="holds no scripts"):
        read_scripts([tmp_path])
    with pytest.raises(EmpireError, match="No such file"):
        read_scripts([tmp_path / "absent.jsonl"])
    with pytest.raises(EmpireError, match="empty"):
        read_recording(saved(tmp_path, "\n"))
    monkeypatch.setattr(recording_reader, "LARGEST_RECORDING", 20)
    with pytest.raises(EmpireError, match="at most"):
        read_recording(saved(tmp_path, SCRIPT))


def test_runs_are_joined_across_fewer_than_four_equal_bytes():
    changes = changes_between({"a": bytes(12)}, {"a": b"\1\0\0\0\2\0\0\0\0\3\0\0", "new": b""})
    assert changes.runs == {"a": [(0, b"\1\0\0\0\2"), (9, b"\3")]}
    assert changes.sizes == {"new": 0}


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.binary(max_size=40), st.binary(max_size=40))
def test_changes_turn_one_folder_into_the_other(old, new):
    before, after = {"a": old}, {"a": new, "b": old}
    assert changes_between(before, after).applied_to(before) == after


def test_every_shared_recording_is_written_back_byte_for_byte(shared):
    for recording in read_scripts([shared / "recordings"]):
        text = recording.path.read_text()
        assert recording.to_text() == text, recording.path
