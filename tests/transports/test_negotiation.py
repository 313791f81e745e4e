"""How a terminal's echo, size, type and encoding are found out, over real sockets."""

import struct
import time

import pytest

from support.terminals import calling, wait_for

WILL_ECHO, WONT_ECHO, DO_ECHO, DONT_ECHO = (bytes([255, verb, 1]) for verb in (251, 252, 253, 254))
DO_SGA, DONT_SGA = b"\xff\xfd\x03", b"\xff\xfe\x03"
WARNING = b"Warning! Your terminal shows all that you type, even passwords.\r\n"


@pytest.mark.parametrize("kind", ["telnet", "raw", "rlogin"])
@pytest.mark.parametrize("enter", [b"\r\n", b"\n"])
def test_a_silent_client_that_sends_whole_lines_gets_no_echo_and_one_warning(kind, enter):
    with calling(kind) as (_, caller):
        caller.send(b"census #" + enter)
        assert caller.until(b"> ") == b"[census #]\r\n> "
        for warning in (WARNING, b""):
            caller.send(b"login" + enter)
            assert caller.until(b"Password: ") == warning + b"Password: "


@pytest.mark.parametrize("kind", ["telnet", "raw", "rlogin"])
def test_a_silent_client_that_sends_key_by_key_gets_its_echo_even_for_a_paste(kind):
    with calling(kind) as (_, caller):
        caller.send(b"m")
        caller.until(b"m")
        caller.send(b"ap\r\ncensus\r\n")
        assert caller.until(b"[census]") == b"ap\r\n[map]\r\n> census\r\n[census]"


@pytest.mark.parametrize(("settings", "answer"), [("echo=yes", b""), ("", DO_ECHO + DO_SGA)])
def test_whole_lines_are_echoed_when_the_host_or_the_client_says_so(settings, answer):
    with calling("telnet", settings) as (_, caller):
        caller.send(answer + b"map\r\n")
        assert caller.until(b"> ") == b"map\r\n[map]\r\n> "


@pytest.mark.parametrize("accepts_echo", [False, True])
def test_a_client_in_line_mode_is_offered_the_echo_for_a_password_alone(accepts_echo):
    with calling("telnet") as (game, caller):
        if accepts_echo:
            caller.send(DO_ECHO + DONT_SGA)
            assert caller.until(WONT_ECHO) == WONT_ECHO
        caller.send(DONT_ECHO + DONT_SGA + b"login\r\n")
        assert caller.until(b"Password: ") == WILL_ECHO + b"Password: "
        caller.send(DO_ECHO + b"secret\r\n")
        assert caller.until(b"> ") == WONT_ECHO + b"\r\n[secret]\r\n> "
        caller.send(DONT_ECHO + b"map\r\n")
        assert caller.until(b"> ") == b"[map]\r\n> "
        assert game.lines == ["login", "secret", "map"]


def test_a_client_that_refuses_the_echo_for_a_password_too_is_warned():
    with calling("telnet") as (_, caller):
        caller.send(DONT_ECHO + DONT_SGA + b"login\r\n")
        caller.until(WILL_ECHO + b"Password: ")
        caller.send(DONT_ECHO)
        assert caller.until(b"Password: ") == b"\r\n" + WARNING + b"Password: "
        caller.send(b"secret\r\n")
        assert caller.until(b"> ") == b"[secret]\r\n> "


def test_a_client_may_turn_the_echo_off_and_on_again():
    with calling("telnet") as (_, caller):
        caller.send(DO_ECHO + DO_SGA + DONT_ECHO + b"one\r")
        assert caller.until(b"> ") == WONT_ECHO + b"[one]\r\n> "
        caller.send(DO_ECHO + b"two\r")
        assert caller.until(b"> ") == WILL_ECHO + b"two\r\n[two]\r\n> "


