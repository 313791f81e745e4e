"""The port when the carrier drops. `empire compare` checks the same against SEREmp (built_in/carrier)."""

from empire_formats.folder import read_folder
from empire_port.engine import Engine
from empire_port.events import CarrierLoss, Connect, HangUp, Line, event_from_json, event_to_json
from support.scripts import CLOCK, FOUNDING, WORLD, WORLDS


def cut_off(event):
    engine = Engine(read_folder(WORLDS / WORLD))
    engine.step(1, Connect(7, serial=True), CLOCK)
    for step in FOUNDING[1:6]:
        engine.step(1, Line(step["send"]), CLOCK)
    return engine.step(1, event_from_json(event_to_json(event)), CLOCK)


def test_the_unfinished_line_is_obeyed_and_every_poll_finds_an_interrupt():
    reply = cut_off(CarrierLoss("census #"))
    assert reply.prompt is None and reply.text.count("Interrupt!!!") == 2
    assert "Interrupt" not in cut_off(HangUp()).text
