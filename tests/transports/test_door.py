import os
import shutil
import socket
import subprocess
import termios
from contextlib import nullcontext
from pathlib import Path

import pytest

from empire_bridge.store import create_game, read_game
from empire_bridge.transports.drop_file import DropFile, read_drop_file
from empire_formats.errors import EmpireError
from support.terminals import EMPIRE, PASSWORD, PATIENCE, SETTLED, Caller, empire_serving, founding, new_game

SAMPLES = Path(__file__).with_name("drop_files")


def door32(kind, handle):
    return f"{kind}\r\n{handle}\r\n38400\r\nA BBS 1.0\r\n1\r\nCaller One\r\nAvalon\r\n100\r\n60\r\n1\r\n1\r\n"


def door_sys(port="COM1:"):
    lines = [port, "38400", "8", "1", "38400", *"YNYY", "Avalon", "Nowhere", "", "", "secret", "100", "1"]
    return "\r\n".join([*lines, "01/01/90", "3600", "60", "GR", "24", "N"]) + "\r\n\x1a"


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return read_game(new_game(tmp_path_factory.mktemp("world")))


@pytest.fixture
def door(world, tmp_path):
    create_game(tmp_path / "game.db", *world)
    started = []

    def start(drop_file, **how):
        (tmp_path / "DOOR32.SYS").write_text(drop_file)
        started.append(subprocess.Popen([*EMPIRE, "door", tmp_path / "game.db", tmp_path], **how))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.mark.parametrize(
    ("text", "handle"),
    [
        (door32(0, 0), None),
        (door32(1, 5), 5),
        (door32(2, 5), 5),
        (door32(2, -1), None),
        (door_sys(), None),
        (door_sys("COM0:STDIO"), None),
        (door_sys("com0:socket7"), 7),
    ],
)
@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
def test_drop_files(tmp_path, text, handle, encoding):
    (tmp_path / "door.sys").write_bytes(text.encode(encoding))
    read = read_drop_file(tmp_path)
    assert read_drop_file(tmp_path / "door.sys") == read
    assert (read.handle, read.user, read.minutes_left) == (handle, "Avalon", 60)


@pytest.mark.parametrize(
    ("sample", "name", "expected"),
    [
        ("DOOR32.SYS", "door32.sys", DropFile(7, "Alpha", 55, is_serial=True, ansi=True)),
        ("DOOR.SYS", "DOOR.SYS", DropFile(None, "Alpha", 55, ansi=True, rows=24)),
        ("CHAIN.TXT", "Chain.txt", DropFile(None, "Alpha", 55, ansi=True, columns=80, rows=24)),
        *[
            ("DORINFO1.DEF", name, DropFile(None, "ALPHA", 55, ansi=True))
            for name in ("DORINFO1.DEF", "dorinfoa.def", "DORINF12.DEF", "DORINFO.DEF")
        ],
    ],
)
def test_each_kind_of_drop_file_is_found_in_its_folder(tmp_path, sample, name, expected):
    shutil.copy(SAMPLES / sample, tmp_path / name)
    assert read_drop_file(tmp_path) == read_drop_file(tmp_path / name) == expected


def test_the_chain_file_of_user_1_is_not_taken_for_door32(tmp_path):
    (tmp_path / "node1").write_bytes(b"1" + (SAMPLES / "CHAIN.TXT").read_bytes()[1:])
    assert read_drop_file(tmp_path / "node1") == read_drop_file(SAMPLES / "CHAIN.TXT")


def test_a_folder_with_the_files_of_two_nodes_is_refused(tmp_path):
    shutil.copy(SAMPLES / "DORINFO1.DEF", tmp_path)
    (tmp_path / "DORINFO2.DEF").write_bytes(
        (SAMPLES / "DORINFO1.DEF").read_bytes().replace(b"ALPHA", b"BETA")
    )
    with pytest.raises(EmpireError, match=r"DORINFO1\.DEF and DORINFO2\.DEF"):
        read_drop_file(tmp_path)


