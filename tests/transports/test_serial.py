"""Serial lines: real ptys, a socket, and a modem behind RFC 2217."""

import asyncio
import os
import socket
import time
import tty
from contextlib import contextmanager

import pytest

from empire_bridge.transports import serial_line
from empire_bridge.transports.modem_watch import ModemWatch
from empire_formats.errors import EmpireError
from empire_port.events import CarrierLoss, Line
from support.modem import Modem
from support.terminals import Caller, Parrot, listening_to, wait_for, with_even_parity

BANNER = b"Banner\r\n> "


@contextmanager
def on_a_pty(tmp_path, settings=""):
    game = Parrot()
    with listening_to(game, "--pty", f"{tmp_path / 'line'},rest=0.1,{settings}") as (link,):
        yield game, link
    assert not os.path.lexists(link)


@contextmanager
def behind_a_modem(settings=""):
    game = Parrot()
    with Modem() as modem, listening_to(game, "--serial", f"{modem.url},rest=0.1,{settings}"):
        yield game, modem
        modem.set_carrier(False)


def ring_until_answered(caller):
    """What is typed while the line rests between calls is discarded."""
    wait_for(lambda: caller.send(b"\r") or caller.until_quiet(0.4).startswith(BANNER))


def test_noise_and_modem_messages_are_not_a_name(tmp_path):
    with on_a_pty(tmp_path) as (game, link), Caller.open(link) as caller:
        caller.send(b"\r\nRING\r\n\r\n", b"CONNECT 1200\r\n", b"~\xfe\x00{")
        assert caller.until_quiet(0.5) == b""
        caller.send(b"}\r\r", b"Avalon\r")
        caller.until(b"[Avalon]")
        assert game.lines == ["Avalon"] and game.visits[0].origin.serial


def test_even_parity_is_found_afresh_for_each_call(tmp_path):
    with on_a_pty(tmp_path) as (game, link), Caller.open(link) as caller:
        caller.send(b"\x8d")
        assert caller.until(with_even_parity(b"> ")) == with_even_parity(BANNER)
        caller.send(with_even_parity(b"login\rbye\r"))
        assert caller.until_quiet() == with_even_parity(b"login\r\nPassword: \r\nFarewell\r\n")
        ring_until_answered(caller)
        assert len(game.visits) == 2


def test_closing_the_pty_hangs_up_and_the_next_caller_sees_nothing_of_the_last(tmp_path):
    with on_a_pty(tmp_path) as (game, link):
        with Caller.open(link) as caller:
            caller.send(b"\rlist 500\r")
            wait_for(lambda: game.lines)
        wait_for(lambda: game.visits[0].hung_up)
        with Caller.open(link) as caller:
            ring_until_answered(caller)
            assert b"x" not in caller.heard


def test_xoff_stops_paced_output_midway(tmp_path):
    with on_a_pty(tmp_path, "pace=9600") as (_, link), Caller.open(link) as caller:
        caller.send(b"\rlist 15\r")
        caller.until(b"xxx")
        caller.send(b"\x13")
        assert b">" not in caller.until_quiet()
        caller.send(b"\x11")
        caller.until(b"> ")
        assert caller.heard.count(b"x") == 15 * 98


def test_the_original_discipline_shows_a_banner_unasked_and_after_each_visit(tmp_path):
    with on_a_pty(tmp_path, "discipline=original") as (_, link), Caller.open(link) as caller:
        assert caller.until(b"> ") == BANNER
        caller.send(b"bye\r")
        assert caller.until(b"> ") == b"bye\r\nFarewell\r\n" + BANNER


@pytest.mark.parametrize(
    ("settings", "keys", "event"),
    [
        ("discipline=original", b"map\rcen", CarrierLoss("cen")),
        ("discipline=original", b"login\rsec", CarrierLoss("")),
        ("wait=no", b"map\rcen", None),
    ],
)
def test_only_the_original_discipline_obeys_a_half_typed_line_when_carrier_drops(
    tmp_path, settings, keys, event
):
    with on_a_pty(tmp_path, settings) as (game, link):
        with Caller.open(link) as caller:
            caller.until(BANNER)
            caller.send(keys)
            caller.until(b"Password: " if b"login" in keys else b"> cen")
            caller.until_quiet(0.1)
        wait_for(lambda: game.visits[0].hung_up)
        assert game.visits[0].last_event == event


