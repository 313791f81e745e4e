"""The hub's limits and its turn-taking, on a real game, with screens that keep what they are shown."""

import asyncio
import json
import sqlite3
import time
from contextlib import closing
from unittest import mock

import pytest

from empire_bridge.games.wiring import WIRING
from empire_bridge.server.hub import Hub
from empire_bridge.server.limits import Limits
from empire_bridge.server.visitors import Origin, TurnedAway
from empire_bridge.store import LiveGame, check_journal, read_game
from empire_port.events import Interrupt, Line
from support.still_world import PASSWORD, country_of, ore_of, still_game


class Guest:
    columns = rows = 0

    def __init__(self, hub, address="192.0.2.1", country=None):
        self.text, self.notices = "", []
        self._prompts, self._greeted = asyncio.Queue(), False
        self.visit = hub.open(self, Origin("telnet", address), country=country, program=country is not None)

    def show(self, output, prompt, refused):
        self.text += "".join(part for part in output if isinstance(part, str))
        self._prompts.put_nowait(prompt)

    def notice(self, text):
        self.notices.append(text)

    async def prompt(self):
        self._greeted = True
        return await asyncio.wait_for(self._prompts.get(), 20)

    async def type(self, *lines):
        """Answer each prompt in turn, and return the prompt that follows the last."""
        if not self._greeted:
            await self.prompt()
        for line in lines:
            self.visit.send(Line(line))
            prompt = await self.prompt()
        return prompt


def with_hub(**limits):
    def decorate(test):
        def run(tmp_path):
            async def main():
                hub = Hub(game, WIRING, Limits(**limits))
                await test(hub)
                await hub.close()

            with LiveGame.open(still_game(tmp_path / "game.db"), sync=False) as game:
                asyncio.run(main())

        return run

    return decorate


def seconds_later(seconds):
    return mock.patch("empire_bridge.server.admission.monotonic", lambda: time.monotonic() + seconds)


def journal(hub):
    with closing(sqlite3.connect(hub.game.path)) as database:
        rows = database.execute("SELECT client, event FROM journal ORDER BY entry").fetchall()
    return [(client, json.loads(event)) for client, event in rows]


@with_hub(connections=3, connections_per_address=2)
async def test_connections_are_limited_in_all_and_by_address(hub):
    first, _ = Guest(hub, "2001:db8::1"), Guest(hub, "2001:db8::2")
    with pytest.raises(TurnedAway, match="from your address"):
        Guest(hub, "2001:db8::3")
    Guest(hub, "192.0.2.1")
    with pytest.raises(TurnedAway, match="full"):
        Guest(hub, "192.0.2.2")
    assert await Guest(hub, "/dev/ttyS0").prompt()
    assert await first.type("") is None
    assert await Guest(hub, "2001:db8::3").prompt()


@with_hub()
async def test_by_default_only_loopback_may_have_many_connections(hub):
    for _ in range(21):
        Guest(hub, "::ffff:127.0.0.1")
    for _ in range(20):
        Guest(hub, "192.0.2.1")
    with pytest.raises(TurnedAway):
        Guest(hub, "::ffff:192.0.2.1")


@with_hub(login_failures=2)
async def test_wrong_passwords_lock_out_that_address_for_a_while(hub):
    guesser, accomplice = Guest(hub), Guest(hub)
    await accomplice.type("C1")
    await guesser.type("C1", "wrong", "wrong again")
    assert await accomplice.type(PASSWORD) is None
    assert "wrong passwords" in accomplice.notices[0]
    with pytest.raises(TurnedAway, match="wrong passwords"):
        Guest(hub)
    assert (await Guest(hub, "192.0.2.2").type("C1", PASSWORD)).at_command
    with seconds_later(601):
        assert (await Guest(hub).type("C2", PASSWORD)).at_command


@with_hub(calls_per_minute=3)
async def test_an_address_that_keeps_redialling_must_wait(hub):
    for _ in range(3):
        assert await Guest(hub).type("") is None
    with pytest.raises(TurnedAway, match="Too many calls"):
        Guest(hub)
    with seconds_later(61):
        assert await Guest(hub).prompt()


