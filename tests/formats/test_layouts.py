"""The declared layouts, against the offsets that the Draco compiler's rules give."""

import json
import math
import random

import pytest

from empire_formats import enums, records, records_2_2w
from empire_formats.editions import AMIGA_2_2W, padding_of
from empire_formats.fields import Code, Text
from empire_formats.folder import canonical, read_folder
from empire_formats.world import Weather, World

RECORDS = {
    "World": World,
    "Weather": Weather,
    "Realm": records.Realm,
    "Country": records.Country,
    "Sector": records.Sector,
    "Ship": records.Ship,
    "Fleet": records.Fleet,
    "Loan": records.Loan,
    "Offer": records.Offer,
    "News": records.News,
    "PowerHead": records.PowerHead,
    "PowerData": records.PowerEntry,
    "Telegram": records.TelegramHead,
}
ENUMS = {
    "CountryStatus": enums.Status,
    "Relation": enums.Relation,
    "Notify": enums.Notify,
    "SectorType": enums.SectorType,
    "ShipType": enums.ShipType,
    "LoanState": enums.LoanState,
    "OfferState": enums.OfferState,
    "NewsType": enums.NewsType,
    "ItemType": enums.Item,
}
TYPES = {"B": "u8", "b": "s8", "H": "u16", "h": "s16", "L": "u32", "l": "s32", "?": "bool"}
# The second reading of an offer's subject, and the text that follows a telegram's head.
NOT_DECLARED = {"of_row", "of_col", "te_data"}


@pytest.fixture(scope="module")
def reference(shared):
    return json.loads((shared / "original/layout.json").read_text())


def reference_values(reference, name, base=0):
    for field in reference["records"][name]["fields"]:
        if field["field"] in NOT_DECLARED:
            continue
        count = math.prod(field.get("dimensions", [1]))
        size = field["size"] // count
        for offset in range(base + field["offset"], base + field["offset"] + field["size"], size):
            if field["type"] in reference["records"]:
                yield from reference_values(reference, field["type"], offset)
            else:
                yield offset, size, ENUMS.get(field["type"], field["type"])


def type_of(field):
    if isinstance(field.declared, Code):
        return field.declared.enumeration
    if isinstance(field.declared, Text):
        return "char" if field.size == 1 else "string"
    return TYPES[field.format]


@pytest.mark.parametrize("name", RECORDS)
def test_every_value_has_the_reference_offset_size_and_type(reference, name):
    codec = RECORDS[name].codec
    assert [(f.offset, f.size, type_of(f)) for f in codec.fields()] == list(reference_values(reference, name))
    assert padding_of(RECORDS[name]) == reference["records"][name]["padding"]
    text = records.TELEGRAM_MAX if name == "Telegram" else 0
    assert codec.size + text == reference["records"][name]["size"]


def test_no_record_code_or_constant_is_left_out(reference):
    assert RECORDS.keys() == reference["records"].keys()
    assert {name: len(codes) for name, codes in ENUMS.items()} == {
        name: len(codes) for name, codes in reference["enums"].items()
    }
    letters = {
        "SectorType": enums.SECTOR_LETTERS,
        "ShipType": enums.SHIP_LETTERS,
        "ItemType": enums.ITEM_LETTERS,
    }
    assert letters == reference["letters"]
    assert reference["constants"] == {
        "NAME_LEN": records.NAME_MAX + 1,
        "PASSWORD_LEN": records.NAME_MAX + 1,
        "COUNTRY_MAX": records.COUNTRY_MAX,
        "REALM_MAX": records.REALM_MAX,
        "FLEET_MAX": records.FLEET_MAX,
        "NOBODY": records.NOBODY,
        "NO_DELIVER": records.NO_DELIVERY,
        "NO_DEFEND": records.NO_DEFENDER,
        "NO_FLEET": records.NO_FLEET,
        "TELEGRAM_MAX": records.TELEGRAM_MAX,
    }


@pytest.mark.parametrize("record_type", [*RECORDS.values(), records_2_2w.World, records_2_2w.Country])
def test_the_fast_codec_agrees_with_construct(record_type):
    codec = record_type.codec
    chance = random.Random(codec.size)
    for _ in range(20):
        data = chance.randbytes(codec.size)
        assert codec.encode(codec.decode(data)) == codec.layout.build(codec.layout.parse(data))


def test_the_2_2w_layouts_read_what_its_compiled_creator_wrote(shared):
    files = {path.name: path.read_bytes() for path in (shared / "saves/compiled-2.2w").iterdir()}
    world, countries = AMIGA_2_2W.read_world(files), AMIGA_2_2W.read(files, "empire.country")
    assert (AMIGA_2_2W.world.codec.size, len(countries)) == (len(files["empire.world"]), 45)
    assert (world.last_winner, world.rows, world.password) == ("God", 16, "creationpassword")
    assert (world.public_messages, world.country_changes, world.sort_countries) == (True, False, True)
    assert world.ship_cost == [30, 70, 127, 60, 80, 50, 100, 127]
    assert (countries[0].name, countries[0].password) == ("god", "godpassword")
    assert {country.notify for country in countries} == {enums.Notify.MESSAGE}


def test_the_recorded_worlds_are_already_canonical(shared):
    for folder in (shared / "worlds").iterdir():
        files = read_folder(folder)
        assert canonical(files) == files