def test_a_link_never_replaces_a_file(tmp_path):
    (tmp_path / "line").write_text("precious")
    with pytest.raises(EmpireError, match="File exists"), on_a_pty(tmp_path):
        pass
    assert (tmp_path / "line").read_text() == "precious"


def test_an_unplugged_device_is_reopened(tmp_path, monkeypatch):
    monkeypatch.setattr(serial_line, "_REOPEN_SECONDS", 0.05)
    game, device = Parrot(), tmp_path / "ttyUSB0"
    with listening_to(game, "--serial", f"{device},rest=0"):
        for count in (1, 2):
            master, far_end = os.openpty()
            tty.setraw(far_end)
            device.symlink_to(os.ttyname(far_end))
            with Caller(os.fdopen(master, "r+b", buffering=0)) as caller:
                ring_until_answered(caller)
                device.unlink()
            os.close(far_end)
            wait_for(lambda: game.visits[-1].hung_up)
            assert len(game.visits) == count


def test_an_emulator_s_socket_takes_call_after_call():
    game = Parrot()
    with socket.create_server(("127.0.0.1", 0)) as emulator:
        url = f"socket://127.0.0.1:{emulator.getsockname()[1]},rest=0"
        with listening_to(game, "--serial", url), Caller(emulator.accept()[0]) as caller:
            for _ in range(2):
                ring_until_answered(caller)
                caller.send(b"\xff\rbye\r")
                caller.until(b"Farewell\r\n")
    assert game.lines == ["\xff", "bye"] * 2


def test_the_modem_is_initialised_for_each_call_and_dtr_ends_one():
    with behind_a_modem("init=ATZ|~ATS0=1,S7=30") as (game, modem):
        assert modem.caller.until(b"30\r") == b"ATZ\rATS0=1,S7=30\r"
        modem.caller.send(b"\r\nOK\r\n\r")
        assert modem.caller.until_quiet(0.8) == b""  # there is no carrier
        modem.answer()
        ring_until_answered(modem.caller)
        modem.caller.send(b"bye\r")
        assert modem.caller.until(b"ATZ\r") == b"bye\r\nFarewell\r\nATZ\r"
        assert modem.dtr_changes == [True, False, True] and len(game.visits) == 1


def test_autobaud_tries_the_original_s_speeds_in_turn():
    with behind_a_modem("baud=auto") as (_, modem):
        modem.caller_baud = 300
        modem.set_carrier(True)
        for next_speed in (1200, 300):
            modem.caller.send(b"\r")
            wait_for(lambda speed=next_speed: modem.baudrate == speed)
        modem.caller.send(b"\r")
        assert modem.caller.until(b"> ") == BANNER
        assert modem.speeds_heard_at == [2400, 1200, 300]


def test_a_call_with_no_enter_is_dropped(monkeypatch):
    monkeypatch.setattr(serial_line, "_ENTER_SECONDS", 0.4)
    with behind_a_modem("baud=auto") as (game, modem):
        modem.answer(1200)
        wait_for(lambda: modem.baudrate == 1200)
        wait_for(lambda: modem.dtr_changes == [True, False, True])
        assert not game.visits


def test_a_three_wire_cable_needs_no_carrier():
    with behind_a_modem("carrier=no") as (_, modem):
        modem.caller.send(b"\rbye\r")
        assert modem.caller.until(b"Farewell").startswith(BANNER)


@contextmanager
def with_no_carrier_line(kind, tmp_path, settings=""):
    game = Parrot()
    if kind == "socket":
        with socket.create_server(("127.0.0.1", 0)) as emulator:
            url = f"socket://127.0.0.1:{emulator.getsockname()[1]},rest=0,{settings}"
            with listening_to(game, "--serial", url), Caller(emulator.accept()[0]) as caller:
                yield game, caller
    else:
        master, far_end = os.openpty()
        tty.setraw(far_end)
        with (
            Caller(os.fdopen(master, "r+b", buffering=0)) as caller,
            listening_to(game, "--serial", f"{os.ttyname(far_end)},carrier=no,rest=0,{settings}"),
        ):
            yield game, caller
            caller.send(b"\r\nNO CARRIER\r\n")
        os.close(far_end)


