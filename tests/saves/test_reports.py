"""What `inspect` says, and the maps, tables and dumps that come out."""

import csv
import json
from xml.etree import ElementTree

import pytest
from jsonschema import validate
from PIL import Image

from empire_bridge.saves import convert, inspect, load
from empire_formats.enums import OfferState
from empire_formats.json_schema import dump_schema
from empire_formats.records import Offer
from support.saves import edited, made, put, small_game

SVG = "{http://www.w3.org/2000/svg}"
HOSTILE = "=1;+2<b>&\x1b[2J\x9b\n"


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_summary(empire, folder):
    ran = empire("inspect", folder)
    assert ran.status == 0
    for line in (
        "Version:           amiga-2.0",
        "Size:              16 x 16",
        "Last active:       Mon Mar 12 09:00:00 1990",
        "1  Albion  active        1      2   5000  Mon Mar 12 09:00:00 1990",
        "Problems found: none",
    ):
        assert line in ran.out.splitlines()
    for password in ("secret", "above", "make"):
        assert password not in ran.out
        assert password in empire("inspect", folder, "--passwords").out


def test_digests_are_not_shown_as_passwords(empire, folder):
    empire("convert", folder, "live")
    shown = empire("inspect", "live", "--passwords").out
    assert "cannot be shown" in shown
    assert "Journal:" in shown
    assert load("live").countries[1].password not in shown


def test_the_reference_saves_are_consistent(shared):
    for folder in (shared / "saves").iterdir():
        assert inspect(load(folder)).problems == []


def test_a_count_of_ships_that_the_original_spoiled_is_shown_but_is_no_problem(empire, shared):
    ran = empire("inspect", shared / "saves/compiled-2.0")
    assert ran.status == 0
    assert "  empire.sector, sector 9,1: it counts 3844 ships, but has 2" in ran.out.splitlines()


@pytest.mark.parametrize(
    ("name", "number", "values", "finding"),
    [
        ("empire.world", 0, {"country_count": 0}, "it counts no countries"),
        ("empire.world", 0, {"country_count": 5}, "it counts 5 countries, but allows 4"),
        ("empire.world", 0, {"next_loan": 0}, "empire.loan: it has 1 records; the world counts 0"),
        ("empire.country", 1, {"sector_count": 3}, "country 1: it counts 3 sectors, but owns 1"),
        ("empire.country", 1, {"capital_row": 16}, "its capital, 16,1, is off the map"),
        ("empire.country", 1, {"fleets": [7] * 52}, "its fleet a, number 7, does not exist"),
        ("empire.country", 2, {"telegrams_end": 9}, "telegrams.02: it is missing"),
        ("empire.sector", 17, {"owner": 9}, "sector 1,1: its owner, country 9, does not exist"),
        ("empire.ship", 1, {"owner": 9}, "ship 1: its owner, country 9, does not exist"),
        ("empire.ship", 1, {"fleet": "b"}, "fleet 0: it lists ship 1, which is not afloat in fleet a"),
        ("empire.fleet", 0, {"members": [0]}, "ship 1: its fleet, 'a', does not list it"),
        ("empire.loan", 0, {"borrower": 9}, "loan 0: its borrower, country 9, does not exist"),
        ("empire.loan", 0, {"borrower": 1}, "loan 0: country 1 lends to itself"),
    ],
)
def test_each_inconsistency_is_found(empire, tmp_path, name, number, values, finding):
    ran = empire("inspect", put(tmp_path / "old", edited(small_game(), name, number, **values)))
    assert ran.status == 1
    assert finding in ran.out


def test_offers_of_what_does_not_exist(tmp_path):
    offers = made(Offer, state=OfferState.SHIP, subject=2) + made(
        Offer, state=OfferState.SECTOR, subject=0x0102
    )
    files = edited(small_game(), "empire.world", 0, next_offer=2) | {"empire.offer": offers}
    assert inspect(load(put(tmp_path, files))).problems == [
        "empire.offer, offer 0: its ship, number 2, does not exist",
        "empire.offer, offer 1: sector 1,2 is not an exchange",
    ]


