"""Other people's terminal programs, against `empire serve` and a real game."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager

import asyncssh
import pexpect
import pytest

from empire_bridge.store import create_game, read_game
from empire_formats.typed_text import ESCAPE_CODE
from support.modem import Modem
from support.terminals import (
    PASSWORD,
    PATIENCE,
    SETTLED,
    Caller,
    empire_serving,
    founding,
    new_game,
    wait_for,
    with_even_parity,
)


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return read_game(new_game(tmp_path_factory.mktemp("world")))


@pytest.fixture
def game(world, tmp_path):
    create_game(tmp_path / "game.db", *world)
    return tmp_path / "game.db"


@contextmanager
def at_a_keyboard(*command):
    program = pexpect.spawn(command[0], list(command[1:]), timeout=PATIENCE)
    try:
        yield Caller(os.fdopen(program.child_fd, "r+b", buffering=0, closefd=False))
    finally:
        program.close(force=True)


def found_and_move(caller, frame=bytes):
    caller.converse(founding("Avalon"), frame)
    caller.until(frame(f"e\r\n{SETTLED}\r\n".encode()))
    assert caller.heard.count(frame(b"move c 0,1 20 r")) == 1
    assert frame(PASSWORD.encode()) not in caller.heard and frame(b"creationpassword") not in caller.heard


@needs("telnet")
def test_telnet(game):
    with (
        empire_serving(game, "--telnet", 0) as places,
        at_a_keyboard("telnet", *places["telnet"].split(":")) as caller,
    ):
        found_and_move(caller)
        caller.send(b"byx\x7fe\r")
        caller.until(b"Avalon off at")
        caller.until(b"Connection closed")


def ssh_options(tmp_path):
    known = f"-oUserKnownHostsFile={tmp_path / 'known_hosts'}"
    return [
        "-F",
        "none",
        known,
        "-oStrictHostKeyChecking=accept-new",
        "-oIdentityAgent=none",
        "-oBatchMode=yes",
    ]


@needs("ssh")
def test_ssh(game, tmp_path):
    with empire_serving(game, "--ssh", 0) as places:
        command = ["ssh", *ssh_options(tmp_path), f"ssh://anyone@{places['ssh']}"]
        with at_a_keyboard(*command) as caller:
            found_and_move(caller)
            caller.send(b"bye\r")
            caller.until(b"Avalon off at")
            caller.until(b"Connection to 127.0.0.1 closed.")
        refused = subprocess.run(
            [*command, "id"], capture_output=True, stdin=subprocess.DEVNULL, timeout=PATIENCE
        )
        assert refused.returncode == 255 and b"exec request failed" in refused.stderr and not refused.stdout


@needs("plink")
@pytest.mark.parametrize("protocol", ["ssh", "telnet", "rlogin", "raw"])
def test_plink(game, tmp_path, monkeypatch, protocol):
    monkeypatch.setenv("HOME", str(tmp_path))
    with empire_serving(game, f"--{protocol}", 0) as places:
        host, port = places[protocol].split(":")
        command = ["plink", f"-{protocol}", "-P", port, host]
        if protocol == "ssh":
            key = asyncssh.read_private_key_list(f"{game}-ssh-key")[0].get_fingerprint()
            command[1:1] = ["-batch", "-noagent", "-hostkey", key]
        if protocol in ("ssh", "rlogin"):
            command[1:1] = ["-l", "anyone"]
        with at_a_keyboard(*command) as caller:
            caller.converse(founding("Avalon"))
            caller.until(SETTLED.encode())
    assert caller.heard.count(b"move c 0,1 20 r") == 1
    # Raw TCP cannot ask a client to hide its typing. Nor can rlogin, and plink leaves its terminal's echo on.
    is_shown = protocol in ("raw", "rlogin")
    assert (PASSWORD.encode() in caller.heard) == (b"Warning!" in caller.heard) == is_shown


TINTIN = shutil.which("tt++") or "/usr/games/tt++"


@needs(TINTIN)
def test_tintin(game, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("TERM", "xterm")
    with empire_serving(game, "--telnet", 0) as places:
        session = "#session empire " + places["telnet"].replace(":", " ")
        with at_a_keyboard(TINTIN, "-G", "-e", session) as caller:
            caller.converse(founding("Avalon"))
            caller.until(SETTLED.encode())
    shown = ESCAPE_CODE.sub("", caller.heard.decode())
    assert shown.count("move c 0,1 20 r") == 1 and PASSWORD not in shown


@needs("socat")
def test_socat_on_the_pty_at_7e1(game, tmp_path):
    # A pty has no parity of its own, so the bytes are framed here as a 7E1 terminal's reach an 8N1 port.
    with empire_serving(game, "--pty", tmp_path / "line") as places:
        command = ["socat", "-t0", "STDIO", f"{places['pty']},rawer"]
        with (
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as socat,
            Caller(socat.stdout, socat.stdin) as caller,
        ):
            caller.send(b"\x8d")
            found_and_move(caller, with_even_parity)
            assert caller.heard == with_even_parity(bytes(byte & 0x7F for byte in caller.heard))


@needs("picocom")
def test_picocom_on_the_pty(game, tmp_path):
    with (
        empire_serving(game, "--pty", tmp_path / "line") as places,
        at_a_keyboard("picocom", "--baud", "2400", places["pty"]) as caller,
    ):
        caller.until(b"Terminal ready")
        caller.send(b"\r")
        found_and_move(caller)


def test_rfc2217_with_a_carrier_drop_in_the_middle_of_a_move(game):
    with (
        Modem() as modem,
        empire_serving(game, "--serial", f"{modem.url},rest=0.1,baud=57600", "--seat-wait", 0),
    ):
        caller = modem.caller
        modem.answer()
        caller.send(b"", b"\r")
        found_and_move(caller)
        caller.converse([("Command: ", "move c 0,0 10 r")])
        caller.until(b":0,1> ")
        modem.set_carrier(False)
        wait_for(lambda: modem.dtr_changes == [True, False, True])

        modem.answer()
        wait_for(lambda: caller.send(b"\r") or b"name: " in caller.until_quiet(0.4))
        caller.send(f"Avalon\r{PASSWORD}\rcensus 0,0:2\r".encode())
        census = caller.until(b" 0,2\r\n").decode()
        civilians = [int(line.split()[5]) for line in census.splitlines() if re.search(r" 0,\d$", line)]
        assert len(civilians) == 3 and sum(civilians) == 128


def test_a_dropped_caller_s_seat_waits_for_their_login_and_not_for_the_next_caller(game):
    with Modem() as modem, empire_serving(game, "--serial", f"{modem.url},rest=0,baud=57600,carrier=no"):
        caller = modem.caller
        caller.send(b"\r")
        caller.converse(founding("Avalon")[:6])
        caller.until(b":0,2> ")
        caller.send(b"\r\nNO CARRIER\r\n")
        wait_for(lambda: modem.dtr_changes == [True, False, True])
        caller.send(b"\r\nRING\r\n\r\nCONNECT 2400\r\n")
        wait_for(lambda: caller.send(b"\r") or b"name: " in caller.until_quiet(0.4))
        caller.send(f"Avalon\r{PASSWORD}\r".encode())
        caller.converse([(":0,2> ", "e")])
        caller.until(SETTLED.encode())


ATTACK = b"\x1b[2J\x1b]0;title\x07\x9b6n\xc2\x9b6n\x1bP\x0e\x00\x05\x90\x1b\\"


def test_controls_that_one_player_types_never_reach_another(game):
    with (
        empire_serving(game, "--raw", 0) as places,
        Caller.dial(places["raw"]) as victim,
        Caller.dial(places["raw"]) as sender,
    ):
        victim.converse([*founding("Avalon")[:5], ("Command: ", "chat")])
        victim.until(b"> ")
        sender.send(ATTACK + b"Brill\r")
        sender.converse(founding("")[1:5])
        for lines in (
            [b"telegram Avalon", ATTACK + b"wire", b".", b"s"],
            [b"propaganda", ATTACK + b"poster", b".", b"s"],
            [b"chat", ATTACK + b"gossip", b"."],
        ):
            sender.until(b"Command: ")
            sender.send(b"\r".join(lines) + b"\r")
        sender.until(b"Command: ")
        victim.send(b".\rcountry\rnewspaper 1\rread\r")
        victim.until(b"wire")
        assert all(word in victim.heard for word in (b"Brill", b"poster", b"gossip"))
        assert not re.search(rb"[\0-\x1f\x7f-\x9f]", victim.heard.replace(b"\r\n", b""))


def test_an_idle_caller_is_logged_out_and_dtr_drops(game):
    with (
        Modem() as modem,
        empire_serving(game, "--serial", f"{modem.url},rest=0.1", "--idle-timeout", 1, "--login-timeout", 1),
    ):
        modem.answer()
        modem.caller.send(b"", b"\r")
        modem.caller.until(b"name: ")
        wait_for(lambda: modem.dtr_changes == [True, False, True])
        assert b"too long" in modem.caller.until_quiet()
