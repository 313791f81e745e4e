"""Playing by mail."""

import mailbox
import os
import shutil
import socket
import ssl
import subprocess

import pytest
from aiosmtpd.smtp import AuthResult

from empire_bridge.cli.main import main
from empire_bridge.mail.post_office import MOST_GUESSES, MOST_REFUSALS
from empire_bridge.store import LiveGame, Settings, check_journal, create_game, read_game
from empire_formats import names
from empire_formats.enums import Status
from empire_port.events import Line
from support.away import FROM_C1, GAME_ADDRESS, MOVE_ONE_ORE, Realm, journal_and_notes, letter
from support.served import EMPIRE, empire, eventually
from support.smtp import MailServer, read_maildir
from support.still_world import CREATION_PASSWORD, DEITY_PASSWORD, PASSWORD, ore_of, still_files, still_game

ANN = "ann@example.org"
SECRET = "correct horse"
JOIN = f"join New Spain\nsecret {SECRET}\ninvitation {CREATION_PASSWORD}\n"


def test_orders_are_answered_by_their_report(realm):
    (reply,) = realm.mail(letter(FROM_C1 + "Thanks\n" + MOVE_ONE_ORE, Message_ID="<a@b>"))
    assert (reply.address, reply.in_reply_to) == (ANN, "<a@b>")
    assert reply.body == realm.report()
    assert "Line 3: there is no such command" in reply.body
    assert realm.ore_moved() == 1
    assert "no order" in realm.mail(FROM_C1)[0].body


def test_joining_founds_a_country_whose_password_is_the_secret(realm):
    welcome, report = realm.mail(JOIN + MOVE_ONE_ORE)
    assert "Status of New Spain" in welcome.body
    assert "Ran 1 of 1" in report.body
    assert realm.ore_moved(4) == 1
    seat = realm.access.sit()
    seat.send(Line("New Spain"))
    assert seat.send(Line(SECRET)).prompt.at_command
    seat.close()
    realm.mail(f'country "new spain"\nsecret {SECRET}\nresign')
    assert realm.country(4).status == Status.RESIGNED
    assert check_journal(realm.path).problems == []


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (f"join Peru\nsecret {SECRET}", "invitation"),
        (JOIN.replace(CREATION_PASSWORD, "a guess"), "invitation"),
        (JOIN.replace(SECRET, "short"), "8 to 31"),
        (JOIN.replace(SECRET, "\u043c" * 10), "Latin-1"),
        (JOIN.replace("New Spain", "\u043c"), "Latin-1"),
        (JOIN.replace("New Spain", "c1"), "taken"),
        (JOIN.replace("New Spain", "System"), "Try another"),
        (JOIN.replace("New Spain", "7 Seas"), "Try another"),
        (JOIN.replace("New Spain", "N" * 32), "Try another"),
        ("country C1\n", "does not begin"),
        ("country C1\nsecret wrong\n", "wrong"),
        (f"country C9\nsecret {PASSWORD}\n", "wrong"),
        (f"country god\nsecret {DEITY_PASSWORD}\n", "wrong"),
    ],
)
def test_a_refused_message_changes_nothing_even_from_a_players_own_address(realm, body, reason):
    realm.mail(FROM_C1)
    before = realm.game.engine.files.snapshot()
    (reply,) = realm.mail(f"{body}\n{MOVE_ONE_ORE}")
    assert reason in reply.body.partition("Nothing was done")[0]
    assert realm.game.engine.files.snapshot() == before


def test_a_full_world_and_a_country_with_no_password_refuse(tmp_path):
    with Realm(still_game(tmp_path / "game.db", founded=44)) as realm:
        assert "no room" in realm.mail(JOIN)[0].body
        realm.set_country(1, password="")
        assert "wrong" in realm.mail(FROM_C1)[0].body


@pytest.mark.parametrize("clear", [False, True])
def test_no_secret_reaches_the_journal_the_log_a_report_or_a_reply(tmp_path, clear):
    create_game(tmp_path / "game.db", still_files(), Settings(clear_passwords=clear))
    with Realm(tmp_path / "game.db") as realm:
        replies = realm.mail(letter(JOIN + f"{SECRET}\nwrite C1 My secret is {SECRET}", Subject=SECRET))
        replies += realm.mail(f"country C1\nsecret {SECRET}")
        replies += realm.mail(f"country New Spain\nsecret {SECRET}\nsecret {SECRET}\nmap {SECRET}\nresign")
        assert realm.country(4).status == Status.RESIGNED
        everything = [replies, realm.said, realm.game.engine.files.snapshot(), journal_and_notes(realm.path)]
        assert "My secret is" in realm.game.read_file(names.telegrams(1)).decode("latin-1")
        assert SECRET not in repr(everything)
        assert "Ran 1 of 1" in realm.mail(FROM_C1 + "nation")[0].body


