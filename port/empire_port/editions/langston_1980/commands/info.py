"""`info` and `version`."""

from functools import cache
from pkgutil import get_data

from empire_port.editions.langston_1980.state.player import Representative
from empire_port.editions.langston_1980.state.site import FOLDER, LONGEST_FILE_NAME
from empire_port.editions.langston_1980.state.typed import NOTHING, put_text

_LAST_CHANGED = 329_900_000  # June 1980
_UNLISTED = (
    "",
    "INFO.MAC",
    "MAN.CCL",
    "MANFP.NR",
)  # the folder itself, and the files that typeset his manual
_COLUMNS = 4


@cache
def pages() -> dict[str, str]:
    """Ours, on the same topics as his."""
    text = (get_data(__package__, "info.txt") or b"").decode()
    return {topic: page for topic, _, page in (each.partition("\n") for each in text.split("== ")[1:])}


async def info(player: Representative) -> None:
    typed = player.words[1]
    if typed is NOTHING:
        _list_topics(player)
        return
    put_text(player.overlay.scratch, f"{FOLDER}/INFO/{typed}\0")
    topic = typed[:LONGEST_FILE_NAME]
    if topic not in pages() and topic not in _UNLISTED:
        raise player.refuse(player.text("info.no_topic", topic=typed))
    player.say("info.heading", topic=typed, date=player.date(_LAST_CHANGED))
    if player.site.shows_pages:
        his = player.wording.original_pages.get("help", {})
        player.teletype.write_uncopied(his.get(topic) or pages().get(topic, ""))


def _list_topics(player: Representative) -> None:
    player.say("info.topics")
    topics = sorted(pages())
    height = -(-len(topics) // _COLUMNS)
    for row in range(height):
        line = "".join(f"{topic:16}" for topic in topics[row::height])
        player.write((line.rstrip() if len(topics[row::height]) == _COLUMNS else line) + "\n")


async def version(player: Representative) -> None:
    player.say("info.version")
