"""What a file of orders is read as."""

import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from empire_bridge.orders.order_file import MOST_ORDERS, read_orders
from empire_bridge.orders.scrubbing import LARGEST_FILE, decode_orders
from empire_bridge.store.plain_text import LONGEST_LINE, plain_line
from empire_formats.errors import EmpireError
from empire_port.editions import ruleset

COUNTRIES = ["god", "Alpha", "Bob's Dragon", "Slash //", "War", "C\xf4te"]


def read(text):
    return read_orders(text, ruleset(), COUNTRIES)


def typed(text):
    orders, problems = read(text)
    assert problems == []
    return [[order.command, *order.answers, *order.text] for order in orders]


@pytest.mark.parametrize(
    ("written", "command"),
    [
        ("  CENSUS \t  #   // all of it", "census #"),
        ("census #//tight", "census #"),
        ("census #?civ>50&mil<9&des#m", "census #?civ>50&mil<9&des#m"),
        (r"move C 0,0 5 \L\r/l/Re", r"move c 0,0 5 \l\r/l/re"),
        (r"census\ #", "census #"),
        ("census `$(#|;", "census #"),
        ("census\x00\x1b #", "census #"),
        ("\x1b[32mcensus #\x1b[0m \u2705", "census #"),
        ("designate 0,1 )", "designate 0,1 )"),
        ("DESIGNATE 0,1 M", "designate 0,1 m"),
        ("Navigate A RRE", "navigate A rre"),
        ("navigate a rre", "navigate a rre"),
        ("FLEET B A?EFF>50", "fleet B A?eff>50"),
        ("LOAD A C 5", "load A c 5"),
        ("fleet a \xbd", "fleet a 1/2"),
        ("map \u20133:3,\u22122:2", "map -3:3,-2:2"),
        ("cen\xadsus\u200b\u2003\uff03", "census #"),
        ("Declare War Alpha", "declare war Alpha"),
        ("DECLARE WAR ALPHA", "declare war Alpha"),
        ('declare war "War"', "declare war War"),
        ("declare war \u201cBob\u2019s   Dragon\u201d", "declare war 2"),
        ('grant 0,1 "Slash //" // a gift', "grant 0,1 3"),
        ("grant 0,1 Co\u0302te", "grant 0,1 C\xf4te"),
        ("change NOTIFY both", "change notify both"),
    ],
)
def test_scrubbing(written, command):
    assert typed(written) == [[command]]


@pytest.mark.parametrize(
    "written",
    [
        "census #\nmove c 0,0 5\n  du\n  e\nend\nmap #",
        "census #\nmove c 0,0 5\ndu\ne\nend\nmap #",
        "  census #\n  move c 0,0 5\n    du\n    e\n  end\n  map #",
        "Census #\n\nMove c 0,0 5 // go\n\nDu\n// and stop\nE\n\nEnd // of the move\nMap #\n",
    ],
)
def test_a_block_holds_answers_whether_or_not_it_is_indented(written):
    assert typed(written) == [["census #"], ["move c 0,0 5", "du", "e"], ["map #"]]


def test_answers_keep_names_fleets_and_quoted_case_and_may_be_empty():
    assert typed('navigate\n A\n "RR"\n ""\nend\ngrant 0,1\n Bob\'s Dragon\nend') == [
        ["navigate", "A", "RR", ""],
        ["grant 0,1", "Bob's Dragon"],
    ]


def test_an_indented_block_of_a_misspelt_command_goes_to_no_other():
    orders, problems = read("move c 0,0 5\nmvoe c 0,0 5\n  r\n  e\nend")
    assert [(order.command, order.answers) for order in orders] == [("move c 0,0 5", [])]
    assert problems == ["Line 2: there is no such command (`move`, perhaps?), so it is left out."]


def test_other_rules_have_other_commands():
    first = read_orders("Message Hello, Host\nFleetadd A 1", ruleset("amiga-1.0"), COUNTRIES)
    assert [order.command for order in first.orders] == ["message Hello, Host", "fleetadd A 1"]
    langston = read_orders("Ship A\nCreate ~ B\nSet C 9\ndump #", ruleset("langston"), COUNTRIES)
    assert [order.command for order in langston.orders] == ["ship A", "create ~ B", "set C 9"]


