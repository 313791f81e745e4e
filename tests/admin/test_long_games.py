"""`status`, `minutes`, `add`, bans, and greetings in ANSI art."""

import json

import pytest

from empire_bridge.admin.banning import ban
from empire_bridge.admin.commands import run_command
from empire_bridge.games.wiring import game_file
from empire_bridge.seats.seat import Art
from empire_bridge.store import check_journal, read_game
from empire_formats.errors import EmpireError
from empire_port.events import Line
from support.away import FROM_C1, MOVE_ONE_ORE
from support.served import Caller, Server, empire
from support.still_world import PASSWORD, country_of, ore_of, still_game


@pytest.fixture
def game(tmp_path):
    return game_file(still_game(tmp_path / "game.db"))


def host(game, line):
    return run_command(game, line.split())


def test_status_tells_a_person_and_a_program_the_same(game, tmp_path):
    (tmp_path / "orders.txt").write_text(MOVE_ONE_ORE)
    host(game, "schedule on")
    empire("orders", game, "--as", "C2", tmp_path / "orders.txt")
    with Server(game) as server, server.call() as caller:
        caller.log_in("C1")
        server.await_text("backed up to")
        facts, words = json.loads(host(game, "status --json")), host(game, "status")
    assert (facts["served"], facts["clock"]["paused"], facts["robots"]) == (True, False, [])
    assert facts["players"] == {"countries": 3, "minutes": 1440, "on": ["C1"], "connections": 1}
    assert facts["queue"] == {"order_files": 1, "mail": 0}
    assert min(facts["disk"].values()) > 100_000
    assert facts["backups"]["last"][:16].replace("T", " ") in words
    assert "on now: C1" in words
    assert "no server" in host(game, "status")


def test_minutes_change_today_by_as_much(game):
    assert host(game, "minutes 30") == "Each country may be on for 30 minutes a day."
    assert country_of(read_game(game).files, 1).minutes_left == 30
    host(game, "minutes 45")
    with game.reach() as access:
        assert access.sit(1).answer.text.endswith(":45] Command: ")
    for wrong in ("0", "1441", "-5", "\u0663"):
        with pytest.raises(EmpireError, match="from 1 to 1440"):
            host(game, f"minutes {wrong}")
    assert check_journal(game).problems == []


def test_the_host_founds_a_country_whose_player_can_log_in(game):
    password = host(game, "add Avalon").split()[-1]
    with game.reach() as access:
        (seat := access.sit()).send(Line("Avalon"))
        assert seat.send(Line(password)).at_command
    for name, message in (("avalon", "already"), ("system", "Try another")):
        with pytest.raises(EmpireError, match=message):
            host(game, f"add {name}")


def test_a_banned_country_is_put_off_and_kept_off_until_it_is_unbanned(game):
    with Server(game) as server, server.call() as caller:
        caller.log_in("C1").ask("move o 0,0 7 r", "> ")
        assert host(game, "ban c1") == "Banned C1, and disconnected 1."
        assert "has banned you" in caller.rest()
    with Server(game) as server, server.call() as caller, server.call() as other:
        caller.until("name: ")
        caller.ask("C1", "password: ")
        caller.send(PASSWORD)
        assert caller.rest().strip() == "The host has banned this country."
        assert host(game, "ban").startswith("C1  ")
        host(game, "unban C1")
        other.log_in("C1")
    assert ore_of(read_game(game).files, 1) == [43, 7]


def test_a_banned_country_gives_no_orders_by_file_or_mail(realm):
    realm.access.call(ban, who="C1")
    with pytest.raises(EmpireError, match="banned"):
        realm.order(MOVE_ONE_ORE)
    assert "banned" in realm.mail(FROM_C1 + MOVE_ONE_ORE)[0].body
    assert realm.ore_moved() == 0


@pytest.mark.parametrize("who", ["127.0.0.1", "127.0.0.0/8", "@1"])
def test_a_banned_address_is_put_off_and_turned_away(game, who):
    with Server(game) as server, server.call() as caller:
        caller.until("name: ")
        host(game, "ban 2001:db8::7")
        network = host(game, f"ban {who}").split()[1].rstrip(",")
        assert "has banned you" in caller.rest()
        with server.call() as again:
            assert "banned your address" in again.rest()
        assert "2001:db8::/64" in host(game, "ban")
        host(game, f"unban {network}")
        with server.call() as again:
            again.log_in("C1")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ban god", "deity can't be banned"),
        ("ban 10.0.0.300", "not a country"),
        ("unban C2", "not banned"),
        ("backups often", "not a length"),
        ("backups 1d 0", "from 1 to 1000"),
        ("victory capitals later", "stop or continue"),
        ("prune soon", "not a time"),
    ],
)
def test_bad_use_is_explained(game, line, message):
    with pytest.raises(EmpireError, match=message):
        host(game, line)


def greeting_of(game, tmp_path, art):
    (tmp_path / "art.ans").write_bytes(art)
    run_command(game, ["set", "greeting", str(tmp_path / "art.ans")])
    with game.reach() as access:
        return next(part for part in access.sit(local=True).answer.output if isinstance(part, Art))


def test_art_keeps_its_colours_and_moves_and_no_other_code(game, tmp_path):
    drawn = "\x1b[2J\x1b[1;33m╔══╗\x1b[3C▓\r\n\x1b[6n\x1b[0;65p\x07\x1b[s╚══╝\x1b[u\x1b[5CHi\r\n"
    art = greeting_of(game, tmp_path, drawn.encode("cp437") + b"\x1aSAUCE00" + bytes(121))
    assert art == "+==+   #\n+==+ Hi\n"
    assert art.ansi == "\x1b[2J\x1b[1;33m╔══╗\x1b[3C▓\n\x1b[s╚══╝\x1b[u\x1b[5CHi\x1b[0m\n"


def test_art_that_leans_on_a_screen_of_80_columns_is_broken_there(game, tmp_path):
    art = greeting_of(game, tmp_path, b"\xdb" * 80 + b"\x1b[31m" + b"\xb0" * 3)
    assert (art, art.ansi) == ("#" * 80 + "\n###\n", "█" * 80 + "\x1b[31m\n░░░\x1b[0m\n")


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("ansi=yes,encoding=cp437", b"\x1b[1;33m\xc9\xcd\xcd\xcd\xbb\x1b[0m\r\n"),
        ("ansi=yes,encoding=utf-8", "\x1b[1;33m╔═══╗\x1b[0m\r\n".encode()),
        ("ansi=yes,encoding=latin-1", b"\x1b[1;33m+===+\x1b[0m\r\n"),
        ("ansi=no", b"\n+===+\r\n"),
    ],
)
def test_art_reaches_only_terminals_that_take_it(game, tmp_path, settings, expected):
    greeting_of(game, tmp_path, b"\x1b[1;33m\xc9\xcd\xcd\xcd\xbb")
    with Server(game, "--raw", f"127.0.0.2:0,{settings}") as server:
        port = int(server.await_text(r"raw 127\.0\.0\.2:(\d+)")[1])
        with Caller(port, "127.0.0.2") as caller:
            assert expected in caller.until("name: ").encode("latin-1")
