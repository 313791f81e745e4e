"""Mail as real mailers write it."""

import base64
import email

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from empire_bridge.mail.delivery import compose
from empire_bridge.mail.letters import NotALetter, read_letter
from empire_bridge.mail.parsing import LARGEST_MESSAGE, MOST_MESSAGE_LINES, MOST_PARTS
from empire_bridge.orders.outbox import Outgoing
from support.away import GAME_ADDRESS, letter

PLAIN = "country C\xf4te\nsecret open-sesame\ncensus #?civ<50&mil>2\nwrite C2 Hello to you\n"
CLAIMS = {"country": "C\xf4te", "secret": "open-sesame"}
ORDERS = ["census #?civ<50&mil>2", "write C2 Hello to you"]
HTML = (
    "<div>country C&ocirc;te</div><div>secret&nbsp;<b>open-sesame</b><br>"
    "census #?civ&lt;50&amp;mil&gt;2</div>"
    "<p>write C2 Hello\n to you</p>"
)


def message(body, content_type="text/plain; charset=utf-8", encoding="8bit"):
    head = f"From: ann@example.org\nContent-Type: {content_type}\nContent-Transfer-Encoding: {encoding}\n\n"
    return head.encode() + (body if isinstance(body, bytes) else body.encode())


def multipart(kind, *parts):
    body = b"".join(f"--{kind}\n".encode() + part + b"\n" for part in parts) + f"--{kind}--\n".encode()
    return message(body, f"multipart/{kind}; boundary={kind}")


def html(body):
    return message(body, "text/html; charset=utf-8")