@pytest.mark.parametrize("kind", ["device", "socket"])
def test_a_modem_s_message_ends_the_visit_and_enters_no_half_typed_line(tmp_path, kind):
    endings = [
        b"\r\nNO CARRIER\r\n",
        b"resign\r\nNO CARRIER\r\n",
        b"~\xfe{\x1b\r\nNO CARRIER\r\n",
        b"~\xfe{NO CARRIER\r\n",
        b"\r\nRING\r\n",
        b"resign\r\nCONNECT 2400/ARQ\r\n",
        with_even_parity(b"\r\nNO CARRIER\r\n"),
    ]
    with with_no_carrier_line(kind, tmp_path) as (game, caller):
        for ending in endings:
            ring_until_answered(caller)
            caller.send(b"Alpha\r")
            caller.until(b"[Alpha]\r\n> ")
            caller.send(ending)
            wait_for(lambda: game.visits[-1].hung_up)
            caller.until_quiet(0.05)
        assert game.lines == ["Alpha"] * len(endings) and len(game.visits) == len(endings)


@pytest.mark.parametrize("settings", ["", "discipline=original"])
def test_the_next_caller_does_not_get_the_last_one_s_visit(tmp_path, settings):
    with with_no_carrier_line("socket", tmp_path, settings) as (game, caller):
        caller.send(b"\r" if not settings else b"")
        caller.until(BANNER)
        caller.send(b"Alpha\r")
        caller.until(b"[Alpha]")
        caller.send(b"\r\nNO CARRIER\r\n", b"\r\nRING\r\n\r\nCONNECT 2400\r\n", b"nation\r")
        wait_for(lambda: game.visits[0].hung_up)
        assert game.visits[0].events == [Line("Alpha")]


def test_a_message_that_comes_byte_by_byte_enters_no_half_typed_line():
    async def trickle():
        typed, ended = [], []
        watch = ModemWatch(typed.append, lambda: ended.append(True), hold=60, answered=True)
        for byte in b"map\r\nresign\r\nNO CARRIER\r\n":
            watch.feed(bytes([byte]))
        return b"".join(typed), ended

    assert asyncio.run(trickle()) == (b"map\r\nresign", [True])


def test_a_modem_s_words_in_a_player_s_sentence_end_nothing(tmp_path):
    lines = [
        "Alpha",
        "We have NO CARRIER",
        "NO CARRIER is safe",
        "RING me",
        "CONNECT 300 ROADS",
        "no carrier",
    ]
    with with_no_carrier_line("socket", tmp_path) as (game, caller):
        ring_until_answered(caller)
        caller.send(*(f"{line}\r\n".encode() for line in lines))
        caller.until(b"[no carrier]")
        assert game.lines == lines and not game.visits[0].hung_up
        caller.send(b"bye\r")


@pytest.mark.parametrize("pause", [0, 0.3])
def test_carrier_is_obeyed_from_whenever_it_is_first_reported(pause):
    game = Parrot()
    with Modem(reports_at_once=False) as modem, listening_to(game, "--serial", f"{modem.url},rest=0.1"):
        modem.answer()
        ring_until_answered(modem.caller)
        modem.set_carrier(False)
        time.sleep(pause)
        modem.set_carrier(True)
        modem.caller.send(b"nation\r")
        wait_for(lambda: game.visits[0].hung_up)
        assert game.visits[0].events == []


def test_carrier_is_watched_while_a_long_paste_waits():
    with behind_a_modem() as (game, modem):
        modem.answer()
        ring_until_answered(modem.caller)
        modem.caller.send(b"\x13" + b"nation\r" * 3000)
        wait_for(lambda: game.lines)
        time.sleep(0.5)
        modem.set_carrier(False)
        wait_for(lambda: game.visits[0].hung_up)
