"""The manual's tables, schemas, limits and example are those of the code."""

import doctest
import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from empire_bridge.saves import convert
from empire_bridge.store import Settings
from empire_formats import limits
from empire_formats.json_schema import SETTINGS, dump_schema, game_schema
from support.layout_tables import SIZES, TABLES
from support.served import empire

DOCS = Path(__file__).parents[2] / "docs"


def section(page, title):
    return re.search(rf"^#+ {re.escape(title)}\n(.*?)(?=^##|\Z)", (DOCS / page).read_text(), re.M | re.S)[1]


def table(text):
    return [tuple(line[2:-2].split(" | ")) for line in text.splitlines() if line.startswith("|")][2:]


def names_in(cells):
    return [name for cell in cells for name in re.findall("`(.*?)`", cell)]


@pytest.mark.parametrize("title", TABLES)
def test_each_layout_and_list_of_codes(title):
    text = section("formats.md", title)
    assert [row[:3] for row in table(text)] == TABLES[title]
    assert title not in SIZES or text.startswith(f"\n{SIZES[title]} bytes.")


@pytest.mark.parametrize(("name", "schema"), [("game", game_schema), ("dump", dump_schema)])
def test_the_published_schemas(name, schema):
    assert json.loads((DOCS / f"schemas/empire-{name}.schema.json").read_text()) == schema()


def test_the_keys_of_the_json():
    keys = game_schema()["allOf"][0]["then"]["properties"].keys() - {"$schema"}
    assert set(names_in(row[0] for row in table(section("formats.md", "A game")))) == keys
    documented = names_in(row[0] for row in table(section("formats.md", "Settings")))
    assert documented == list(SETTINGS["properties"]) == list(Settings().to_json())


def test_the_tables_of_a_live_game(folder, tmp_path):
    convert(folder, tmp_path / "live", clear_passwords=True)
    query = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
    with closing(sqlite3.connect(tmp_path / "live")) as database:
        columns = set(database.execute(query))
    rows = table(section("formats.md", "The live game"))
    assert {(row[0].strip("`"), column) for row in rows for column in names_in(row[1:2])} == columns


def test_the_stated_limits():
    figures = [row[1] for row in table(section("converting.md", "Limits"))]
    stated = {name: value for name, value in vars(limits).items() if name.startswith("MAX_")}
    assert figures == [
        f"{value // limits.MEGABYTE} MB" if name.endswith("BYTES") else f"{value:,}"
        for name, value in stated.items()
    ]


def test_the_python_examples(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    convert(folder, "disk.adf")
    empire("new", "game.db", "--seed", 23)
    empire("host", "game.db", "add", "Aurora")
    result = doctest.testfile(str(DOCS / "python.md"), module_relative=False)
    assert result.attempted and not result.failed
    assert {"map.svg", "game.json"} <= {path.name for path in tmp_path.iterdir()}
