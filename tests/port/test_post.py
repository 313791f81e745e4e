import pytest

from empire_formats import names
from empire_formats.enums import NewsType, Status
from empire_formats.records import NOBODY
from empire_port.events import HostMessage
from empire_port.state import post
from empire_port.state.roster import MOST_MESSAGES
from support.table import START, Table


def mailbox(table, country):
    entries, offset = [], 0
    while entry := post.unpack_telegram(table.game, names.telegrams(country), offset):
        entries.append(entry)
        offset += 10 + entry[0].length
    return entries


def texts(table, country=2):
    return [text for _, text in mailbox(table, country)]


def test_a_telegram_is_announced_read_answered_and_deleted():
    table = Table()
    alpha, beta = table.sit(1), table.sit(2)
    alpha.type("telegram Beta god", "hello", ".", "")
    assert table.news() == [(NewsType.SENT_TELEGRAM, 1, 2)]
    assert beta.type("").startswith("You have new telegrams.\n")
    assert beta.type("read").startswith("Mon Mar 12 09:00:00 1990: telegram from Alpha:\n\nhello\n\n")
    table.wait(30)
    beta.type("y", "hi", ".", "s", "y")
    [(head, text)] = mailbox(table, 1)
    assert (head.sender, head.time, text) == (2, START, "hi\n")
    assert table.file(names.telegrams(2)) == b""
    assert beta.type("read").startswith("No telegrams")


def test_kept_telegrams_are_old_at_the_next_login():
    table = Table()
    post.send_telegram(table.game, 1, NOBODY, START, "storm\n")
    seat = table.sit()
    assert "You have new telegrams." in seat.greeting
    assert ": anonymous telegram:\n\nstorm\n\n" in seat.type("read", "n", "bye")
    assert "You have old telegrams." in table.sit().greeting


def test_a_name_typed_at_the_prompt_gets_two_copies():
    table = Table()
    table.sit().type("telegram", "Beta", "x", ".", "s")
    assert texts(table) == ["x\n", "x\n"]


def test_the_deity_writes_to_everyone_from_a_text():
    table = Table()
    table.set_country(3, status=Status.DEAD)
    table.game.files.replace(names.BULLETIN, b"one\ntwo!")
    table.sit(0).type("telegram * <EMPIRE.bulletin", "s")
    assert [texts(table, country) for country in range(4)] == [["one\ntwo\n"]] * 3 + [[]]


@pytest.mark.parametrize("name", ["empire.country", "empire.log", "telegrams.02", "../etc", "empire.temp"])
def test_only_the_hosts_texts_can_be_read_into_a_telegram(name):
    assert Table().sit().type(f"telegram 2 <{name}").startswith(f"** can't read file '{name}'\n")


def test_one_bad_name_cancels_the_telegram():
    assert Table().sit().type("telegram 2 Nobody 3").endswith("called that ***\n[96:1440] Command: ")


@pytest.mark.parametrize(
    ("edits", "said", "sent"),
    [
        (["l"], "1: one\n2: \n3: two two\n", "one\n\ntwo two\n"),
        (["r 3 ,two,2,"], "", "one\n\n2 two\n"),
        (["r1//a /"], "", "a one\n\ntwo two\n"),
        (["r2//a/"], "** '' not found", "one\n\ntwo two\n"),
        (["r 1 /one"], "replace 2 /wrong/right/", "one\n\ntwo two\n"),
        (["delete 2", "D1"], "", "two two\n"),
        (["d"], "delete 2", "one\n\ntwo two\n"),
        (["d 4"], "invalid line number", "one\n\ntwo two\n"),
        (["i 0 a", "i 4  b"], "", "a\none\n\nb\ntwo two\n"),
        (["i"], "insert 2", "one\n\ntwo two\n"),
        (["a", "more", ".", "?", " "], "4: 5: ", "one\n\ntwo two\nmore\n"),
        (["d1", "d1", "d1"], "** empty telegram - cancelled", None),
        (["C"], "** telegram cancelled", None),
    ],
)
def test_the_editor(edits, said, sent):
    table = Table()
    seat = table.sit()
    seat.type("telegram 2", "one", "", "two two", ".")
    assert said in seat.type(*edits)
    seat.hang_up()
    assert texts(table) == ([sent] if sent else [])


def test_a_full_text_takes_no_more():
    table = Table()
    said = table.sit().type("telegram 2", "a" * 498, "b" * 498, "i 1 x", "r 1 /a/aa/", "s")
    assert "that line would make it too long" in said and "that change would make it too long" in said
    assert texts(table) == ["a" * 498 + "\n" + "b" * 489 + "\n"]


def test_a_damaged_mailbox_is_logged():
    table = Table()
    table.set_country(1, telegrams_end=50)
    assert table.sit().type("read").startswith("No telegrams")
    assert b"telegram file is damaged" in table.file(names.LOG)


def test_a_message_waits_for_the_next_command_that_is_not_change():
    table = Table()
    alpha, beta = table.sit(1), table.sit(2)
    alpha.type("message Beta  good day", "message", "2", "two", "lines", ".", "s")
    assert "good day" not in beta.type("change", "", "")
    assert beta.type("zap").endswith("Alpha: good day\nAlpha:\ntwo\nlines\n[96:1440] Command: ")


def test_a_message_to_someone_away_can_become_a_telegram():
    table = Table()
    table.set_country(3, status=Status.VISITOR)
    table.sit(1).type("message 2 a", "n", "message 2 b", "y", "message 2", ".", "c")
    assert texts(table) == ["Alpha: b\n"]
    assert "no longer logged in" in table.sit(3).type("message 2 c")


def test_a_player_who_never_reads_is_not_queued_for_without_end():
    table = Table()
    alpha, _ = table.sit(1), table.sit(2)
    assert alpha.type(*["message 2 x"] * (MOST_MESSAGES + 1)).count("too many messages") == 1


def test_chat_reaches_only_those_in_it():
    table = Table()
    alpha, beta, gamma = table.sit(1), table.sit(2), table.sit(3)
    alpha.type("chat")
    assert beta.type("chat", "hello", "").endswith("Chatting: Alpha\nBeta> Beta> Beta> ")
    beta.end_of_file()
    assert alpha.type("") == "***Beta: <ENTERED>\nBeta: hello\n***Beta: <EXITED>\nAlpha> "
    assert gamma.type("") == "[96:1440] Command: "


def test_a_leftover_time_can_make_a_chat_line_look_like_the_games_own():
    table = Table()
    alpha, beta = table.sit(1), table.sit(2)
    alpha.type("chat")
    weather = table.game.read_weather()
    weather.last_update = (START | 0xFFFF) + 1 + NOBODY
    table.game.write_weather(weather)
    beta.type("", "chat")
    assert alpha.type("").startswith("******:\n***Beta: <ENTERED>")


def test_the_host_can_send_a_message():
    table = Table()
    alpha, beta = table.sit(1), table.sit(2)
    table.engine.step(0, HostMessage("closing soon", 2), table.now)
    assert "closing" not in alpha.type("")
    assert beta.type("").startswith("******:\nclosing soon\n")
