"""What no recording shows: the fixes, rare paths, and what stands in for his faults."""

import ast
from pathlib import Path
from string import Formatter

import pytest

from empire_formats.langston_1980.enums import Designation, Hull
from empire_formats.langston_1980.names import LOANS, NATIONS, POWER, SECTORS, SHIPS
from empire_formats.langston_1980.records import PowerRecord
from empire_port.editions import langston_1980, ruleset
from empire_port.editions.langston_1980.commands.info import pages
from empire_port.editions.langston_1980.fixes import Mend
from empire_port.sightings import GOODS
from empire_port.text import catalogue
from support.langston_1980 import RULES, PdpTable

DAY = 86_400


def new_table(*fixes, **options):
    table = PdpTable("calm", fixes, **options)
    for country in (1, 2):
        table.put(NATIONS, country, btus=200, money=20_000)
    return table


def settle(table, x, y, owner=1, **fields):
    """At country 1's coordinates."""
    usual = {"designation": Designation.WILDERNESS, "civilians": 1, "military": 0, "updated": 0}
    table.put(SECTORS, table.index(1, x, y), owner=owner, **usual | fields)


def launch(table, number, owner, hull, **fields):
    row, column = table.engine.records.vantage(1).absolute(0, 0)
    table.put(SHIPS, number, owner=owner, hull=hull, efficiency=100, x=column, y=row, **fields)


def lend(table, lender, borrower, days_ago):
    made = table.now + table.engine.rules.clock_offset - days_ago * DAY
    terms = {
        "amount": 10_000,
        "rate": 10,
        "days": 10,
        "paid": 0,
        "last_payment": made,
        "due": made + 10 * DAY,
    }
    table.put(LOANS, 0, lender=lender, borrower=borrower, **terms)


@pytest.mark.parametrize(("fixes", "days", "amount"), [((), 0, 10_000), ((Mend.TRUE_CONSTANTS,), 10, 10_400)])
def test_any_payment_settles_a_loan_unless_mended(fixes, days, amount):
    table = new_table(*fixes)
    lend(table, 2, 1, days_ago=5)
    table.sit(1)("repay 0 100")
    loan = table.record(LOANS, 0)
    assert (loan.days, loan.amount) == (days, amount)


def debtors_corner(*fixes):
    """Country 2 has 21,10 and 21,11. Country 1 has 20,10, and nothing else near."""
    table = new_table(*fixes)
    lend(table, 1, 2, days_ago=20)
    settle(table, 20, 10)
    for y in (10, 11):
        settle(table, 21, y, 2, minerals=0, gold=0, mobility=0, efficiency=0, production=0, ore=0)
    return table


@pytest.mark.parametrize(("fixes", "days"), [((), 0), ((Mend.TRUE_CONSTANTS,), 10)])
def test_any_sector_settles_a_loan_unless_mended(fixes, days):
    table = debtors_corner(*fixes)
    table.sit(1)("collect 0 21,10")
    assert (table.record(SECTORS, table.index(1, 21, 10)).owner, table.record(LOANS, 0).days) == (1, days)


def test_a_sector_that_touches_only_at_a_corner_cannot_be_seized():
    table = debtors_corner()
    table.sit(1)("collect 0 21,11")
    assert table.record(SECTORS, table.index(1, 21, 11)).owner == 2


def test_land_adds_nothing_to_power_however_much_there_is():
    def powers(sectors):
        table = new_table()
        for index in range(sectors):
            table.put(SECTORS, 640 + index, owner=1, **dict.fromkeys(GOODS, 0))
        table.sit(1)("power")
        entry = PowerRecord.codec.decode(table.engine.files.peek(POWER), 4 + PowerRecord.codec.size)
        return entry.sectors, entry.power

    (few, weak), (many, strong) = powers(0), powers(301)
    assert few < 256 < many and many % 2 and weak == strong


def test_weeks_of_work_overflow_without_turning_negative():
    table = new_table()
    table.wait(30 * DAY)
    ann = table.sit(1)
    settle(table, 20, 10, designation=Designation.HARBOR, civilians=100, efficiency=100, ore=50, production=0)
    ann("census 20,10")  # which dates it
    date = table.record(SECTORS, table.index(1, 20, 10)).updated
    table.put(SECTORS, table.index(1, 20, 10), updated=date - 400)
    ann("move c 20,10 0")
    harbor = table.record(SECTORS, table.index(1, 20, 10))
    assert (harbor.ore, harbor.production) == (0, 50)


