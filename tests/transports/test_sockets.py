"""What real terminals send, over real sockets, to a game that only repeats it."""

import re
import socket
import threading
import time

import pytest

from empire_bridge.transports.sockets import RawConnection
from empire_formats.errors import EmpireError
from empire_port.events import Cancel, CarrierLoss, EndOfFile, Interrupt, Line
from support.terminals import RLOGIN, Caller, Parrot, calling, listening_to, wait_for, with_even_parity

OFFER = b"\xff\xfb\x01\xff\xfb\x03\xff\xfd\x1f\xff\xfd\x18"
KINDS = ["telnet", "raw", "rlogin"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("enter", [[b"\r"], [b"\n"], [b"\r\n"], [b"\r\0"], [b"\r", b"\n"], [b"\r", b"\0"]])
def test_every_enter_is_one_line(kind, enter):
    with calling(kind) as (game, caller):
        caller.send(b"one", *enter, b"two", *enter, *enter, b"end\r")
        caller.until(b"[end]")
        assert game.lines == ["one", "two", "", "end"]


@pytest.mark.parametrize("backspace", [b"\x08", b"\x7f"])
def test_both_backspaces_erase(backspace):
    with calling("telnet") as (_, caller):
        caller.send(b"mao" + backspace + b"p\r")
        assert caller.until(b"> ") == b"mao\b \bp\r\n[map]\r\n> "


def test_raw_has_no_negotiation_and_ff_is_data():
    with calling("raw") as (game, caller):
        caller.send(b"\xff\xfb\xff\r")
        caller.until(b"> ")
        assert caller.heard == b"Banner\r\n> \xff\xfb\xff\r\n[\xff\xfb\xff]\r\n> "
        assert game.lines == ["\xff\xfb\xff"]


def test_telnet_offers_to_echo_and_does_not_wait_for_an_answer():
    with calling("telnet") as (game, caller):
        assert caller.heard == OFFER + b"Banner\r\n> "
        assert str(game.visits[0].origin) == "telnet 127.0.0.1"


def test_telnet_doubles_ff():
    with calling("telnet", "encoding=latin-1") as (game, caller):
        caller.send(b"a\xff", b"\xffb\r")
        assert caller.until(b"> ") == b"a\xff\xffb\r\n[a\xff\xffb]\r\n> "
        assert game.lines == ["a\xffb"]


def test_subnegotiation_is_swallowed_wherever_it_is_split():
    keys = b"ma\xff\xfa\x1f\0\xff\xff\0\r\xff\xf0p\xff\xfa\x18\0xterm\xff\xf0\xff\xf1\r"
    with calling("telnet") as (_, caller):
        for cut in range(1, len(keys)):
            caller.send(keys[:cut], keys[cut:])
            assert caller.until(b"> ") == b"map\r\n[map]\r\n> "


def test_telnet_refuses_other_options_and_never_answers_an_answer():
    with calling("telnet") as (_, caller):
        caller.send(
            b"\xff\xfd\x01\xff\xfd\x03\xff\xfb\x22\xff\xfd\x06\xff\xfc\x22\xff\xfe\x06\xff\xfb\0\xff\xfb\0!"
        )
        assert caller.until(b"!") == b"\xff\xfe\x22\xff\xfc\x06\xff\xfd\0!"


def test_a_telnet_client_that_keeps_its_own_echo_gets_no_second_one():
    with calling("telnet") as (_, caller):
        caller.send(b"\xff\xfe\x01map\r\n")
        assert caller.until(b"> ") == b"[map]\r\n> "


@pytest.mark.parametrize("kind", KINDS)
def test_a_password_is_hidden_even_when_typed_ahead(kind):
    with calling(kind) as (game, caller):
        caller.send(b"login\rbyx\x08e\r")
        assert caller.until_closed() == b"login\r\nPassword: \r\nFarewell\r\n"
        assert game.lines == ["login", "bye"]


@pytest.mark.parametrize("pieces", [[b"Avalon\r"], [b"Ava", b"lon\r"]])
def test_raw_finds_even_parity_from_the_first_enter(pieces):
    with calling("raw") as (game, caller):
        caller.send(*map(with_even_parity, pieces))
        caller.until(with_even_parity(b"Avalon\r\n[Avalon]\r\n> "))
        assert game.lines == ["Avalon"]


def test_raw_takes_no_modem_message_for_a_name():
    with calling("raw") as (game, caller):
        caller.send(b"\r\nRING\r\n", b"~\xfe{CONNECT 1200/ARQ\r\n", b"\r", b"Avalon\rRING\r")
        caller.until(b"[RING]")
        assert game.lines == ["Avalon", "RING"]


def test_raw_can_wait_for_enter_like_a_serial_line():
    game = Parrot()
    with listening_to(game, "--raw", "0,wait=yes") as (address,), Caller.dial(address) as caller:
        caller.send(b"\r\n", b"CONNECT 1200\r\n")
        assert caller.until_quiet() == b""
        caller.send(b"noise\x8d" + with_even_parity(b"Avalon\r"))
        caller.until(with_even_parity(b"Banner\r\n> Avalon\r\n[Avalon]"))


@pytest.mark.parametrize("kind", KINDS)
def test_closing_the_socket_hangs_up(kind):
    with calling(kind) as (game, caller):
        caller.close()
        wait_for(lambda: game.visits[0].hung_up)


def test_lines_sent_before_a_half_close_are_played():
    with calling("raw") as (game, caller):
        caller.send(b"one\ntwo\nunfinished")
        caller.finish_typing()
        assert b"[two]" in caller.until_closed()
        assert game.lines == ["one", "two"] and game.visits[0].hung_up


def test_control_d_is_end_of_file():
    with calling("telnet") as (game, caller):
        caller.send(b"\x04")
        assert caller.until_closed() == b"Farewell\r\n"
        assert game.visits[0].events == [EndOfFile()]


def test_xoff_holds_output_until_xon():
    with calling("raw") as (_, caller):
        caller.send(b"\x13map\r")
        assert caller.until_quiet() == b""
        caller.send(b"\x11")
        assert caller.until(b"> ") == b"map\r\n[map]\r\n> "


def test_output_keeps_to_its_pace():
    with calling("raw", "pace=9600") as (_, caller):
        began = time.monotonic()
        caller.send(b"list 5\r")
        assert len(caller.until(b"> ")) == 510
        assert time.monotonic() - began > 0.45


def test_a_pause_holds_up_nobody_else():
    game = Parrot()
    with (
        listening_to(game, "--raw", "0") as (address,),
        Caller.dial(address) as one,
        Caller.dial(address) as two,
    ):
        began = time.monotonic()
        one.send(b"fight\r" * 100)
        one.until(b"@!")
        assert time.monotonic() - began > 0.45
        two.send(b"map\r")
        two.until(b"[map]")
        assert len(game.lines) < 100
        one.send(b"\x03")


def test_a_key_ends_a_pause_and_is_kept():
    with listening_to(Parrot(), "--raw", "0") as (address,), Caller.dial(address) as caller:
        caller.send(b"siege\r")
        caller.until(b"@")
        caller.send(b"map\r")
        caller.until(b"[map]")


def test_a_long_paste_queues_in_order():
    lines = [f"line {number} " + "x" * 60 for number in range(1000)]
    with calling("telnet") as (game, caller):
        threading.Thread(target=caller.send, args=("\r\n".join([*lines, "bye\r"]).encode(),)).start()
        caller.until_closed()
        assert game.lines == [*lines, "bye"]


@pytest.mark.parametrize(
    ("word", "prompt", "more"), [("list", b"> ", []), ("page", b"More? ", [Interrupt()])]
)
def test_control_c_discards_output_and_shows_the_prompt_again(word, prompt, more):
    with calling("telnet", "pace=9600") as (game, caller):
        caller.send(f"{word} 1000\rnever\r".encode())
        caller.until(b"xxx")
        caller.send(b"\x03")
        assert len(caller.until(b"\r\n" + prompt)) < 50_000
        assert game.visits[0].events == [Line(f"{word} 1000"), *more]


def test_control_c_during_output_also_answers_a_cancellable_prompt():
    with calling("telnet", "pace=9600") as (game, caller):
        caller.send(b"ask 1000\rnever\r")
        caller.until(b"xxx")
        caller.send(b"\x03")
        assert len(caller.until(b"Sure? ^C\r\n")) < 50_000
        assert game.visits[0].events == [Line("ask 1000"), Cancel()]


def test_rlogin_takes_the_user_as_a_hint_and_never_as_a_login():
    game = Parrot()
    with listening_to(game, "--rlogin", "0") as (address,), Caller.dial(address) as caller:
        caller.send(RLOGIN[:5], RLOGIN[5:])
        assert caller.until(b"> ") == b"\0Banner\r\n> "
        assert game.lines == []
        caller.send(b"\x1b[A\r")
        assert caller.until(b"> ") == b"Avalon\r\n[Avalon]\r\n> "


@pytest.mark.parametrize("opening", [b"GET / HTTP/1.0\r\n", b"\0" + b"x" * 1500])
def test_rlogin_refuses_anything_else(opening):
    game = Parrot()
    with listening_to(game, "--rlogin", "0") as (address,), Caller.dial(address) as caller:
        caller.send(opening)
        assert b"rlogin" in caller.until_closed() and not game.visits


def test_unfinished_handshakes_count_against_an_address():
    with (
        listening_to(Parrot(connections_per_address=1), "--rlogin", "0") as (address,),
        Caller.dial(address) as first,
        Caller.dial(address) as second,
    ):
        assert second.until_closed() == b""
        first.send(RLOGIN)
        first.until(b"> ")


@pytest.mark.parametrize("encoding", ["latin-1", "cp437", "utf-8"])
def test_the_game_holds_latin_1_whatever_the_terminal(encoding):
    with calling("raw", f"encoding={encoding}") as (game, caller):
        caller.send("Zür\xa3\bich\r".encode(encoding))
        caller.until("[Zürich]".encode(encoding))
        assert game.lines == ["Zürich"]


@pytest.mark.parametrize(("settings", "mask"), [("", 0xFF), ("parity=odd", 0x7F), ("parity=even", 0x7F)])
def test_stored_controls_never_reach_the_terminal(settings, mask):
    with listening_to(Parrot(), "--raw", f"0,{settings}") as (address,), Caller.dial(address) as caller:
        caller.send(b"stored\rbye\r")
        shown = bytes(byte & mask for byte in caller.until_closed())
        assert b"ABCDEF" in shown and set(re.findall(rb"[\0-\x1f\x7f-\x9f]+", shown)) == {b"\r\n"}


def test_the_original_discipline_is_a_setting():
    with calling("raw", "discipline=original") as (game, caller):
        caller.send(b"\xe1b\x7f\r\nend\r")
        caller.until(b"[end]")
        assert game.lines == ["ab", "", "end"]


def test_to_the_original_discipline_a_closed_socket_is_a_lost_carrier():
    with calling("raw", "discipline=original") as (game, caller):
        caller.send(b"map\rcen")
        caller.until(b"> cen")
        caller.close()
        wait_for(lambda: game.visits[0].hung_up)
        assert game.visits[0].last_event == CarrierLoss("cen")


def test_a_line_stops_at_the_limit():
    with calling("telnet", line_length=5) as (_, caller):
        caller.send(b"abcdefgh\r")
        assert caller.until(b"> ") == b"abcde\r\n[abcde]\r\n> "


def test_a_client_that_does_not_read_is_given_no_more_turns():
    with calling("raw") as (game, caller):
        caller.send(b"list 20000\r" * 200)
        wait_for(lambda: game.lines)
        time.sleep(0.5)
        assert len(game.lines) < 20 and not game.visits[0].hung_up


def test_too_much_queued_output_cuts_the_client_off():
    with calling("raw", queued_output=1000) as (game, caller):
        caller.send(b"\x13list 20\r")
        assert caller.until_closed() == b""
        assert game.visits[0].hung_up


def test_a_notice_keeps_the_half_typed_line():
    with calling("telnet") as (game, caller):
        caller.send(b"ma")
        caller.until(b"ma")
        game.visits[0].notice("Tea time")
        assert caller.until(b"> ma") == b"\r\nTea time\r\n> ma"


def test_a_refusal_is_explained():
    game = Parrot()
    game.refusal = "Full."
    with listening_to(game, "--raw", "0") as (address,), Caller.dial(address) as caller:
        assert caller.until_closed() == b"Full.\r\n"


def test_a_reply_and_its_echo_are_one_write_with_no_delay(monkeypatch):
    writes, write = [], RawConnection.write

    def note(self, data):
        options = self._transport.get_extra_info("socket")
        writes.append((len(data), bool(options.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY))))
        write(self, data)

    with calling("telnet") as (_, caller):
        monkeypatch.setattr(RawConnection, "write", note)
        caller.send(b"list 200\r\0")
        caller.until(b"> ")
        assert writes == [(20012, True)]


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--telnet", "70000"], "port up to 65535"),
        (["--telnet", "localhost"], "HOST:PORT"),
        (["--raw", "0,speed=300"], "no setting 'speed'"),
        (["--raw", "0,pace=fast"], "speed in baud"),
        (["--raw", "0,encoding=ebcdic"], "one of utf-8"),
        (["--web", "0,origin=example.org"], "a site"),
        (["--serial", "loop://"], "expected a device"),
        (["--serial", "socket://127.0.0.1"], "expected a device"),
        (["--serial", ",baud=300"], "does not say where"),
    ],
)
def test_a_bad_flag_is_named(flags, complaint):
    with pytest.raises(EmpireError, match=complaint), listening_to(Parrot(), *flags):
        pass


def test_a_port_in_use_is_named():
    with listening_to(Parrot(), "--raw", "0") as (address,):
        assert address.startswith("127.0.0.1:")
        with pytest.raises(EmpireError, match="already in use"), listening_to(Parrot(), "--raw", address):
            pass
