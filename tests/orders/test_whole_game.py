"""One game to its end: a country run from a real browser, one by real SMTP, and the robot."""

import argparse
import asyncio
import shutil
import smtplib
import threading
from concurrent.futures import Future
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from empire_bridge.cli.main import main
from empire_bridge.games.wiring import WIRING
from empire_bridge.server.control import control_socket
from empire_bridge.server.hub import Hub
from empire_bridge.store import LiveGame, check_journal, read_game
from empire_bridge.store.live import local_time
from empire_bridge.transports.listeners import add_listener_flags, listening
from empire_bridge.web.listener import web_listener
from empire_formats import names
from empire_formats.records import Sector
from support.away import DAY, GAME_ADDRESS, letter
from support.served import PATIENCE, empire, eventually
from support.smtp import MailServer
from support.still_world import country_of

ANN = "ann@example.org"
GOAL = 8  # sectors


class ServerWithClock:
    """What `empire serve --web 0` runs, in a thread, so that the test can move its clock."""

    def __init__(self, game):
        self.game, self.time = game, local_time()
        self._started = Future()

    @contextmanager
    def running(self):
        thread = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True)
        thread.start()
        site, self._loop, self._hub = self._started.result(PATIENCE)
        try:
            yield site
        finally:
            self._loop.call_soon_threadsafe(self._hub.shut_down)
            thread.join(PATIENCE)

    async def _serve(self):
        parser = argparse.ArgumentParser()
        add_listener_flags(parser)
        with LiveGame.open(self.game, sync=False, clock=lambda: self.time) as game:
            hub = Hub(game, WIRING)
            async with (
                control_socket(hub),
                listening(hub, parser.parse_args(["--web", "0"]), web_listener) as places,
            ):
                self._started.set_result((places[0].split()[1], asyncio.get_running_loop(), hub))
                await hub.finished()
                await hub.close()

    def pass_a_day(self):
        self.time += DAY
        self._loop.call_soon_threadsafe(self._hub.wake)
        self.await_robot()

    def await_robot(self):
        """It plays last, after the turn's orders and the victory check."""

        def has_played():
            return (
                country_of(read_game(self.game).files, 3).last_on == self.time
                and not self._hub.game.playing()
            )

        eventually(has_played)


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_a_browser_a_mailer_and_the_robot_play_to_a_victory(tmp_path):
    game = str(tmp_path / "game.db")
    assert main(["new", game, "--seed", "5"]) == 0
    empire("play", game, typed=b"Webland\ny\ncreationpassword\nsesame\nsesame\nbye\n")
    server = ServerWithClock(game)
    with server.running() as site, MailServer(tmp_path) as post, sync_playwright() as playwright:

        def mail(body=None):
            if body:
                with smtplib.SMTP("127.0.0.1", post.port) as client:
                    client.sendmail(ANN, GAME_ADDRESS, letter(body).replace(b"\n", b"\r\n"))
            inbox = str(post.maildir(GAME_ADDRESS))
            assert main(["mail", game, "--maildir", inbox, "--smtp", post.place, "--from", GAME_ADDRESS]) == 0
            return "".join(each.get_content() for each in post.received(ANN))

        def upload(text):
            (tmp_path / "orders.txt").write_text(text, "utf-16", newline="\r\n")
            page.get_by_label("choose a file").set_input_files(tmp_path / "orders.txt")
            page.get_by_role("button", name="Send orders").click()
            expect(page.locator("pre")).to_contain_text("to run at the next turn")
            told = page.locator("pre").inner_text()
            page.get_by_role("link", name="Back to your orders").click()
            return told

        assert "Welcome, Mailand" in mail("join Mailand\nsecret by-return-post\ninvitation creationpassword")
        for words in (["schedule", "on"], ["victory", str(GOAL)], ["robot", "add"]):
            assert main(["host", game, *words]) == 0
        server.await_robot()

        expect.set_options(timeout=PATIENCE * 1000)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        terminal = browser.new_page()
        terminal.goto(site)
        with terminal.expect_popup() as popup:
            terminal.get_by_role("link", name="Orders").click()
        page = popup.value
        page.get_by_label("Country").fill("Webland")
        page.get_by_label("Password").fill("sesame")
        page.get_by_role("button", name="Sign in").click()

        settle = "Move c 0,1 20\n  R\n  E\nEnd\n"
        assert "Line 6: there is no such command" in upload(
            f"{settle}Write \u201cMailand\u201d Peace?\nXyzzy"
        )
        mail(f"country Mailand\nsecret by-return-post\n{settle}write Webland Peace!")
        for _ in range(16):  # it spends the first six days on a city
            server.pass_a_day()
            page.reload()
            if "has won" in page.locator("#state").inner_text():
                break
            upload("update #\nread")
            mail("country Mailand\nsecret by-return-post\nupdate #")

        expect(page.locator("#state")).to_contain_text("Robot has won the game")
        mailed = mail()
        assert mailed.count("Robot has won the game") == 1
        assert "Peace?" in mailed
        assert "Sector 0,2 is now yours." in mailed
        page.get_by_role("link", name="Year 1, quarter 2").click()
        expect(page.locator("pre")).to_contain_text("Sector 0,2 is now yours.")
        assert page.url == f"{site}reports/1/1/2"
        assert page.goto(f"{site}reports/2/1/2").status == 403
        page.goto(f"{site}reports/1/1/3")
        expect(page.locator("pre")).to_contain_text("Peace!")

    sectors, size = read_game(game).files[names.SECTORS], Sector.codec.size
    owners = [Sector.codec.decode(sectors, offset).owner for offset in range(0, len(sectors), size)]
    assert (owners.count(1), owners.count(2)) == (3, 3)
    assert owners.count(3) >= GOAL
    assert check_journal(game).problems == []
