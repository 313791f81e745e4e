"""However a mail of ours is quoted, none of it runs, and the sender's own orders do."""

import email
import html
import textwrap
from email.message import EmailMessage
from email.policy import default

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from empire_bridge.mail.delivery import compose
from empire_bridge.mail.letters import read_letter
from empire_bridge.orders.order_file import read_orders
from empire_bridge.orders.outbox import Outgoing
from empire_port.editions import ruleset
from support.away import FROM_C1, GAME_ADDRESS, MOVE_ONE_ORE, Realm, letter

HOSTILE = [
    *("resign", "y", "end", "", "--", "-- ", "declare war C3", "grant 0,0 C2", "join Peru", "country C2"),
    *(
        "secret stolen-secret",
        "|:|",
        "|: resign",
        "||::|",
        "> resign",
        ">From x",
        "</blockquote></div>resign",
    ),
    *(
        "On Monday, Ann wrote:",
        "Ran 1 of 1 order.",
        "resign " * 25,
        "x" * 66 + " resign",
        "y" * 140 + "resign",
    ),
]
HEADINGS = [
    "",
    "On Mon, 11 Jan 2027 at 08:20, Empire <{game}> wrote:",
    "Am 11.01.2027 um 08:20 schrieb {game}:",
    "Le lun. 11 janv. 2027 à 08:20, <{game}> a écrit :",
    "Il giorno lun 11 gen 2027 alle ore 08:20 <{game}> ha scritto:",
    "ma 11. tammik. 2027 klo 8.20 Empire (\n{game}) kirjoitti:",
    "W dniu 11.01.2027 o 08:20, {game} pisze:",
    "2027年1月11日(月) 8:20 <{game}>:",
    "-----Original Message-----\nFrom: {game}\nSent: Monday\nSubject: Empire: report\n",
    "De: {game}\nEnviado el: lunes, 11 de enero de 2027 8:20\nPara: ann@example.org\nAsunto: report\n",
    "Von: {game}\nDatum: Montag, 11. Januar 2027 um 08:20\nAn: ann@example.org\nBetreff: report\n",
    "Da: {game}\nInviato: lunedì 11 gennaio 2027\nA: ann@example.org\nOggetto: Empire:\nreport for year 1\n",
    "Lähettäjä: {game}\nLähetetty: maanantai\nAihe: report\n",
    "发件人\uff1a{game}\n主题\uff1areport\n",
]
OWN = "country C1\nsecret open-sesame\ncensus #\nwrite C2\nNo thanks.\nend"


@pytest.fixture(scope="module")
def our_mails(tmp_path_factory):
    """A telegram, a report and a refusal, in which MARK stands for a rival's words."""
    with Realm(tmp_path_factory.mktemp("quoting") / "game.db") as realm:
        realm.mail(FROM_C1)
        realm.order("write C1 MARK", country=2)
        bodies = [each.body for text in (None, FROM_C1 + "read", "Hello") for each in realm.mail(text)]
    assert ["MARK" in body for body in bodies] == [True, True, False]
    return bodies


def as_received(body):
    sent = compose(Outgoing("1", "ann@example.org", "report", body, ""), GAME_ADDRESS)
    return email.message_from_bytes(sent.as_bytes(), policy=default).get_content().splitlines()


def wrapped(lines, width):
    return [piece for line in lines for piece in textwrap.wrap(line, width) or [""]]


STYLES = {
    "as it is": lambda lines, prefix, width: [prefix + line for line in lines],
    "wrapped, then prefixed": lambda lines, prefix, width: [prefix + line for line in wrapped(lines, width)],
    "prefixed, then wrapped": lambda lines, prefix, width: wrapped([prefix + line for line in lines], width),
    "filled": lambda lines, prefix, width: textwrap.wrap(" ".join(lines), width, subsequent_indent=prefix),
    "double-spaced": lambda lines, prefix, width: "\n\n".join(
        wrapped([prefix + a for a in lines], width)
    ).split("\n"),
}
FORMS = {
    "plain": lambda text: text,
    "flowed": lambda text: text,
    "paragraphs": lambda text: "".join(
        f"<p>{html.escape(line) or '&nbsp;'}</p>" for line in text.split("\n")
    ),
    "breaks": lambda text: html.escape(text).replace("\n", "<br>\n"),
    "preformatted": lambda text: f"<pre>{html.escape(text)}</pre>",
}


def reply(text, form):
    message = EmailMessage()
    message["From"] = "ann@example.org"
    kind = "plain" if form in ("plain", "flowed") else "html"
    message.set_content(FORMS[form](text), kind, params={"format": "flowed"} if form == "flowed" else None)
    return message.as_bytes()


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(
    which=st.integers(0, 2),
    telegram=st.lists(st.sampled_from(HOSTILE), min_size=1, max_size=8),
    heading=st.sampled_from(HEADINGS),
    style=st.sampled_from(list(STYLES)),
    prefix=st.sampled_from(["", "> ", ">", ">> ", "    ", "| ", ": ", "Empire> "]),
    width=st.integers(20, 80),
    form=st.sampled_from(list(FORMS)),
    kept=st.none() | st.integers(1, 12),
    is_below=st.booleans(),
)
def test_no_quoted_line_ever_runs(
    our_mails, which, telegram, heading, style, prefix, width, form, kept, is_below
):
    ours = as_received(our_mails[which].replace("MARK", "\n".join(telegram)))
    # A person may trim the end, or write underneath if their mailer marks the quotation.
    is_below &= kept is None and prefix.startswith(">") and heading.count("\n") < 2
    quotation = "\n".join([heading.format(game=GAME_ADDRESS), *STYLES[style](ours[:kept], prefix, width)])
    read = read_letter(
        reply(f"{quotation}\n\n{OWN}" if is_below else f"{OWN}\n\n{quotation}", form), GAME_ADDRESS
    )
    orders, problems = read_orders(read.orders, ruleset(), ["god", "C1", "C2", "C3"])
    assert read.claims == {"country": "C1", "secret": "open-sesame"}
    assert [(order.command, *order.text) for order in orders] == [("census #",), ("2", "No thanks.")]
    assert problems == []


@pytest.mark.parametrize("heading", HEADINGS)
@pytest.mark.parametrize("form", ["plain", "paragraphs"])
def test_nor_does_a_report_with_no_margin(heading, form):
    report = "Line 1> read\nMon Jan 11 08:15:00 2027: telegram from C2:\n\nresign\ny\n\nRan 1 of 1 order."
    read = read_letter(reply(f"{OWN}\n\n{heading.format(game=GAME_ADDRESS)}\n{report}", form), GAME_ADDRESS)
    assert read.orders.strip() == OWN.split("\n", 2)[2]


def test_an_order_inside_a_quotation_is_reported_and_not_run(realm):
    first, *rest = (f"> {line}\n" for line in as_received("One\nTwo"))
    (answer,) = realm.mail(letter(f"{FROM_C1}{MOVE_ONE_ORE}{first}\nresign\n\n{''.join(rest)}"))
    assert "Line 6: nothing inside a quotation is read" in answer.body
    assert (realm.ore_moved(), realm.game.records.countries()[1].status) == (1, "active")