@with_hub(login_seconds=0.2)
async def test_typing_does_not_extend_the_time_to_log_in(hub):
    slow = Guest(hub)
    await slow.prompt()
    slow.visit.send(Line("C1"))
    while await slow.prompt():
        pass
    assert slow.notices == ["You took too long to log in."]


@with_hub(idle_seconds=1.5)
async def test_an_idle_player_is_hung_up_with_nothing_lost(hub):
    idler, owner = Guest(hub), Guest(hub, country=2)
    await idler.type("C1", PASSWORD, "move o 0,0 7 r")
    assert await idler.prompt() is None
    assert "idle" in idler.notices[0]
    assert ore_of(hub.game.engine.files.snapshot(), 1) == [43, 7]
    assert (await owner.type("")).at_command


@with_hub()
async def test_a_flood_from_one_client_takes_turns_with_the_others(hub):
    noisy, quiet = Guest(hub, country=1), Guest(hub, country=2)
    await noisy.prompt()
    for _ in range(200):
        noisy.visit.send(Line("census 0,0:3"))
    await quiet.type("", "", "")
    lines = [client for client, event in journal(hub) if event["event"] == "Line"]
    assert lines.count(quiet.visit.client) == 3
    assert lines.count(noisy.visit.client) < 15


@with_hub()
async def test_a_flood_of_interrupts_is_one_step(hub):
    guest = Guest(hub, country=1)
    await guest.prompt()
    for _ in range(1000):
        guest.visit.send(Interrupt())
    await guest.type("nation")
    assert guest.text.count("Interrupt!!!") == 1
    assert [event["event"] for _, event in journal(hub)].count("Interrupt") == 1


@with_hub()
async def test_a_reply_is_shown_only_after_its_commit(hub):
    guest, stored = Guest(hub, country=1), []
    await guest.prompt()
    show = guest.show
    guest.show = lambda *reply: (stored.append(ore_of(read_game(hub.game.path).files, 1)), show(*reply))
    await guest.type("move o 0,0 7 re")
    assert stored == [[43, 7]]


@with_hub()
async def test_a_broken_screen_ends_its_own_visit_alone(hub):
    broken, other = Guest(hub, country=1), Guest(hub, country=2)
    broken.show = None
    await other.type("", "", "")
    async with asyncio.timeout(20):  # on a busy machine, the broken visit rests before it hangs up
        while broken.visit.client in hub.visits:
            await asyncio.sleep(0.01)
    assert hub.game.playing() == {2}


@with_hub()
async def test_an_internal_error_hangs_up_one_player_and_still_replays(hub):
    victim, other = Guest(hub, country=1), Guest(hub, country=2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("empire_port.visit.command_loop.completions", lambda *_: 1 // 0)
        assert await victim.type("nation") is None
    assert (await other.type("nation")).at_command
    assert not country_of(read_game(hub.game.path).files, 1).logged_on
    assert check_journal(hub.game.path).problems == []


@with_hub()
async def test_controls_typed_by_one_player_reach_neither_another_nor_the_files(hub):
    nasty = "a\x1b[2J\x9b0m\x07\x08\x7f\r\n\x00\u202eb"
    writer, reader = Guest(hub), Guest(hub, country=2)
    await writer.type("C1", PASSWORD, "change name", PASSWORD, f"N{nasty}")
    await writer.type("telegram 2", f"T{nasty}", ".", "s")
    await writer.type("propaganda", f"P{nasty}", ".", "s")
    await reader.type("country", "read", "n", "n", "newspaper 1", "chat")
    await writer.type("chat", f"C{nasty}")
    await reader.type("hello")
    for mark in "NTPC":
        assert f"{mark}a[2J0m?b" in reader.text
    assert reader.text.replace("\n", "").isprintable()
    assert b"\x1b[" not in b"".join(hub.game.engine.files.snapshot().values())


@with_hub()
async def test_a_line_is_refused_while_another_program_has_the_file_locked(hub):
    guest = Guest(hub, country=1)
    await guest.prompt()
    with closing(sqlite3.connect(hub.game.path)) as browser:
        browser.execute("BEGIN IMMEDIATE")
        assert (await guest.type("census #")).at_command
    assert "file is busy" in guest.text
    assert "cmsgpob" not in guest.text
    await guest.type("census #")
    assert "cmsgpob" in guest.text
