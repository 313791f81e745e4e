import pytest

from empire_formats.enums import NewsType
from empire_port.rules.press import STORIES
from empire_port.text import catalogue
from support.table import Table

MESSAGES = catalogue.messages_on("news")


def report(table, what, actor, victim, times=1):
    table.game.now = table.now
    for _ in range(times):
        table.game.report(what, actor, victim)


@pytest.mark.parametrize(
    ("past", "recent", "name"),
    [
        (-5, -20, "carnage"),
        (-30, -11, "more_aggression"),
        (-30, -10, "peace_talks"),
        (9, -13, "reversal"),
        (8, -21, "havoc"),
        (8, -20, "violence"),
        (0, -12, "breakdown"),
        (11, -1, "betrayal"),
        (10, -1, "rift"),
        (-1, 11, "new_era"),
        (-1, 10, "makes_friends"),
        (-20, 6, "hatchet"),
        (-17, 5, "tensions_ease"),
        (-16, 0, "forgotten"),
        (0, 10, "good_deeds"),
        (21, 0, "honeymoon"),
        (20, 0, "cooled"),
    ],
)
def test_each_headline_has_its_case(past, recent, name):
    table = Table()
    for goodwill, etus_later in ((past, 49), (recent, 0)):
        report(table, NewsType.SENT_TELEGRAM if goodwill > 0 else NewsType.SPY_SHOT, 1, 2, abs(goodwill))
        table.wait(etus=etus_later)
    expected = MESSAGES[f"news.{name}"]["ours"].replace("$", "Alpha", 1).replace("$", "Beta")
    assert f"\n{expected}\n" in table.sit().type("headlines 2")


def test_a_contrary_answer_gets_a_second_headline():
    table = Table()
    report(table, NewsType.WON_SECTOR, 1, 2, times=7)
    report(table, NewsType.DECLARED_ALLIANCE, 2, 1, times=3)
    assert (
        "Alpha wreaks havoc on Beta!\n        Although\nFavours from Beta draw Alpha closer\n\n["
        in table.sit().type("headlines")
    )


def test_every_kind_of_story_is_on_its_page():
    table = Table()
    for what in NewsType:
        report(table, what, 1, 2)
    pages = table.sit().type("newspaper").split("=== page")
    for what, story in STORIES.items():
        assert f": Alpha {MESSAGES[story.message]['ours'].format(victim='Beta')}\n" in pages[story.page], what


def test_like_stories_are_counted_and_four_days_lose_the_last():
    table = Table()
    report(table, NewsType.DESTROYED, 2, 2, times=2)
    report(table, NewsType.DESTROYED, 0, 2)
    seat = table.sit()
    assert "Beta DESTROYED itself!!! 2 times\n" in seat.type("newspaper 4")
    assert "has been DESTROYED" not in seat.reply.text
    assert "god has been DESTROYED!!!\n" in seat.type("newspaper 5")
    seat.interrupt()
    assert seat.type("newspaper").endswith("2 times\nInterrupt!!!\n\n[96:1440] Command: ")


def test_propaganda_stays_with_its_day():
    table = Table()
    seat = table.sit()
    seat.type("propaganda", "We are peaceful.", ".", "s")
    table.wait(etus=48)
    assert "peaceful" not in seat.type("newspaper")
    assert "Alpha at Mon Mar 12 09:00:00 1990:\nWe are peaceful.\n\n" in seat.type("newspaper 2")


@pytest.mark.parametrize("line", ["headlines 0", "newspaper x"])
def test_the_days_must_be_counted(line):
    assert "*** invalid day count ***" in Table().sit().type(line)