@pytest.mark.parametrize("headers", [{}, {"Message_ID": None, "Date": "Mon, 05 Jan 2026 10:00:00 +0000"}])
def test_a_message_delivered_twice_is_acted_on_and_answered_once(realm, headers):
    data = letter(FROM_C1 + MOVE_ONE_ORE, **headers)
    assert len(realm.mail(data)) == 1
    realm.reopen()
    assert realm.mail(b"Received: by another road\n" + data) == []
    assert realm.ore_moved() == 1
    realm.mail(FROM_C1 + MOVE_ONE_ORE)
    assert realm.ore_moved() == 2


def test_a_bounce_that_quotes_orders_is_neither_obeyed_nor_answered(realm):
    assert realm.mail(letter(FROM_C1 + MOVE_ONE_ORE, Return_Path="<>")) == []
    assert realm.ore_moved() == 0


def test_guesses_and_answers_to_strangers_are_limited_without_shutting_out_the_player(realm):
    realm.mail(FROM_C1)
    guesses = [letter(f"country C1\nsecret guess{n}", "eve@example.org") for n in range(MOST_GUESSES)]
    assert sum(len(realm.mail(guess)) for guess in guesses) == MOST_REFUSALS
    assert "too many" in realm.mail(letter(FROM_C1 + MOVE_ONE_ORE, "eve2@example.org"))[0].body
    realm.mail(FROM_C1 + MOVE_ONE_ORE)
    assert realm.ore_moved() == 1
    realm.wait(seconds=3600)
    realm.mail(letter(FROM_C1 + MOVE_ONE_ORE, "ann@work.example.org"))
    assert realm.ore_moved() == 2


def test_with_a_schedule_each_letter_is_acknowledged_and_reported_at_the_turn(realm):
    realm.host("schedule", "on")
    for _ in range(2):
        assert "to run at the next turn" in realm.mail(FROM_C1 + MOVE_ONE_ORE)[0].body
    realm.order(MOVE_ONE_ORE)
    assert realm.mail() == []
    realm.wait(days=1)
    assert [mail.subject for mail in realm.mail()] == ["Empire: report for year 1, quarter 2"] * 2
    assert realm.ore_moved() == 3


def test_each_telegram_is_mailed_once(realm):
    realm.mail(FROM_C1)
    for words in ("First", "Second"):
        realm.order(f"write C1 {words}", country=2)
        (mail,) = realm.mail()
        assert mail.body.startswith("From C2, ")
        assert mail.body.endswith(f":\n\n{words}\n")
        assert mail.body.count("From") == 1
    realm.order("read\n n\n n\n y\nend")
    realm.order("write C1 " + "Third " * 20, country=3)
    assert realm.mail()[0].body.count("Third") == 20
    assert realm.mail() == []


@pytest.fixture
def game(tmp_path):
    return still_game(tmp_path / "game.db")


def moved(game):
    return ore_of(read_game(game).files, 1)[1]


def test_standard_input_is_answered_into_a_maildir(game, tmp_path):
    data = letter(FROM_C1 + MOVE_ONE_ORE, Message_ID="<a@b>")
    done = empire("mail", game, "--outbox", tmp_path / "out", "--from", GAME_ADDRESS, typed=data)
    assert (done.returncode, done.stderr, moved(game)) == (0, "", 1)
    (reply,) = read_maildir(tmp_path / "out")
    assert [reply[name] for name in ("To", "In-Reply-To", "Auto-Submitted")] == [ANN, "<a@b>", "auto-replied"]
    assert "Ran 1 of 1" in reply.get_content()
    with LiveGame.open(game):
        assert empire("mail", game, "--outbox", tmp_path / "out", typed=data).returncode == 75


def test_being_killed_again_and_again_repeats_no_order_and_no_answer(game, tmp_path):
    inbox = mailbox.Maildir(tmp_path / "in")
    for _ in range(12):
        inbox.add(letter(FROM_C1 + MOVE_ONE_ORE * 2))
    words = ["mail", game, "--maildir", tmp_path / "in", "--outbox", tmp_path / "out"]
    for moment in (
        lambda: moved(game) > 2,
        lambda: moved(game) > 12,
        lambda: any(tmp_path.glob("out/new/*")),
    ):
        with subprocess.Popen([*EMPIRE, *words], stdout=subprocess.DEVNULL) as process:
            eventually(moment)
            process.kill()
    for path in (tmp_path / "in/cur").iterdir():  # as if the kill had come before they were marked
        path.rename(tmp_path / "in/new" / path.name.partition(":")[0])
    assert empire(*words).returncode == 0
    assert (moved(game), len(read_maildir(tmp_path / "out")), os.listdir(tmp_path / "in/new")) == (24, 12, [])


