"""JSON that people edit."""

import json
import re

import pytest

from empire_bridge.saves import convert, load
from empire_formats.errors import EmpireError
from empire_formats.limits import MAX_JSON_CONTAINERS, MAX_JSON_VALUES
from support.saves import edited, put, small_game, telegram


@pytest.fixture
def path(folder, tmp_path):
    convert(folder, tmp_path / "game.json")
    return tmp_path / "game.json"


def edit(path, *keys, to):
    place = document = json.loads(path.read_text())
    for key in keys[:-1]:
        place = place[key]
    place[keys[-1]] = to
    path.write_text(json.dumps(document))
    return path


def test_one_changed_record_is_one_changed_line(path, tmp_path):
    convert(
        put(tmp_path / "next", edited(small_game(), "empire.sector", 17, gold=99)), tmp_path / "next.json"
    )
    pairs = zip(path.read_text().splitlines(), (tmp_path / "next.json").read_text().splitlines(), strict=True)
    [changed] = [after for before, after in pairs if before != after]
    assert changed.startswith('    {"at": "1,1", "last_update": null, "ship_count": 0, "type": "wilderness"')
    assert '"created": "1990-03-12T09:00:00"' in path.read_text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_json_as_editors_save_it(path, encoding):
    text = "\n" + path.read_text().replace("Albion", "Albión")
    path.write_bytes(text.replace("\n", " \r\n\r\n").encode(encoding))
    assert load(path).files == edited(small_game(), "empire.country", 1, name="Albión")


def test_other_spellings_of_the_same_value(path):
    edit(path, "version", to=1.0)
    edit(path, "sectors", 1, "type", to=" Capital ")
    edit(path, "countries", 1, "name", to="Albio\u0301n")
    assert load(path).files == edited(small_game(), "empire.country", 1, name="Albión")


def test_a_longer_name_takes_the_place_of_spare_bytes(path):
    edit(path, "countries", 1, "spare", to={"144": "aabbccdd"})
    assert load(path).files["empire.country"][298 + 137 :][:12] == b"Albion\0\xaa\xbb\xcc\xdd\0"
    edit(path, "countries", 1, "name", to="Albionia")
    assert load(path).files["empire.country"][298 + 137 :][:12] == b"Albionia\0\xcc\xdd\0"


def test_editing_a_telegram_moves_its_countrys_offsets(path):
    save = load(edit(path, "telegrams", "01", "messages", 0, "text", to="Hi\n"))
    assert save.files["telegrams.01"] == telegram(b"Hi\n") + telegram(b"Again\n") + b"dead"
    assert (save.countries[1].telegrams_seen, save.countries[1].telegrams_end) == (14, 31)


@pytest.mark.parametrize(
    ("keys", "value", "message"),
    [
        (["version"], 2, "this release reads version 1, found 2"),
        (["format"], "other", 'expected "format" to be "empire-game"'),
        (["layout"], "amiga-3", "layout: expected amiga-2.0 or amiga-2.2w"),
        (["sectors", 3, "iron"], 256, "sectors[3].iron: expected a whole number from 0 to 255, found 256"),
        (["sectors", 3, "iron"], True, "sectors[3].iron: expected a whole number"),
        (["sectors", 3, "type"], "castle", 'sectors[3].type: expected one of "sanctuary", '),
        (["sectors", 3, "Iorn"], 1, 'sectors[3]: expected a known key, such as "iron", found "Iorn"'),
        (["sectors", 3, "bundles"], [1], "sectors[3].bundles: expected a list of 7"),
        (["sectors", 3, "at"], "0,4", "sectors[3].at: expected 0,3, its place in the list"),
        (["sectors", 3], {}, 'sectors[3]: expected the key "last_update"'),
        (["sectors"], [], "empire.sector, record 0: expected 256 records"),
        (["world", "rows"], 60000, "expected rows from 1 to 256"),
        (["world", "created"], "1977-01-01T00:00:00", "world.created: expected a time from 1978"),
        (["world", "created"], "12/03/1990 09:00:00", "world.created: expected a time from 1978"),
        (["countries", 1, "name"], "Ω", "countries[1].name: expected text in Latin-1"),
        (["countries", 1, "name"], "x" * 33, "countries[1].name: expected at most 32 characters"),
        (["propaganda", "4453", 0, "text"], "x" * 990, "propaganda.4453[0].text: expected at most 989"),
        (["telegrams", "../1"], {}, "expected a key that is a day's number"),
        (["files", "../outside"], {"lines": []}, "expected a plain file name"),
        (["files", "EMPIRE.WORLD"], {"lines": []}, "not used twice"),
        (["files", "x"], {"base64": "?"}, "files.x: expected base64"),
        (["settings"], {"fixes": "all"}, "settings.fixes: 'all' is not of type 'array'"),
        (["settings"], {"rules": "chess"}, "chess"),
        (["settings"], {"extras": {"days_shifted": "many"}}, "days_shifted: expected a whole number"),
    ],
)
def test_a_wrong_value_is_named_by_its_place(path, tmp_path, keys, value, message):
    with pytest.raises(EmpireError, match=re.escape(message)):
        convert(edit(path, *keys, to=value), tmp_path / "live", clear_passwords=True)


def test_no_value_of_the_wrong_kind_gives_a_traceback(path):
    def places(value, keys=()):
        inner = (
            value.items()
            if isinstance(value, dict)
            else enumerate(value[:1])
            if isinstance(value, list)
            else ()
        )
        for key, item in list(inner)[:14]:
            yield (*keys, key)
            yield from places(item, (*keys, key))

    clean = path.read_text()
    for number, keys in enumerate(places(json.loads(clean))):
        path.write_text(clean)
        with pytest.raises(EmpireError):
            load(edit(path, *keys, to=[[[{}]], -1.5, {"?": 1}][number % 3]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format":\n "empire-game",\n', "line 3, column 1"),
        ('// mine\n{"format": "empire-game"}', "line 1, column 1"),
        ('{"version": 1, "version": 2}', 'the key "version" is given twice'),
        ('{"a": ' + "[" * 100_000, "nested too deeply"),
        ('{"a": [' + "[]," * MAX_JSON_CONTAINERS, "limit of 700,000 lists and objects"),
        ('{"a": [' + "0," * (MAX_JSON_VALUES + 1), "limit of 5,000,000 values"),
        ('{"a": [' + '{"bundles": 0},' * 65_537, "limit of 65,536 sectors"),
    ],
    ids=range(7),
)
def test_broken_or_oversized_json(tmp_path, text, message):
    (tmp_path / "a").write_text(text)
    with pytest.raises(EmpireError, match=message):
        load(tmp_path / "a")
