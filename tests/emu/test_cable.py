"""`empire compare --serial`, against the port itself on a socket, with a clock and seed of its own."""

import socket
import threading
from contextlib import contextmanager

import pytest

from empire_emu.cable import compare_on_cable
from empire_emu.compare import Verdict
from empire_emu.recording_reader import read_recording
from empire_formats.errors import EmpireError
from empire_formats.folder import read_folder
from empire_formats.original_copy import read_original
from empire_port.discipline import OriginalDiscipline
from empire_port.engine import Engine
from empire_port.events import Connect
from empire_port.text import Wording
from support.scripts import CLOCK, FOUNDING, WORLD, WORLDS, visit, write_script


def answer_calls(listener, wording, alter, first_banner_lost):
    """As SEREmp does: a new banner after every visit."""
    engine, now = Engine(read_folder(WORLDS / WORLD), wording=wording), CLOCK + 777
    with listener.accept()[0] as line:
        for client in range(1, 9):
            discipline, reply = OriginalDiscipline(), engine.step(client, Connect(12345, serial=True), now)
            if client > 1 or not first_banner_lost:
                threading.Event().wait(0.1)  # pyserial drops what arrives while it opens the port
                line.sendall(discipline.render(reply.text))
            while reply.prompt:
                if not (key := line.recv(1)):
                    return
                discipline.type(key)
                echo, event = discipline.read(hidden=reply.prompt.hidden)
                if event:
                    reply = engine.step(client, event, now)
                    echo = alter(echo + discipline.render(reply.text))
                line.sendall(echo)


@contextmanager
def pretend_amiga(wording, alter=bytes, first_banner_lost=False):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=answer_calls, args=(listener, wording, alter, first_banner_lost))
        thread.daemon = True
        thread.start()
        yield f"socket://127.0.0.1:{listener.getsockname()[1]}"


def compared(tmp_path, steps, timeout=20, **amiga):
    script = read_recording(write_script(tmp_path / "script.jsonl", steps))
    with pretend_amiga(Wording(), **amiga) as url:
        return compare_on_cable(script, read_folder(WORLDS / WORLD), Wording(), url, 9600, timeout)


def test_a_changed_byte_is_a_difference(tmp_path):
    result = compared(tmp_path, FOUNDING[:7], alter=lambda data: data.replace(b"0,1\r", b"0,2\r"))
    assert (result.verdict, result.mismatch.step.number) == (Verdict.DIFFERENT, 7)


def test_a_difference_that_chance_explains_is_inconclusive(tmp_path):
    offer = visit(1, 7, "move c 0,1 9 re", "designate 0,2 g", "contract 0,2")[1:]
    result = compared(tmp_path, FOUNDING[:6] + offer)
    assert (result.verdict, result.steps) == (Verdict.INCONCLUSIVE, 8)


def test_silence_is_a_failure(tmp_path):
    result = compared(
        tmp_path, visit(1, 7, "Aurora", ""), timeout=2, alter=lambda data: b"" if b"OK" in data else data
    )
    assert (result.verdict, result.reason) == (Verdict.FAILED, "step 3: no answer in 2 seconds")


def test_a_port_that_will_not_open_is_named(tmp_path):
    script = read_recording(write_script(tmp_path / "script.jsonl", FOUNDING))
    with pytest.raises(EmpireError, match=r"cannot open the serial port .*absent"):
        compare_on_cable(script, {}, Wording(), str(tmp_path / "absent"), 9600, 1)


def test_the_command_follows_the_amigas_clock_and_says_what_it_could_not_check(empire, shared, tmp_path):
    text = shared / "original/text.dat"
    script = write_script(
        tmp_path / "a.jsonl", [*FOUNDING[:7], {"c": 1, "eof": True}, *visit(2, 8, "Aurora")]
    )
    with pretend_amiga(Wording.from_copy(read_original(text)), first_banner_lost=True) as url:
        run = empire("compare", script, "--worlds", WORLDS, "--serial", url, "--original", text)
    assert run.status == 0 and "same (10 steps" in run.out
    assert "Not checked: the game's files" in run.out
