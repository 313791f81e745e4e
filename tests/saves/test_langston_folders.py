"""The data folder of langston-1980."""

import json
import random

import pytest
from jsonschema import validate

from empire_bridge.saves import LangstonSave, convert, load
from empire_formats.errors import EmpireError
from empire_formats.json_schema import game_schema
from empire_formats.langston_1980.folder import TABLES
from empire_formats.langston_1980.records import NationRecord, SectorRecord, pack_telegram
from support.saves import files_in, made, put, small_game, write_zip


def data_folder():
    nations = [made(NationRecord, stored_name=name, rank=4, money=500) for name in ("POGO", "Ys\0older")]
    return dict.fromkeys(("empship", "emploan", "emptreat", "empnews", "emptel00"), b"") | {
        "empnat": b"".join(nations).ljust(8 * NationRecord.codec.size, b"\0"),
        "empsect": made(SectorRecord, owner=1, designation=4).ljust(32 * 32 * SectorRecord.codec.size, b"\0"),
        "emppow": bytes(388),
        "emptel01": pack_telegram(0, 330_000_000, "Hello\n"),
    }


def through_json(folder, tmp_path):
    convert(folder, tmp_path / f"{folder.name}.json")
    convert(tmp_path / f"{folder.name}.json", tmp_path / f"{folder.name}-back", "langston-1980")
    return files_in(tmp_path / f"{folder.name}-back")


@pytest.mark.parametrize("seed", range(4))
def test_any_bytes_come_back_from_json(tmp_path, seed):
    chance = random.Random(seed)

    def noise(size):
        return bytes(chance.choice((0, 0, 128, chance.randrange(256))) for _ in range(size))

    files = {name: noise(8 * kind.codec.size + seed // 3) for name, kind in TABLES.values()}
    files |= {"emppow": noise(388 + seed // 3), "emptel01": noise(30), "empup": pack_telegram(0, 9, "Hi")}
    assert through_json(put(tmp_path / "data", files), tmp_path) == files
    validate(json.loads((tmp_path / "data.json").read_text()), game_schema())


def test_the_worlds_of_his_programs_come_back_from_json(shared, tmp_path):
    worlds = [each for each in (shared / "langston/worlds").iterdir() if any(each.glob("emp[ns][ae][tc]*"))]
    assert len(worlds) >= 18
    for folder in worlds:
        assert through_json(folder, tmp_path) == files_in(folder)


def test_it_is_found_in_an_archive_and_can_be_edited(tmp_path):
    save = load(
        write_zip(tmp_path / "a.zip", {f"EMP/DATA/{name}": data for name, data in data_folder().items()})
    )
    assert isinstance(save, LangstonSave)
    save.countries[1].technology = 0.1
    save.write(tmp_path / "a.json")
    nation = json.loads((tmp_path / "a.json").read_text())["countries"][1]
    assert (nation["stored_name"], nation["technology"]) == ("Ys\0older", pytest.approx(0.1))


def test_inspecting(empire, tmp_path):
    ran = empire("inspect", put(tmp_path / "data", data_folder()), "--map", "map.svg")
    assert ran.status == 0 and "langston-1980" in ran.out and "32 wide, 32 high" in ran.out
    assert ["1", "Ys", "normal", "1", "0", "500", "0"] in [line.split() for line in ran.out.splitlines()]
    assert (
        ">1 Ys<" in (tmp_path / "map.svg").read_text() and ">capital<" in (tmp_path / "map.svg").read_text()
    )
    ran = empire("inspect", put(tmp_path / "data", {"empship": bytes(20)}))
    assert ran.status == 1 and "empship, record 1: expected 16 bytes, found 4" in ran.out


def test_surveying_the_land(empire, tmp_path):
    ran = empire("inspect", put(tmp_path / "data", data_folder()), "--land")
    assert ran.status == 0 and ran.out.endswith("rural, mount & diagonal...\nOne with   1 sector\n")
    ran = empire("inspect", put(tmp_path / "data", {"empsect": bytes(50)}), "--land")
    assert ran.status == 2 and "empsect" in ran.err
    assert empire("inspect", put(tmp_path / "amiga", small_game()), "--land").status == 2


def test_neither_game_becomes_the_other(tmp_path):
    with pytest.raises(EmpireError, match="converts to game, json or langston-1980, not adf"):
        convert(put(tmp_path / "data", data_folder()), tmp_path / "a.adf")
    with pytest.raises(EmpireError, match="langston-1980 is another game"):
        convert(put(tmp_path / "amiga", small_game()), tmp_path / "out", "langston-1980")
