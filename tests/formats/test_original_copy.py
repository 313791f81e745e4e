import pytest

from empire_formats.containers.disk import make_floppy
from empire_formats.errors import EmpireError
from empire_formats.original_copy import read_original
from support.saves import put, write_zip

SOURCE = rb"""
/* a "comment" /* inside another */ with "quotes" */
proc greet()void:
    if c = '"' or c = '\(0x1b)' then say("one, " /* joined */
        "two\n"); fi;
    say("lot \#", "a \"quoted\" /* word */", "first\esecond\e", "\(0x07)");
corp;
"""
PROGRAM = b"\0\0\3\xf3\x4e\x75Caf\xe9 open\n\0\1\2second\0unfinished"


def test_string_constants_of_source(tmp_path):
    put(tmp_path, {"greet.d": SOURCE.replace(b"\n", b"\r\n")})
    strings = ["one, two\n", "lot #", 'a "quoted" /* word */', "first", "second", "\a"]
    assert read_original(tmp_path / "greet.d").strings == strings


def test_a_program_alone_in_a_folder_an_archive_or_a_disk(tmp_path):
    put(tmp_path, {"loose/Empire.library": PROGRAM, "disk.adf": make_floppy({"Empire.library": PROGRAM})})
    write_zip(tmp_path / "a.zip", {"libs/Empire.library": PROGRAM})
    for source in ("loose/Empire.library", "loose", "disk.adf", "a.zip"):
        assert read_original(tmp_path / source).strings == ["\xf3NuCaf\xe9 open\n", "second"]


def test_help_and_doc_pages(tmp_path):
    put(
        tmp_path,
        {"E/HELP/Map": b"page\r\n", "E/HELP/Map.uaem": b"----", "E/Doc/war": b"essay\n", "E/x": b"no"},
    )
    copy = read_original(tmp_path)
    assert (copy.help, copy.doc, copy.strings) == ({"map": "page\n"}, {"war": "essay\n"}, [])


def test_every_message_of_the_original_is_found(shared):
    path = shared / "original/text.dat"
    assert set(read_original(path).strings) == set(path.read_bytes().decode("latin-1").split("\0")) - {""}


def test_a_missing_copy_is_a_clear_error(tmp_path):
    with pytest.raises(EmpireError, match=r"cannot read .*gone: No such file"):
        read_original(tmp_path / "gone")