@pytest.mark.parametrize(("urgent", "rest"), [(b"\xff\xf2", b""), (b"\xff", b"\xf2")])
def test_synch_loses_no_key_and_adds_none(urgent, rest):
    with calling("telnet") as (game, caller):
        caller.send(b"wrong\xff\xf4")
        caller.send_urgently(urgent)
        caller.send(rest + b"census #\r")
        caller.until(b"]\r\n> ")
        assert game.lines == ["census #"]


def test_are_you_there_is_answered_and_the_line_is_kept():
    with calling("telnet") as (_, caller):
        caller.send(b"ma\xff\xf6")
        assert caller.until(b"> ma") == b"ma\r\n[Yes, Empire is here.]\r\n> ma"


def test_telnet_tells_its_size_and_type():
    with calling("telnet") as (game, caller):
        terminal = game.visits[0].terminal
        assert (terminal.columns, terminal.rows, terminal.ansi) == (0, 0, False)
        caller.send(b"\xff\xfb\x1f\xff\xfa\x1f\0\xff\xff\0\x18\xff\xf0\xff\xfb\x18")
        assert caller.until(b"\xff\xf0") == b"\xff\xfa\x18\x01\xff\xf0"
        caller.send(b"\xff\xfa\x18\0SyncTERM\xff\xf0\x82\r")
        assert caller.until(b"> ") == b"\x82\r\n[\x82]\r\n> "
        assert (terminal.columns, terminal.rows, terminal.ansi, game.lines) == (255, 24, True, ["é"])


def test_rlogin_tells_its_size_wherever_the_report_is_split():
    with calling("rlogin") as (game, caller):
        for cut in range(1, 12):
            report = b"\xff\xffss" + struct.pack(">4H", 255, 80 + cut, 0, 0)
            caller.send(b"m" + report[:cut], report[cut:] + b"ap\r")
            assert caller.until(b"> ") == b"map\r\n[map]\r\n> "
            assert (game.visits[0].terminal.columns, game.visits[0].terminal.rows) == (80 + cut, 255)


def test_the_host_may_say_what_a_terminal_is():
    with calling("telnet", "columns=40,rows=25,ansi=no") as (game, caller):
        caller.send(b"\xff\xfa\x18\0xterm\xff\xf0\r")
        wait_for(lambda: game.lines)
        terminal = game.visits[0].terminal
        assert (terminal.columns, terminal.rows, terminal.ansi) == (40, 25, False)


@pytest.mark.parametrize("encoding", ["latin-1", "cp437", "utf-8"])
def test_an_eight_bit_terminal_is_found_out_and_told(encoding):
    with calling("telnet") as (game, caller):
        caller.send(*(bytes([byte]) for byte in "café ü\r".encode(encoding)))
        shown = caller.until(b"> ").decode(encoding)
        told = f"Your terminal does not send UTF-8, so {encoding} will be used.\r\n" * (encoding != "utf-8")
        assert shown == f"café ü\r\n{told}[café ü]\r\n> " and game.lines == ["café ü"]


@pytest.mark.parametrize(
    "key",
    [b"\x1b[[A", b"\x1bO2P", b"\x1bb", b"\x1bA", b"\x1b[23$", b"\x1b]11;rgb:0/0/0\a", b"\x9b0~", b"\x8fP"],
)
def test_a_special_key_types_nothing(key):
    with calling("telnet") as (game, caller):
        caller.send(b"xx" + key + b"yy\r")
        caller.until(b"> ")
        assert game.lines == ["xxyy"]


def test_the_escape_key_alone_swallows_no_later_key():
    with calling("telnet") as (_, caller):
        caller.send(b"m\x1b")
        caller.until(b"m")
        time.sleep(0.5)
        caller.send(b"ap\r")
        assert caller.until(b"> ") == b"ap\r\n[map]\r\n> "


def test_the_original_discipline_asks_and_guesses_nothing():
    with calling("telnet", "discipline=original") as (_, caller):
        caller.send(b"login\n")
        caller.until(b"Password: ")
        assert caller.heard == b"\xff\xfb\x01\xff\xfb\x03Banner\r\n> login\r\nPassword: "