def test_a_message_to_the_host_holds_no_orders():
    written = "message\nHello.\nmap is wrong\nend\nnation"
    orders, problems = read_orders(written, ruleset("amiga-1.0"), COUNTRIES)
    assert ([order.command for order in orders], problems) == (["message Hello. map is wrong", "nation"], [])


def test_a_telegram_keeps_its_words():
    written = 'tel alpha\n\nAttack 3,4;  it\u2019s $5 <b> // bluff\n\nhttp://example.org "a // b"\nend'
    assert typed(written) == [["tel Alpha", "Attack 3,4; it's $5 <b>", "", 'http://example.org "a // b"']]


@pytest.mark.parametrize(
    ("written", "order"),
    [
        ("write Alpha Hello There", ["1", "Hello There"]),
        ('write "Bob\'s Dragon"\nOne\nTwo\nend', ["2", "One", "Two"]),
        ("write * One\n  Two\nend", ["*", "One", "Two"]),
        ("Write System Hi", ["system", "Hi"]),
        ('write "" Hi', ["system", "Hi"]),
        ("write Alpha: Hello", ["1", "Hello"]),
        ("write System,\nHello\nend", ["system", "Hello"]),
        ("message alpha Are You There?", ["message 1", "Are You There?"]),
    ],
)
def test_write(written, order):
    assert typed(written) == [order]


@pytest.mark.parametrize(
    ("written", "problem"),
    [
        ("xyzzy", "no such command"),
        ("de 0,0", "could be declare or defend or deliver or designate"),
        ('census "#', "quotation mark is not closed"),
        ("write Nobody hi", "country that does not exist"),
        ("telegram Nobody\nhi\nend", "country that does not exist"),
        ("telegram\nhi\nend", "to whom"),
        ("telegram 1\n\nend", "no text"),
        ("telegram 1\n" + "word " * 90 + "\n" + "word " * 90 + "\n" + "word " * 90 + "\nend", "text is over"),
        ("census " + "#" * LONGEST_LINE, "more than 498"),
        ("write * " + "word " * 900, "over 80 lines or 4000"),
        ("move c 0,0 1\n" + " r\n" * 501 + "end", "500 answers"),
        ("resign now", "stand alone"),
        ("join Gamma", "mail"),
        ("dissolve", "password"),
        ("change country Alpha", "password"),
        ("change", "password"),
    ],
)
def test_a_mistake_is_named_by_line_and_the_rest_is_kept(written, problem):
    orders, problems = read(f"nation\n{written}\nmap #")
    assert [order.command for order in orders] == ["nation", "map #"]
    assert len(problems) == 1
    assert problems[0].startswith("Line 2: ")
    assert problem in problems[0]


def test_a_telegram_with_no_end_does_not_send_the_orders_below_it_or_obey_its_words():
    orders, problems = read("nation\ntelegram Alpha\nattack 1,1\ncensus #")
    assert [order.command for order in orders] == ["nation"]
    assert "Line 2: its text has no `end`" in problems[0]


def test_lesser_mistakes_leave_nothing_out():
    orders, problems = read("end\nmap 0, 0 // \u043c\u0438\u0440\nwrite 1 \u043c\u0438\u0440!")
    assert [(order.command, order.text) for order in orders] == [("map 0, 0", []), ("1", ["???!"])]
    assert "Line 3: the game has only Western letters" in problems[2]
    assert "closes nothing" in problems[0]
    assert "Line 2: a sector or box looks wrong" in problems[1]


@pytest.mark.parametrize(
    "written",
    [
        "change password\n  hunter2\n  hunter2\nend",
        "change password\nhunter2\nhunter2",
        "Password: hunter2",
        "secrte hunter2",
        "dissolve\nhunter2\ny\nend",
    ],
)
def test_a_password_is_neither_kept_nor_quoted(written):
    assert "hunter" not in repr(read(written))


def test_limits():
    orders, problems = read("nation\n" * (MOST_ORDERS + 1))
    assert len(orders) == MOST_ORDERS
    assert problems[0].startswith(f"Line {MOST_ORDERS + 1}: ")
    assert len(read("xyzzy\n" * 4000).problems) == 51
    with pytest.raises(EmpireError, match="5000 lines"):
        read("\n" * 5001)
    with pytest.raises(EmpireError, match="128 KB"):
        decode_orders(b" " * (LARGEST_FILE + 1))


