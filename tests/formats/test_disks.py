"""Disks and archives as people have them, and what is said of those that cannot be read."""

import gzip
import struct
from pathlib import Path

import pytest

from empire_formats import containers, host_names
from empire_formats.containers import list_container
from empire_formats.containers.disk import make_floppy
from empire_formats.errors import EmpireError
from empire_formats.folder import read_folder, write_folder
from support.saves import amitool, put, small_game, stored_lha_member, write_zip


@pytest.fixture(scope="module")
def hard_disk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("disk")
    image, game = folder / "disk.hdf", put(folder / "Game", small_game())
    amitool("rdbtool", image, "create", "size=40Mi", "+", "init", "+", "add", "size=10%", "dostype=PFS3")
    amitool("rdbtool", image, "fill")
    amitool("xdftool", image, "open", "part=1", "+", "format", "Work", "+", "write", game)
    return image.read_bytes()


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "source").write_bytes(data)
        return read_folder(tmp_path / "source")

    return read


def card(kind, disk):
    entry = struct.pack("<4xB3xII", kind, 2048, len(disk) // 512)
    return (bytes(446) + entry + bytes(48) + b"\x55\xaa").ljust(2048 * 512, b"\0") + disk


def lha(files):
    return b"".join(stored_lha_member(name, data) for name, data in files.items()) + b"\0"


def test_a_gzipped_hard_disk_alone_or_in_a_zip(read, hard_disk, tmp_path, monkeypatch):
    packed = gzip.compress(hard_disk, 1)
    assert read(packed) == small_game()
    assert read_folder(write_zip(tmp_path / "disks.zip", {"Work.hdz": packed})) == small_game()
    monkeypatch.setattr(containers, "MAX_DISK_BYTES", len(hard_disk) // 2)
    with pytest.raises(EmpireError, match=r"gunzip it first: .* past the limit of 20 MB"):
        read(packed)


def test_a_memory_card_with_a_pcs_partition_table(read, hard_disk):
    assert read(card(0x76, hard_disk)) == small_game()
    with pytest.raises(EmpireError, match=r"partition table \(MBR\) with no Amiga disk"):
        read(card(0x0C, bytes(512)))


@pytest.mark.parametrize("name", ["PFS3", "SFS0"])
def test_a_file_system_that_cannot_be_read_is_named(read, tmp_path, name):
    amitool("rdbtool", tmp_path / "a.hdf", "create", "size=4Mi", "+", "init", "+", "add", f"dostype={name}")
    with pytest.raises(EmpireError, match=f"DH0 has the file system {name}, which cannot be read; in an emu"):
        read_folder(tmp_path / "a.hdf")
    with pytest.raises(EmpireError, match=f"source has the file system {name}"):
        read(name[:3].encode() + bytes([int(name[3])]) + bytes(4092))


def test_a_member_that_cannot_be_read_is_named_unless_there_is_a_game(tmp_path):
    files = {"Empire.dms": b"DMS!" + bytes(100)}
    with pytest.raises(EmpireError, match=r"Empire.dms is a DMS archive; unpack it to an ADF first"):
        read_folder(write_zip(tmp_path / "a.zip", files))
    files["Empire.adf"] = make_floppy(small_game())
    assert read_folder(write_zip(tmp_path / "b.zip", files)) == small_game()


def test_a_self_extracting_archive(read, tmp_path):
    program = b"\0\0\3\xf3" + bytes(range(256)) * 20
    assert read(program + lha(small_game())) == small_game()
    packed = (Path(__file__).parent / "archives/lh6-level2.lzh").read_bytes()
    assert read_folder(write_zip(tmp_path / "a.zip", {"game.run": program + packed})) == small_game()
    (tmp_path / "program").write_bytes(program)
    assert list_container(tmp_path / "program") is None


def test_larcs_method(read):
    def as_literals(data):
        return b"".join(b"\xff" + data[at : at + 8] for at in range(0, len(data), 8))

    members = [
        stored_lha_member(name, data, "-lz5-", as_literals(data)) for name, data in small_game().items()
    ]
    assert read(b"".join(members)) == small_game()


def test_maclha_wraps_each_file(read):
    def wrapped(name, data):
        head = (bytes([0, len(name)]) + name.encode()).ljust(83, b"\0") + len(data).to_bytes(4)
        return head.ljust(128, b"\0") + data + bytes(-len(data) % 128)

    assert read(lha({name: wrapped(name, data) for name, data in small_game().items()})) == small_game()


def test_on_windows_forbidden_names_are_escaped_and_come_back(tmp_path, monkeypatch):
    monkeypatch.setattr(host_names, "ON_WINDOWS", True)
    escaped = {"aux.txt": "%61ux.txt", "Why?": "Why%3f", "notes.": "notes%2e", "100%": "100%", "a%41": "a%41"}
    files = small_game() | dict.fromkeys(escaped, b"text")
    write_folder(tmp_path / "game", files)
    assert {path.name for path in (tmp_path / "game").iterdir()} == {*small_game(), *escaped.values()}
    assert read_folder(tmp_path / "game") == files
