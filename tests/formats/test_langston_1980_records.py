"""The records of Langston's 1980 game."""

import json

import pytest

from empire_formats.errors import EmpireError
from empire_formats.langston_1980 import names, records
from empire_formats.langston_1980.fields import PdpFloat, PdpInteger

KINDS = ["Nation", "Sector", "Ship", "Loan", "Treaty", "News", "Telegram", "Power"]


@pytest.mark.parametrize("name", KINDS)
def test_each_field_lies_where_the_original_has_it(name, shared):
    layout = json.loads((shared / "langston/layout.json").read_text())["records"][name]
    codec = getattr(records, f"{name}Record").codec
    assert codec.size == layout["size"]
    assert {field["offset"] for field in layout["fields"]} <= {field.offset for field in codec.fields()}


@pytest.mark.parametrize(
    ("field", "value", "stored"),
    [
        (PdpInteger(2), -2, "feff"),
        (PdpInteger(4), 0x01020304, "02010403"),
        (PdpFloat(), 1.0, "80400000"),
        (PdpFloat(), -0.75, "40c00000"),
        (PdpFloat(), 0.0, "00000000"),
    ],
)
def test_numbers_are_stored_as_the_pdp_11_stores_them(field, value, stored):
    assert field.build(value).hex() == stored
    assert field.parse(bytes.fromhex(stored)) == value


def test_a_shorter_name_leaves_the_end_of_the_old_one():
    nation = records.NationRecord.blank().with_name("Lilliput").with_name("Oz")
    assert (nation.name, nation.stored_name) == ("Oz", "Oz\0liput")


def test_a_long_name_runs_into_the_password():
    nation = records.NationRecord.blank().with_name("x" * 22)
    assert (nation.name, nation.password) == ("x" * 22, "xx")


def test_only_a_world_that_is_not_32_high_has_a_size_file():
    assert names.size_files((32, 32), 32 * 32 * 32) == {}
    assert names.size_files((32, 64), 32 * 64 * 32) == {"empsize": b"32x64\n"}
    assert names.world_size(32 * 64 * 32, b"32x64\n") == (32, 64)
    with pytest.raises(EmpireError, match="empsize"):
        names.world_size(0, b"wide")