@pytest.mark.parametrize("start", [b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf1"])
def test_a_word_document_is_refused_with_advice(start):
    with pytest.raises(EmpireError, match="Save it as plain text"):
        decode_orders(start + b"census #")


@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8])
def test_a_bad_byte_in_utf_8_becomes_a_space_and_spoils_nothing_else(mark):
    data = mark + b"census\xff#\n" + "write C\xf4te \u201chi\u201d".encode()
    assert typed(decode_orders(data)) == [["census #"], ["5", '"hi"']]


_PIECES = [
    *'"/\\ \n\n\n\t\r\x00*,',
    "//",
    "end",
    "move",
    "tel",
    "write",
    "navigate",
    "Alpha",
    "A",
    "1",
    "\u201c",
    "\xb2",
    "\u043c",
]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(_PIECES), max_size=30).map("".join) | st.binary())
def test_whatever_is_sent_only_plain_lines_come_out(sent):
    orders, _ = read(sent if isinstance(sent, str) else decode_orders(b" " + sent))
    for order in orders:
        assert order.command
        assert all(plain_line(line) == line for line in (order.command, *order.answers, *order.text))


@pytest.mark.parametrize(
    ("written", "order"),
    [
        ("write bob's dragon: Hello", ["2", "Hello"]),
        (
            "write Bob's Dragon\nI shall not\ndeclare war Alpha\nend",
            ["2", "I shall not", "declare war Alpha"],
        ),
        ("telegram Bob's Dragon\nHello\nend", ["telegram 2", "Hello"]),
        ("declare war Bob's Dragon // at last", ["declare war 2"]),
        ("write War Bob's Dragon is weak", ["4", "Bob's Dragon is weak"]),
    ],
)
def test_a_name_of_several_words_needs_no_quotes(written, order):
    assert typed(written) == [order]


def test_a_longer_name_cannot_catch_the_letters_of_a_shorter_one():
    (order,), _ = read_orders("write Alpha the coast is clear", ruleset(), [*COUNTRIES, "Alpha the"])
    assert (order.command, order.text) == ("1", ["the coast is clear"])


def test_text_on_the_line_of_a_telegram_is_named_as_the_mistake():
    orders, (problem,) = read("telegram Alpha Hello\nthere\nend")
    assert (orders, "`write` takes text there" in problem) == ([], True)


@pytest.mark.parametrize(
    "rest",
    [
        "  No designs on your coast.\nenlist 0,1 30\nmove m 0,1 30\n  d\n  e\nend",
        "No designs on your coast.\nmove military 0,1 30\nd\ne\nend",
        "No designs on your coast.\n\nattack 0,3 // at last\n25\nEnd",
        "No designs on your coast.\ntelegram Bob's Dragon\nAlpha suspects nothing.\nend",
        "No designs on your coast.\ncensus #\npropaganda\nAll is well.\nend",
    ],
)
@pytest.mark.parametrize("opening", ["telegram Alpha", "write Alpha"])
def test_a_later_blocks_end_does_not_close_a_telegram(opening, rest):
    orders, [problem] = read(f"nation\n{opening}\n{rest}\nmap")
    assert [order.command for order in orders] == ["nation", "map"]
    assert problem.startswith("Line 2: its text has no `end` before the order on line")


@pytest.mark.parametrize(
    "text",
    [
        "  Dear Alpha,\nattack is not my plan\nmove your ships from 3,4 by Friday\nBob",
        "Attack 3,4 at dawn.\nBob",
        "Write soon\nBob",
        "Take this order for a model:\n  move c 0,0 5\n  r\n  e",
        "My plan is to\nattack 3,4",
    ],
)
def test_prose_that_begins_with_a_commands_word_still_goes(text):
    assert typed(f"telegram Alpha\n{text}\nend") == [["telegram Alpha", *map(str.strip, text.split("\n"))]]


@pytest.mark.parametrize("pasted", ["Line 1> read\nFrom Alpha:\nresign", "|: Advice:\nresign\n|:|"])
def test_a_pasted_report_gives_no_orders(pasted):
    orders, problems = read(f"nation\n{pasted}")
    assert [order.command for order in orders] == ["nation"]
    assert problems == ["Line 2: a mail or report from the game begins here, and is left out."]
