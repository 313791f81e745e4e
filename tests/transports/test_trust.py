"""A host who trusts a BBS: its users log in to the game once, and never again."""

import subprocess
from contextlib import contextmanager

import pytest

from empire_bridge.store import create_game, read_game
from support.served import empire
from support.terminals import (
    EMPIRE,
    PASSWORD,
    PATIENCE,
    Caller,
    Parrot,
    empire_serving,
    founding,
    listening_to,
    new_game,
)


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return read_game(new_game(tmp_path_factory.mktemp("world")))


@pytest.fixture
def game(world, tmp_path):
    create_game(tmp_path / "game.db", *world)
    return tmp_path / "game.db"


@contextmanager
def rlogin(address, user):
    with Caller.dial(address) as caller:
        caller.send(b"\0\0%s\0ansi/38400\0" % user)
        yield caller


def is_asked_for_a_name(address, user):
    with rlogin(address, user) as caller:
        caller.finish_typing()
        return b"Command: " not in caller.until_closed() and caller.heard.endswith(b"name: ")


def test_a_user_gets_the_country_that_they_logged_in_to_and_no_other(game, tmp_path):
    with empire_serving(game, "--rlogin", "0,trust=yes") as places:
        address = places["rlogin"]
        with rlogin(address, b"Zed") as caller:
            caller.converse(founding("Avalon")[:6])
            caller.until(b":0,2> ")
        with rlogin(address, b"ZED") as caller:
            caller.converse([(":0,2> ", "e"), ("Command: ", f"log {tmp_path / 'spy'}"), ("Command: ", "bye")])
            assert b"Avalon off at" in caller.until_closed() and b"password" not in caller.heard
        assert not (tmp_path / "spy").exists()
        for stranger in (b"Avalon", b"Zed\xe9", b"1", b""):
            assert is_asked_for_a_name(address, stranger)

        with rlogin(address, b"Guesser") as caller:
            caller.converse([("name: ", "Avalon"), ("password: ", "wrong")])
            caller.until(b"password: ")
        assert is_asked_for_a_name(address, b"Guesser")

        with rlogin(address, b"god") as caller:
            caller.converse([("name: ", "god"), ("password: ", "godpassword"), ("Command: ", "bye")])
            caller.until_closed()
        assert is_asked_for_a_name(address, b"god")

        assert not is_asked_for_a_name(address, b"Zed")
        assert empire("host", game, "password", "Avalon").returncode == 0
        assert is_asked_for_a_name(address, b"Zed")


@pytest.mark.parametrize(
    ("setting", "user"),
    [("", ""), ("trust=no", ""), ("trust=192.0.2.7", ""), ("trust=yes", "Zed"), ("trust=127.0.0.1", "Zed")],
)
def test_only_the_trusted_address_is_believed(setting, user):
    parrot = Parrot()
    with listening_to(parrot, "--rlogin", f"0,{setting}") as (address,), rlogin(address, b"Zed") as caller:
        caller.until(b"> ")
        assert parrot.visits[0].origin.user == user


def test_a_door_trusts_its_drop_file_only_when_told_to(game, tmp_path):
    (tmp_path / "DOOR32.SYS").write_text("0\n0\n38400\nBBS\n1\nCaller One\nZed\n100\n60\n1\n1\n")

    def door(typed, *flags):
        command = [*EMPIRE, "door", game, tmp_path, *flags]
        return subprocess.run(command, input=typed.encode(), capture_output=True, timeout=PATIENCE).stdout

    door(f"Avalon\ry\rcreationpassword\r{PASSWORD}\r{PASSWORD}\rbye\r", "--settings", "trust=yes")
    assert b"Avalon off at" in door("bye\r", "--settings", "trust=yes")
    assert b"Command: " not in door("bye\r")