@pytest.mark.parametrize(
    ("sample", "name"), [("DORINFO1.DEF", b"ALPHA"), ("CHAIN.TXT", b"Alpha"), ("DOOR.SYS", b"Alpha")]
)
def test_the_caller_s_alias_can_be_recalled(door, sample, name):
    process = door((SAMPLES / sample).read_text(), stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert b"Country %s does not exist" % name in process.communicate(b"\x10\r", PATIENCE)[0]


def test_a_serial_handle_is_used_until_the_modem_reports_the_call_over(door):
    master, far_end = os.openpty()
    modes = termios.tcgetattr(far_end)
    with Caller(os.fdopen(master, "r+b", buffering=0)) as caller:
        process = door(door32(1, far_end), pass_fds=[far_end], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        caller.converse(founding("Zed"))
        caller.until(SETTLED.encode())
        caller.send(b"\r\nNO CARRIER\r\n")
        assert process.wait(PATIENCE) == 0 and process.communicate()[0] == b""
        assert termios.tcgetattr(far_end) == modes
    os.close(far_end)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "line 1"),
        ("2\nfive\n", "line 2"),
        ("2\n5\n", "line 9"),
        ("COM1:\n", "line 19"),
        ("x" * 70000, "large"),
    ],
    ids=lambda value: value[:8],
)
def test_a_bad_drop_file_is_named_with_its_line(tmp_path, text, complaint):
    (tmp_path / "DOOR.SYS").write_text(text)
    with pytest.raises(EmpireError, match=rf"DOOR\.SYS.*{complaint}"):
        read_drop_file(tmp_path)


@pytest.mark.parametrize("with_server", [False, True])
def test_an_inherited_socket_is_used_and_given_back(door, tmp_path, with_server):
    bbs, far_end = socket.socketpair()
    server = empire_serving(tmp_path / "game.db", "--raw", 0) if with_server else nullcontext()
    with server, bbs, Caller(far_end) as caller:
        process = door(door32(2, bbs.fileno()), pass_fds=[bbs.fileno()], stdin=subprocess.DEVNULL)
        caller.send(b"\xff\xfa\x1f\0P\0\x18\xff\xf0")
        caller.converse([*founding("Zed"), ("Command: ", f"log {tmp_path / 'spy'}"), ("Command: ", "bye")])
        assert process.wait(PATIENCE) == 0
        bbs.sendall(b"Main menu")
        caller.until(b"Main menu")
        assert os.get_blocking(bbs.fileno())
    assert b"name: Zed\r\n" in caller.heard and SETTLED.encode() in caller.heard
    assert PASSWORD.encode() not in caller.heard and not (tmp_path / "spy").exists()


@pytest.mark.parametrize("drop_file", [door32(0, 0), door32(1, 9), door32(2, -1), door_sys()], ids=range(4))
def test_otherwise_it_is_standard_input_and_output_in_cp437(door, drop_file):
    process = door(drop_file, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    screen = process.communicate(b"Z\x81rich\r\n", PATIENCE)[0]
    assert b"Country Z\x81rich does not exist.\r\n" in screen and process.returncode == 0


def test_a_terminal_is_made_raw_and_restored_after_a_hang_up(door):
    master, far_end = os.openpty()
    modes = termios.tcgetattr(far_end)
    with Caller(os.fdopen(master, "r+b", buffering=0)) as caller:
        process = door(door32(0, 0), stdin=far_end, stdout=far_end)
        caller.converse([("name: ", "\x10"), *founding("")[1:]])
        caller.until(SETTLED.encode())
        process.terminate()
        assert process.wait(PATIENCE) == 0
        assert termios.tcgetattr(far_end) == modes
    os.close(far_end)
    assert b"name: Avalon\r\n" in caller.heard and PASSWORD.encode() not in caller.heard
