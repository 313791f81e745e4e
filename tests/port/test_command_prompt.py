import pytest

from empire_formats.enums import Status
from empire_port.editions import ruleset
from empire_port.events import LogTo
from empire_port.manual import pages
from empire_port.text import Wording
from support.table import Table

PROMPT = "[96:1440] Command: "


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("zap", "Unknown Empire command: zap"),
        ("re", "Ambiguous Empire command: re"),
        ("tre x", "Unimplemented Empire command: tre"),
        ("help ../doc/intro", 'No help for topic "../doc/intro"'),
        ("doc nothing", 'No doc for topic "nothing"'),
        ("log notes", "*** only a player at the host's own terminal can keep a log ***"),
    ],
)
def test_what_the_prompt_turns_down(line, said):
    assert Table().sit().type(line) == f"{said}\n{PROMPT}"


def test_a_command_that_is_given_up_costs_nothing():
    seat = Table().sit()
    assert seat.type("propaganda", "hello", ".", "c").endswith(PROMPT)
    assert seat.type("propaganda", "hello", ".", "s").endswith("[91:1440] Command: ")


def test_a_command_needs_its_btus_and_an_active_country():
    table = Table()
    table.set_country(1, btus=4)
    table.set_country(2, status=Status.VISITOR)
    assert table.sit(1).type("propaganda").startswith("That takes more BTUs")
    visitor = table.sit(2)
    assert visitor.type("propaganda").startswith("Only an active country")
    assert visitor.type("headlines").endswith(f"Relative calm prevails.\n{PROMPT}")


def test_the_list_has_three_columns():
    lines = Table().sit().type("?").splitlines()
    assert lines[2] == "accept - 2 BTU's         assault - 2 BTU's        attack - 2 BTU's"
    assert not any("edit" in line or "vote" in line for line in lines)


def test_a_long_line_arrives_as_several():
    assert Table().sit().type("x" * 499 + "zap").count("Unknown Empire command") == 2
    assert Table().sit().type(" " * 499) == PROMPT * 2


def test_an_interrupt_stops_a_page_after_one_line():
    seat = Table().sit()
    seat.interrupt()
    assert seat.type("help map") == f"map - 1 BTU: Draw what you know of the world.\nInterrupt!!!\n{PROMPT}"


def test_the_local_player_can_keep_a_log():
    seat = Table().sit(local=True)
    seat.type("log my notes")
    assert seat.reply.output[0] == LogTo("my notes")
    assert seat.type("log").startswith("*** logging turned off")
    assert Table().sit().type("log") == PROMPT


@pytest.mark.parametrize("word", ruleset().commands)
def test_every_command_has_help_and_a_handler(word):
    command = ruleset().commands[word]
    assert command.summary in Table().sit().type(f"help {word.upper()}")
    assert command.handler is None or callable(command.function())


def test_the_manual_lists_its_chapters_and_fits_a_terminal():
    listed = {line.split()[0] for line in pages("doc")["files"].splitlines() if line.startswith("  ")}
    assert listed == pages("doc").keys() - {"files"}
    for shelf in ("help", "doc"):
        for topic, page in pages(shelf).items():
            assert page.isascii() and page.endswith("\n"), topic
            assert max(map(len, page.splitlines())) <= 79, topic


def test_the_users_copy_of_the_manual_comes_first():
    seat = Table(wording=Wording(pages={"help": {"map": "theirs\n"}})).sit()
    assert seat.type("help map") == f"theirs\n{PROMPT}"
