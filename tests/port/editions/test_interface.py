"""What the bridge may ask of any edition."""

import pytest

from empire_formats.errors import EmpireError
from empire_port import editions
from empire_port.editions.interface import CountryStatus, WorldOrder
from empire_port.engine import Engine
from empire_port.events import HOST, Connect, HangUp, Line, ShowMessages, event_from_json, event_to_json
from support.table import START, Table


@pytest.fixture(params=editions.NAMES)
def engine(request):
    rules = editions.ruleset(request.param)
    return Engine(rules.make_world(WorldOrder(START, range(23, 63))).files, rules)


def apply(engine, events):
    for event in events:
        engine.step(HOST, event, START)


def run_errand(engine, errand, connection):
    apply(engine, errand.events)
    if errand.opening is None:
        return None
    engine.step(1, connection, START)
    passwords = list(errand.passwords)
    reply = engine.step(1, Line(errand.opening), START)
    while reply.prompt and not reply.prompt.at_command:
        secret = (passwords.pop(0) if passwords[1:] else passwords[0]) if reply.prompt.secret else None
        reply = engine.step(1, Line("y" if secret is None else secret), START)
    if reply.prompt:
        engine.step(1, HangUp(), START)
    return reply


def found(engine, name="Aurora", password="secret"):
    return run_errand(engine, engine.records.founding(name, password), Connect(7)).country


def test_a_founded_country_is_listed_with_its_land(engine):
    records = engine.records
    vacancies = records.world().vacancies
    assert found(engine) == 1
    deity, aurora = records.countries()
    assert (deity.status, deity.local_only) == (CountryStatus.DEITY, True)
    assert (aurora.name, aurora.status, aurora.password) == ("Aurora", CountryStatus.ACTIVE, "secret")
    assert records.standings()[1] == (2, 1)
    assert records.world().vacancies == vacancies - 1
    vantage = records.vantage(1)
    assert vantage.relative(*vantage.absolute(-3, 15)) == (-3, 15)


@pytest.mark.parametrize(
    "name", ["", "9 lives", "System", "AURORA", " padded", 'a"b', "x" * 32, "Zoë\n", "Жук"]
)
def test_a_bad_name_is_refused(engine, name):
    found(engine)
    with pytest.raises(EmpireError):
        engine.records.founding(name, "secret")


def test_a_country_resigns(engine):
    found(engine)
    run_errand(engine, engine.records.resignation(1), Connect(7, country=1))
    assert engine.records.standings()
    assert all(each.status is not CountryStatus.ACTIVE for each in engine.records.countries())


def test_the_host_pays_writes_and_sets_a_password(engine):
    found(engine)
    records = engine.records
    money, mail = records.countries()[1].money, records.mailbox(1)
    apply(engine, records.pay(1, -9000))
    apply(engine, records.send_telegram(1, "Storm coming", START))
    apply(engine, records.set_password(1, "other"))
    apply(engine, records.write_text("greeting", "Welcome all\n", START))
    assert (records.countries()[1].money, records.countries()[1].password) == (money - 9000, "other")
    (telegram,) = records.telegrams_in(records.mailbox(1)[len(mail) :])
    assert (telegram.time, telegram.text) == (START, "Storm coming\n")
    assert records.read_text("greeting") == "Welcome all\n"
    hidden = Engine(engine.rules.map_passwords(engine.files.snapshot(), str.upper), engine.rules)
    assert hidden.records.countries()[1].password == "OTHER"


def test_a_factor_is_set():
    engine = Table().engine
    apply(engine, engine.records.set_factor("utility_rate", 77))
    assert {each.label: each.value for each in engine.records.factors()}["utilityRate"] == 77


def test_a_message_is_shown_at_once_and_only_once():
    table = Table()
    alpha, beta = table.sit(1), table.sit(2)
    beta.type("census")
    alpha.type("message Beta Ahoy")
    assert table.engine.with_messages() == [beta.client]
    shown = table.engine.step(beta.client, ShowMessages(), table.now)
    assert (shown.text, shown.prompt, shown.recovery) == (
        "Alpha: Ahoy\n",
        beta.reply.prompt,
        beta.reply.recovery,
    )
    assert table.engine.with_messages() == []
    said = beta.type("0,0")
    assert "cmsgpob" in said and "Ahoy" not in said


def test_a_caller_who_has_not_logged_in_is_not_shown_the_deitys_messages():
    table = Table()
    table.engine.step(99, Connect(1), table.now)
    table.sit(1).type("message god Private")
    assert table.engine.with_messages() == []
    assert table.engine.step(99, ShowMessages(), table.now).text == ""


def test_a_connection_is_stored_as_it_was_before_it_had_more_fields():
    assert set(event_to_json(Connect(1))) == {"event", "seed", "country", "local", "serial"}
    later = Connect(1, sliced=True, user=0, terminal="a", arguments=("x",))
    assert event_from_json(event_to_json(later)) == later