WAYS = {
    "plain": message(PLAIN),
    "CR LF, with an envelope line": (b"From ann@example.org Fri Jan 5\n" + message(PLAIN)).replace(
        b"\n", b"\r\n"
    ),
    "saved by Notepad": message(PLAIN).decode().encode("utf-16"),
    "Latin-1 said to be ASCII": message(PLAIN.encode("latin-1"), "text/plain; charset=us-ascii"),
    "an unknown charset": message(PLAIN, "text/plain; charset=x-unheard-of"),
    "Mac Roman": message(PLAIN.encode("mac-roman"), "text/plain; charset=macintosh"),
    "base64": message(base64.encodebytes(PLAIN.encode()), encoding="base64"),
    "quoted-printable": message(
        PLAIN.replace("\xf4", "=C3=B4").replace("sesame", "ses=\name"), encoding="quoted-printable"
    ),
    "flowed": message(PLAIN.replace("Hello to", "Hello \nto") + "-- \nresign", "text/plain; format=flowed"),
    "flowed, DelSp": message(
        PLAIN.replace("Hello", "Hel \nlo") + "> quoted \n> resign", 'text/plain; Format="Flowed"; DelSp=yes'
    ),
    "colons, capitals and quotes": message(
        PLAIN.replace("country C\xf4te", "Country: \u201cC\xf4te\u201d").replace("secret", "Password =")
    ),
    "HTML only": html(f"<html><head><style>p {{}}</style></head><body>{HTML}</body></html>"),
    "HTML, preformatted": html(f"<pre>{PLAIN.replace('&', '&amp;').replace('<', '&lt;')}</pre>"),
    "Gmail's HTML": html(
        f'{HTML}<div class="gmail_signature"><div>resign</div>resign</div>'
        '<div class="gmail_quote"><div>On Monday:</div><blockquote>resign</blockquote></div>'
    ),
    "HTML under a quotation": html(f"<blockquote><blockquote>a</blockquote>resign</blockquote>{HTML}"),
    "Outlook's HTML": html(f'{HTML}<hr><div id="divRplyFwdMsg">From: x</div><div>resign</div>'),
    "both kinds": multipart("alternative", message(PLAIN), html(HTML)),
    "both kinds, the plain one empty": multipart("alternative", message(" "), html(HTML)),
    "with a picture and a forwarded message": multipart(
        "mixed",
        multipart("alternative", message(PLAIN), multipart("related", html(HTML), message("x", "image/png"))),
        message(message("resign"), "message/rfc822"),
    ),
    "attached by Notepad": multipart(
        "mixed",
        message("\n-- \nAnn"),
        message(
            base64.encodebytes(PLAIN.encode("utf-16")), 'application/octet-stream; name="o.TXT"', "base64"
        ),
    ),
    "over a quotation": message(PLAIN + "\nOn Mon, 5 Jan, Empire <\nempire@example.org> wrote:\n\n> resign"),
    "under a quotation": message(
        "On Monday, Empire wrote:\n> country C2\n> secret other\n>> resign\n\n" + PLAIN
    ),
    "Outlook's reply": message(PLAIN + "\nFrom: Empire\nSent: Monday\n\nresign"),
    "an older Outlook's": message(PLAIN + "-----Original Message-----\nresign"),
    "a signature": message(PLAIN + "-- \nAnn\nresign"),
    "a telephone's": message(PLAIN + "\nSent from my iPhone"),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_same_orders_are_found(way):
    read = read_letter(WAYS[way], GAME_ADDRESS)
    assert read.claims == CLAIMS
    assert [line for line in read.orders.split("\n") if line] == ORDERS


def test_a_telegrams_words_claim_nothing_and_never_carry_the_secret():
    text = "write C2\nJoin me\nSecret plans\nOPEN-SESAME\nend"
    read = read_letter(letter(f"country C1\nsecret open-sesame\n{text}"), GAME_ADDRESS)
    assert read.claims == {"country": "C1", "secret": "open-sesame"}
    assert read.orders.strip() == text.replace("OPEN-SESAME", "********")


@pytest.mark.parametrize(
    "data",
    [
        letter(PLAIN, Return_Path="<>"),
        letter(PLAIN, Auto_Submitted="auto-replied; owner-email=x"),
        letter(PLAIN, Precedence="Bulk"),
        letter(PLAIN, X_Autoreply="yes"),
        letter(PLAIN, List_Id="<players.example.org>"),
        letter(PLAIN, Subject="Automatic reply: Empire"),
        letter(PLAIN, "MAILER-DAEMON@example.org"),
        letter(PLAIN, "no-reply@example.org"),
        letter(PLAIN, GAME_ADDRESS.upper()),
        b"From MAILER-DAEMON Fri Jan 5\n" + letter(PLAIN),
        multipart("report", message(PLAIN)),
        b"From: not an address\n\n" + PLAIN.encode(),
        b"From: =?utf-8?q?a=0ABcc:_b?=\n\n" + PLAIN.encode(),
        bytes(range(256)),
    ],
    ids=lambda _: "",
)
def test_machines_and_mail_with_no_sender_are_never_answered(data):
    with pytest.raises(NotALetter):
        read_letter(data, GAME_ADDRESS)


def test_a_person_may_say_so_and_may_name_another_address():
    read = read_letter(letter(PLAIN, Auto_Submitted="no", Reply_To="Ann <home@example.org>"), GAME_ADDRESS)
    assert read.address == "home@example.org"


def test_limits():
    assert "4 MB" in read_letter(message("x" * LARGEST_MESSAGE), GAME_ADDRESS).trouble
    assert "128 KB" in read_letter(message("x" * 200_000), GAME_ADDRESS).trouble
    nested = b"".join(b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n" % (n, n) for n in range(1500))
    with pytest.raises(NotALetter, match="malformed"):
        read_letter(b"From: ann@example.org\n" + nested, GAME_ADDRESS)


def test_many_parts_or_lines_are_refused():
    assert read_letter(multipart("mixed", *[b"\nmap"] * MOST_PARTS), GAME_ADDRESS).orders.count("map") == 100
    assert "at most 100 parts" in read_letter(multipart("mixed", *[b"\nx"] * 4000), GAME_ADDRESS).trouble
    for data in (message("\r" * (MOST_MESSAGE_LINES + 1)), html("<br>" * (MOST_MESSAGE_LINES + 1))):
        assert "at most 200,000 lines" in read_letter(data, GAME_ADDRESS).trouble


@pytest.mark.parametrize(
    "data",
    [
        message(PLAIN + "> an old line of an old report\n" * 6000),
        message("> an old line of an old report\n" * 6000 + PLAIN),
        message(PLAIN + "\nFrom: Empire\nSent: Monday\n\n" + "an old line of an old report\n" * 6000),
        html(f"{HTML}<blockquote>{'<p>an old line of an old report</p>' * 20_000}</blockquote>"),
    ],
    ids=range(4),
)
def test_a_long_quotation_does_not_count(data):
    read = read_letter(data, GAME_ADDRESS)
    assert (read.claims, read.orders.split("\n")[-2:]) == (CLAIMS, ORDERS)


@pytest.mark.parametrize("envelope", ["From {0}", "From {0}>From {0}", ">From {0}"])
def test_a_mailboxs_escapes_are_undone(envelope):
    body = "write C2\nI agree.\n>From Monday on, that is.\nend\n\n>From C2, Monday:\n>resign"
    first = envelope.format("ann@example.org Mon Jan 11 18:30:00 2027\n")
    read = read_letter(first.encode() + message(body), GAME_ADDRESS)
    assert read.orders == "write C2\nI agree.\nFrom Monday on, that is.\nend"


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(list(WAYS.values())), st.integers(0, 400), st.integers(0, 5), st.binary(max_size=6))
def test_damaged_mail_is_read_or_ignored_and_can_always_be_answered(data, place, cut, noise):
    try:
        read = read_letter(data[:place] + noise + data[place + cut :], GAME_ADDRESS)
    except NotALetter:
        return
    reply = compose(Outgoing("1", read.address, "x", read.orders, read.message_id), GAME_ADDRESS)
    assert email.message_from_bytes(reply.as_bytes())["To"] == read.address


def headers_of_answer(message_id):
    found = read_letter(f"Message-ID: {message_id}\n".encode() + message(PLAIN), GAME_ADDRESS)
    answer = compose(Outgoing("1", found.address, "Empire", "Hello", found.message_id), GAME_ADDRESS)
    return email.message_from_bytes(answer.as_bytes())


def test_an_encoded_line_break_reaches_no_header_of_the_answer():
    assert headers_of_answer("<=?utf-8?q?a=0ABcc=3A_eve@example.org?=>")["Bcc"] is None
    with pytest.raises(NotALetter, match="no address"):
        read_letter(b"From: =?utf-8?q?a=0Ab?=@example.org\n\nHello", GAME_ADDRESS)


def test_a_message_id_as_long_as_outlooks_is_quoted_as_it_stands():
    message_id = f"<{'A1' * 25}@AM0PR01MB1234.eurprd01.prod.example.org>"
    assert headers_of_answer(message_id)["In-Reply-To"] == message_id


def test_a_line_that_the_mailer_wrapped_is_joined_where_the_html_shows_that_it_was_one():
    head, tail = "write C2 If you keep your ships out of my waters for a week I will not", "declare war C2"
    for between, expected in ((" ", [f"{head} {tail}"]), ("<br>", [head, tail])):
        data = multipart(
            "alternative", message(f"{head}\n{tail}\n"), html(f"<div>{head}{between}{tail}</div>")
        )
        assert read_letter(data, GAME_ADDRESS).orders.splitlines() == expected
