"""Seats and jobs behave alike, whether this process owns the game or a server does."""

import asyncio
import os
import stat
from contextlib import nullcontext

import pytest

from empire_bridge.admin import jobs
from empire_bridge.games.wiring import game_file
from empire_bridge.seats.seat import LineTooLong
from empire_bridge.server.remote_hub import reach_hub
from empire_bridge.server.visitors import Origin
from empire_bridge.store import read_game
from empire_bridge.system.control_channel import address_path
from empire_formats.errors import EmpireError
from empire_port.events import EndOfFile, Line, LogTo
from support.served import Server
from support.still_world import PASSWORD, country_of, ore_of, still_game


@pytest.fixture(params=["alone", "served"])
def game(request, tmp_path):
    # Both the folder and the name are too long for a socket's address.
    folder = tmp_path / ("deep" * 40)
    folder.mkdir()
    path = still_game(folder / f"{'long' * 30}.db")
    with Server(path) if request.param == "served" else nullcontext():
        if request.param == "served":
            assert stat.S_IMODE(os.stat(address_path(path)).st_mode) == 0o600
        yield path


def test_a_program_plays_as_a_country_and_runs_jobs(game):
    with game_file(game).reach() as access:
        seat = access.sit(1)
        assert seat.answer.prompt.at_command
        assert access.sit(1).answer.prompt is None
        assert access.sit(44).answer.prompt is None
        with pytest.raises(LineTooLong):
            seat.send(Line("x" * 499))
        assert not seat.send(Line("move o 0,0 7 r")).prompt.at_command
        assert seat.send(EndOfFile()).prompt.at_command
        seat.interrupt()
        assert "Interrupt!!!" in seat.send(Line("nation")).text
        assert LogTo("x") not in seat.send(Line("log x")).output
        assert "C1 off at" in seat.close().text

        person = access.sit(local=True)
        assert person.send(Line("C2")).prompt.hidden
        assert person.send(Line(PASSWORD)).prompt.at_command
        assert LogTo("x") in person.send(Line("log x")).output
        person.send(Line("move o 0,0 9 r"))

        assert "C3" in access.call(jobs.list_countries)
        with pytest.raises(EmpireError, match="no country 'Atlantis'"):
            access.call(jobs.set_password, who="Atlantis", stored="")
    files = read_game(game).files
    assert (ore_of(files, 1), ore_of(files, 2)) == ([43, 7], [41, 9])
    assert not country_of(files, 2).logged_on


def test_a_door_reaches_the_game_as_a_remote_player(game):
    class Screen(asyncio.Queue):
        columns = rows = 0

        def show(self, output, prompt, refused=False):
            self.put_nowait((output, prompt))

    async def visit():
        async with reach_hub(game_file(game)) as gate:
            keyboard = gate.open(screen := Screen(), Origin("door"))
            replies = [await screen.get()]
            for line in ("C1", PASSWORD, "log x", "move o 0,0 7 r"):
                keyboard.send(Line(line))
                replies.append(await screen.get())
            keyboard.close(may_wait=False)
        return replies

    replies = asyncio.run(visit())
    assert "logging turned on" not in "".join(replies[3][0])
    assert ore_of(read_game(game).files, 1) == [43, 7]
    with game_file(game).reach() as access:
        assert access.sit(1).answer.prompt