def test_answers_are_kept_until_the_smtp_server_takes_them(game, tmp_path):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{unheard.getsockname()[1]}"
        done = empire("mail", game, "--smtp", place, typed=letter(FROM_C1 + MOVE_ONE_ORE))
    assert (done.returncode, moved(game)) == (75, 1)
    with MailServer(tmp_path) as server:
        server.refusals = {ANN: "554 5.7.1 Relay access denied"}
        assert empire("mail", game, "--smtp", server.place, "--send-only").returncode == 2
        server.refusals = {ANN: "451 Try later", "gone@example.org": "550 5.1.1 No such user"}
        done = empire("mail", game, "--smtp", server.place, typed=letter("Hello", "gone@example.org"))
        assert "kept for next time" in done.stderr
        assert "dropped" in done.stderr
        server.refusals = {}
        empire("mail", game, "--smtp", server.place, "--send-only")
        assert (len(server.received(ANN)), server.received("gone@example.org")) == (1, [])


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
@pytest.mark.filterwarnings("ignore:Session.login_data")
def test_logging_in_to_the_smtp_server_needs_tls_with_a_trusted_certificate(game, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    making = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -addext"
    )
    command = [*making.split(), "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, key)
    logins = []

    def admit(server, session, envelope, mechanism, given):
        logins.append(tuple(given))
        return AuthResult(success=True)

    with MailServer(tmp_path, tls_context=context, authenticator=admit, auth_required=True) as server:
        words = ["mail", game, "--smtp", server.place, "--user", "host"]
        environment = os.environ | {"EMPIRE_SMTP_PASSWORD": "sesame"}
        assert "certificate" in empire(*words, typed=letter(FROM_C1), env=environment).stderr
        assert logins == []
        empire(*words, "--send-only", env=environment | {"SSL_CERT_FILE": str(certificate)})
        assert (logins, len(server.received(ANN))) == ([(b"host", b"sesame")], 1)


def test_house_rules_answer_the_system_and_date_the_reports(game, tmp_path):
    (tmp_path / "rules.lua").write_text(
        "calendar { start_year = -4000 }\n"
        'function on_message(game, country, text) return country.name .. " said " .. text end\n'
    )
    assert main(["host", str(game), "house-rules", str(tmp_path / "rules.lua")]) == 0
    with Realm(game) as realm:
        realm.wait(days=1)
        report, answer = realm.mail(FROM_C1 + "write system Hello")
        assert report.subject == "Empire: report for 3950 BC, quarter 1"
        assert realm.report(date=[-3950, 1]) == report.body
        assert answer.body.startswith("From the system, ")
        assert "C1 said Hello" in answer.body


def test_a_players_stray_join_founds_nothing_and_loses_no_order(realm):
    (reply,) = realm.mail(FROM_C1 + "Join me in the war\n" + MOVE_ONE_ORE, anyone_may_join=True)
    assert "Line 3: `join` works only" in reply.body
    assert (len(realm.game.records.countries()), realm.ore_moved()) == (4, 1)


def test_orders_that_pass_the_limit_once_they_are_scrubbed_are_refused_like_any_other(realm):
    (reply,) = realm.mail(FROM_C1 + "write C2 " + "\xbd" * 50_000)
    assert "at most 5000 lines and 128 KB" in reply.body


def test_a_piped_message_is_not_bounced_when_its_answer_cannot_be_written(game, tmp_path):
    (tmp_path / "file").touch()
    data = letter(FROM_C1 + MOVE_ONE_ORE)
    assert empire("mail", game, "--outbox", tmp_path / "file/out", typed=data).returncode == 75
    assert empire("mail", game, "--outbox", tmp_path / "out", typed=data).returncode == 0
    assert (moved(game), len(read_maildir(tmp_path / "out"))) == (1, 1)


def test_telegrams_stop_going_to_whoever_knew_the_old_password(realm):
    realm.mail(letter(FROM_C1, "eve@example.org"))
    realm.set_country(1, password=realm.game.digest(SECRET))
    realm.order("write C1 For your eyes only", country=2)
    assert realm.mail() == []
    _, telegrams = realm.mail(f"country C1\nsecret {SECRET}")
    assert (telegrams.address, "your eyes only" in telegrams.body) == (ANN, True)