def test_a_map_has_each_sector_and_a_legend(empire, folder, tmp_path):
    for name in ("map.png", "map.SVG", "map.png"):
        assert empire("inspect", folder, "--map", name).status == 0
    drawing = ElementTree.parse(tmp_path / "map.SVG").getroot()
    legend = ["1 Albion", "wilderness", "sea", "capital", "ships"]
    assert [text.text for text in drawing.findall(SVG + "text")][-5:] == legend
    squares = drawing.findall(SVG + "use")
    assert len(squares) == 256 + len(legend)
    colours = {"#" + group.get("id"): group[0].get("fill") for group in drawing.iter(SVG + "g")}
    assert (
        colours[squares[1].get("href")]
        == colours[squares[256].get("href")]
        != colours[squares[2].get("href")]
    )
    with Image.open(tmp_path / "map.png") as picture:
        for square in squares:
            pixel = picture.getpixel((int(square.get("x")), int(square.get("y"))))
            assert "#" + bytes(pixel).hex() == colours[square.get("href")]
    assert "must end in .png or .svg" in empire("inspect", folder, "--map", "map.gif").err


def test_a_players_text_stays_text(empire, tmp_path):
    source = put(tmp_path / "old", edited(small_game(), "empire.country", 1, name=HOSTILE))
    assert "=1;+2<b>&?[2J??" in empire("inspect", source, "--map", "map.svg").out
    assert "1 =1;+2<b>&?[2J??" in ElementTree.parse(tmp_path / "map.svg").getroot().itertext()
    empire("convert", source, "countries.csv", "--table", "countries")
    assert rows(tmp_path / "countries.csv")[1]["name"] == "'=1;'+2<b>&?[2J??"


def test_the_three_tables(folder, tmp_path):
    convert(folder, tmp_path / "out", "csv")
    sectors, ships, countries = (
        rows(tmp_path / "out" / f"{name}.csv") for name in ("sectors", "ships", "countries")
    )
    wanted = {
        "row": "0",
        "column": "1",
        "type": "capital",
        "civilians_bundles": "64",
        "military_bundles": "9",
    }
    assert wanted.items() <= sectors[1].items()
    assert (len(sectors), sectors[1]["last_update"], ships[1]["fleet"]) == (256, "1990-03-12 09:00:00", "a")
    assert (countries[1]["money"], countries[1]["status"]) == ("5000", "active")
    assert "secret" not in countries[1].values()


def test_a_capture_becomes_json_csv_a_dump_and_a_map(empire, shared, tmp_path):
    capture = shared / "captures/1-founding.bin"
    for name in ("a.json", "a.csv", "a.dump"):
        assert empire("convert", capture, name).status == 0
    document = json.loads((tmp_path / "a.json").read_text())
    validate(document, dump_schema())
    # The census just before the dump shows this mine with 73 iron and 30 civilians.
    wanted = {"row": 0, "column": 2, "type": "mine", "iron": 73, "civilians": 30}
    assert wanted.items() <= document["dumps"][0]["sectors"][2].items()
    assert {key: rows(tmp_path / "a.csv")[2][key] for key in wanted} == {
        key: str(wanted[key]) for key in wanted
    }
    assert (tmp_path / "a.dump").read_bytes().replace(b"\n", b"\r\n") in capture.read_bytes()
    assert load("a.json") == load("a.dump") == load(capture)
    assert "4 sectors, in a player's form" in empire("inspect", capture, "--map", "a.svg").out
    assert "gold mine" in (tmp_path / "a.svg").read_text()
    assert "not a whole game" in empire("convert", capture, "live", "--to", "game").err


def test_a_players_map_joins_up_across_the_worlds_edge(empire, tmp_path):
    files = edited(small_game(), "empire.sector", 15 * 16, owner=1)
    empire("convert", put(tmp_path / "old", files), "a.dump", "--country", "albion")
    assert [(each["row"], each["column"]) for each in load("a.dump").dumps[0].sectors] == [(0, 0), (15, 15)]
    empire("inspect", "a.dump", "--map", "a.svg")
    labels = [text.text for text in ElementTree.parse(tmp_path / "a.svg").findall(SVG + "text")]
    assert labels[1:5] == ["15", "0", "15", "0"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"Dear diary", "has no lines of a dump"),
        (b"DMS!", "unpack it to an ADF"),
        (b"DOS\0" + bytes(9999), "root directory"),
    ],
)
def test_a_file_that_is_no_save(empire, tmp_path, content, message):
    ran = empire("inspect", put(tmp_path, {"thing": content}) / "thing")
    assert (ran.status, message in ran.err) == (2, True)