def test_a_huge_number_of_days_wraps_round_to_the_usual_news():
    ann = new_table().sit(1)
    assert ann("news 99999") == ann("news")


def test_a_price_left_in_a_delivery_ends_its_row_of_a_route():
    table = new_table()
    settle(table, 20, 10, designation=Designation.HARBOR, deliveries=[0, 0, 38, 0, 0, 0, 0])
    settle(table, 21, 10)
    assert "\n 10  h 10\n" in table.sit(1)("route s 20:21,10")


@pytest.mark.parametrize(("fixes", "owner"), [((), 2), ((Mend.CONTRACT_OWNER,), 1)])
def test_a_laboratorys_contract_gives_it_away_unless_mended(fixes, owner):
    table = new_table(*fixes)
    settle(table, 20, 10, designation=Designation.RESEARCH_LAB)
    table.sit(1)("contract 20,10 y")
    laboratory = table.record(SECTORS, table.index(1, 20, 10))
    assert laboratory.contract and laboratory.owner == owner


@pytest.mark.parametrize(("fixes", "shells"), [((), 6), ((Mend.OWN_SUBMARINE,), 9)])
def test_anothers_submarine_can_be_fired_unless_mended(fixes, shells):
    table = new_table(*fixes)
    launch(table, 0, 2, Hull.FREIGHTER)
    launch(table, 1, 2, Hull.SUBMARINE, guns=1, shells=9)
    table.sit(1)("torpedo 0 1")
    assert table.record(SHIPS, 1).shells == shells


@pytest.mark.parametrize(("fixes", "gains"), [((), True), ((Mend.CARRIER_FUEL,), False)])
def test_flying_from_a_carrier_adds_fuel_unless_mended(fixes, gains):
    table = new_table(*fixes)
    launch(table, 0, 1, Hull.CARRIER, planes=1, crew=2, shells=0, mobility=100)
    ann = table.sit(1)
    before, after = (float(ann(line).rpartition("<")[2].partition(":")[0]) for line in ("fly 0 1", "v"))
    assert after != before and (after > before) == gains


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("census 0,0 ?civ", "'civ'? -- meaningless"),
        ("ship ?zz>1", "zz -- not a commodity"),
        ("census #9", "#9"),
        ("update 0:32767,0:32767", "131072"),
        ("census " + "0" * 80, "79"),
        ("navigate 99", "no ship #99"),
    ],
)
def test_what_broke_his_programs_is_refused(line, said):
    table = new_table()
    launch(table, 0, 1, Hull.CARRIER)
    text = table.sit(1)(line)
    assert said in text.replace("131,072", "131072") and text.endswith("Command : ")


def test_a_telegram_is_shown_without_its_closing_nul():
    table = new_table()
    table.sit(1)("telegram 2", "Ahoy", None)
    assert "\nAhoy\n\n" in table.sit(2)("read")


def test_info_has_our_page_or_his(shared, tmp_path):
    assert pages()["move"] in new_table().sit(1)("info move")
    (tmp_path / "INFO").mkdir()
    (tmp_path / "INFO/move").write_text('.TH MOVE\nWords of\nhis own.\\" a comment\n.EX move c\n')
    (tmp_path / "emp1").write_bytes((shared / "langston/text.dat").read_bytes())
    ann = new_table(wording=ruleset(RULES).wording(tmp_path)).sit(1)
    assert "Words of his own.\n[##:##] Command: move c\n" in ann("info move")
    assert pages()["fly"] in ann("info fly")


def test_each_message_is_used_sealed_and_has_the_same_slots_in_both_wordings():
    def slots(template):
        return {slot for _, slot, _, _ in Formatter().parse(catalogue.FINGERPRINT.sub("", template)) if slot}

    sources = Path(langston_1980.__file__).parent.rglob("*.py")
    nodes = [node for path in sources for node in ast.walk(ast.parse(path.read_text()))]
    named = {node.value for node in nodes if isinstance(node, ast.Constant)}
    for name, templates in catalogue.all_messages("langston_1980/").items():
        name = name.partition("/")[2]
        assert name in named or name.startswith(("usage.", "stories.")), name
        assert templates.keys() - {"original"} == {"ours"}, name
        assert slots(templates["ours"]) <= slots(templates.get("original", templates["ours"])), name
