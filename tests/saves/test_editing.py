"""Editing a save from Python."""

import re
from dataclasses import replace

import pytest

from empire_bridge.saves import Save, StoredTelegram, load
from empire_formats.editions import AMIGA_2_0, AMIGA_2_2W
from empire_formats.errors import EmpireError
from support.saves import MARCH_1990, edited, put, random_game, small_game, telegram


@pytest.fixture
def save(folder):
    return load(folder)


@pytest.mark.parametrize("name", ["a.adf", "a.json", "a.db"])
def test_each_kind_of_record_is_written_with_its_edits(save, tmp_path, name):
    save.world.max_minutes, save.countries[1].money, save.countries[1].realms[2].top = 45, -9, 3
    save.sectors[1].bundles[1], save.ships[1].crew, save.fleets[0].members, save.loans[0].rate = 8, 7, [1], 6
    save.write(tmp_path / name, clear_passwords=True, time="keep")
    again = load(tmp_path / name)
    assert (again.world.max_minutes, again.countries[1].money, again.countries[1].realms[2].top) == (
        45,
        -9,
        3,
    )
    assert (again.sectors[1].bundles[1], again.ships[1].crew, again.loans[0].rate) == (8, 7, 6)
    assert again.fleets[0].members == [1] and again.files == save.files


@pytest.mark.parametrize("edition", [AMIGA_2_0, AMIGA_2_2W])
@pytest.mark.parametrize("seed", range(3))
def test_no_other_byte_changes(tmp_path, edition, seed):
    files = random_game(seed, edition)
    save = load(put(tmp_path / "game", files))
    assert len([save.sectors, save.ships, save.fleets, save.loans, save.offers, *save.telegrams]) == 50
    save.countries[2].btus ^= 1
    changed = [(name, sum(map(int.__ne__, files[name], data))) for name, data in save.files.items()]
    assert [each for each in changed if each[1]] == [("empire.country", 1)]


def test_telegrams_can_be_changed_added_and_removed(save):
    save.telegrams[1][0].text = "Hi\n"
    assert save.files["telegrams.01"] == telegram(b"Hi\n") + telegram(b"Again\n")
    assert (save.countries[1].telegrams_seen, save.countries[1].telegrams_end) == (14, 31)
    save.telegrams[1].clear()
    save.telegrams[2].append(StoredTelegram(1, MARCH_1990, "New\n"))
    again = Save(save.files, AMIGA_2_0)
    assert again.telegrams[1:3] == ([], [StoredTelegram(1, MARCH_1990, "New\n")])
    assert [(each.telegrams_seen, each.telegrams_end) for each in again.countries[1:3]] == [(0, 0), (0, 15)]


@pytest.mark.parametrize(
    ("table", "field", "value", "message"),
    [
        ("countries", "money", 2**31, "countries[1].money: 2147483648 does not fit"),
        ("countries", "money", 1.5, "countries[1].money: 1.5 does not fit"),
        ("countries", "name", "Ω", "countries[1].name"),
        ("countries", "name", "x" * 33, "countries[1].name"),
        ("sectors", "bundles", [1], "sectors[1].bundles"),
        ("sectors", "owner", 200, "empire.sector, record 1: expected owner from 0 to 44, found 200"),
    ],
)
def test_a_value_that_cannot_be_stored_is_refused(save, tmp_path, table, field, value, message):
    setattr(getattr(save, table)[1], field, value)
    with pytest.raises(EmpireError, match=re.escape(message)):
        save.write(tmp_path / "a.adf")
    assert not (tmp_path / "a.adf").exists()


def test_no_change_to_a_list_is_silently_lost(save):
    with pytest.raises(EmpireError, match="change a record's fields"):
        save.ships.append(save.ships[0])
    with pytest.raises(EmpireError, match="change a record's fields"):
        save.ships[1] = save.ships[0]


def test_programs_of_the_first_release_still_work(save, folder):
    save.countries.sort(key=lambda country: country.name)
    assert save.countries[0].name == "god" and save == load(folder) == replace(save)
    save.files["empire.country"] = edited(small_game(), "empire.country", 1, money=3)["empire.country"]
    assert save.countries[1].money == 3
