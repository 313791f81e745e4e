"""Nothing is lost on the way to another format and back."""

import json
import tempfile
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from empire_bridge.saves import convert, inspect, load
from empire_bridge.store import LiveGame, Settings, create_game, read_game
from empire_formats.editions import AMIGA_2_0, EDITIONS
from empire_formats.errors import EmpireError
from empire_formats.json_schema import game_schema
from empire_port.events import Connect, Line
from support.saves import amitool, edited, files_in, put, random_game, small_game


def there_and_back(source, scratch, edition, *formats, **choices):
    with tempfile.TemporaryDirectory(dir=scratch) as place:
        for step, to in enumerate([*formats, edition]):
            convert(source, source := Path(place, str(step)), to, clear_passwords=True, **choices)
        return files_in(source)


@pytest.mark.parametrize("through", ["json", "game", "adf"])
def test_every_reference_folder(shared, tmp_path, through):
    folders = sorted([*(shared / "worlds").iterdir(), *(shared / "saves").iterdir()])
    assert len(folders) >= 25
    for folder in folders:
        edition = "amiga-2.2w" if folder.name == "compiled-2.2w" else "amiga-2.0"
        if (folder.name, through) == ("large-256", "adf"):
            with pytest.raises(EmpireError, match="do not fit"):
                there_and_back(folder, tmp_path, edition, through)
        else:
            assert there_and_back(folder, tmp_path, edition, through) == files_in(folder), folder.name


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("edition", EDITIONS)
def test_random_records(tmp_path, edition, seed):
    files = random_game(seed, EDITIONS[edition])
    source = put(tmp_path / "old", files)
    for route in (["json"], ["adf"], ["game", "json", "game"]):
        assert there_and_back(source, tmp_path, edition, *route, allow_loss=True) == files


@pytest.mark.parametrize("edition", EDITIONS)
def test_the_json_meets_its_schema(tmp_path, edition):
    Draft202012Validator.check_schema(game_schema())
    validator = Draft202012Validator(game_schema())
    convert(put(tmp_path / "old", random_game(1, EDITIONS[edition])), tmp_path / "game.json")
    document = json.loads((tmp_path / "game.json").read_text())
    validator.validate(document)
    document["sectors"][0]["iron"] = 256
    assert [list(error.path) for error in validator.iter_errors(document)] == [["sectors", 0, "iron"]]


def play(path, *lines):
    with LiveGame.open(path, sync=False) as game:
        client = game.new_client()
        game.step(client, Connect(7))
        replies = [game.step(client, Line(line)) for line in lines]
    assert replies[-1].prompt is None
    return "".join(reply.text for reply in replies)


def test_a_game_played_here_is_exported_and_reads_back_equal(shared, tmp_path):
    live, floppy = tmp_path / "live", tmp_path / "game.adf"
    convert(shared / "saves/compiled-2.0", live, clear_passwords=True)
    play(live, "Avalon", "pw", "designate 1,0 b", "telegram Brill", "We are back.", ".", "send", "bye")
    played = read_game(live).files
    assert b"We are back." in played["telegrams.02"]
    assert inspect(load(live)).problems == []

    convert(live, floppy, time="keep")
    assert load(floppy).files == played
    amitool("xdftool", floppy, "unpack", tmp_path / "unpacked")
    assert files_in(tmp_path / "unpacked") == played
    assert amitool("xdfscan", floppy).split()[-2:] == ["ok", str(floppy)]

    convert(live, tmp_path / "folder", "amiga-2.0")
    assert "news.4456" in files_in(tmp_path / "folder")
    convert(tmp_path / "folder", tmp_path / "again", clear_passwords=True)
    assert read_game(tmp_path / "again").files == played


def test_a_country_that_was_on_when_the_amiga_stopped_can_play_again(shared, tmp_path):
    files = files_in(shared / "saves/compiled-2.0")
    for number in (1, 2):
        files = edited(files, "empire.country", number, logged_on=True)
    convert(put(tmp_path / "old", files), tmp_path / "live", clear_passwords=True)
    assert "Avalon off at" in play(tmp_path / "live", "Avalon", "pw", "bye")
    convert(tmp_path / "live", tmp_path / "back", "amiga-2.0")
    assert [country.logged_on for country in load(tmp_path / "back").countries] == [False, False, True]


def test_a_hashed_game_keeps_its_passwords_through_json_and_gets_new_ones_for_an_amiga(shared, tmp_path):
    convert(shared / "saves/compiled-2.0", tmp_path / "live")
    convert(tmp_path / "live", tmp_path / "game.json")
    assert b"godpassword" not in (tmp_path / "game.json").read_bytes() + (tmp_path / "live").read_bytes()
    convert(tmp_path / "game.json", tmp_path / "again")
    assert read_game(tmp_path / "again") == read_game(tmp_path / "live")

    for source, to in (("live", "amiga-2.2w"), ("game.json", "game")):
        given = convert(tmp_path / source, tmp_path / to, to, clear_passwords=True).new_passwords
        save = load(tmp_path / to)
        assert list(given) == ["creation password", "0 god", "1 Avalon", "2 Brill"]
        assert [save.world.password, *(each.password for each in save.countries)] == list(given.values())
        assert len(set(given.values())) == 4


@pytest.mark.parametrize("rules", ["amiga-1.0", "langston"])
def test_other_rules_go_to_json_and_back_but_not_to_an_amiga(tmp_path, rules):
    files = small_game() | {"empire.treaty": bytes(range(40))}
    create_game(tmp_path / "live", files, Settings(rules, clear_passwords=True, extras={"motd": ["hi"]}))
    convert(tmp_path / "live", tmp_path / "game.json")
    convert(tmp_path / "game.json", tmp_path / "again")
    assert read_game(tmp_path / "again") == read_game(tmp_path / "live")
    for to in ("amiga-2.0", "amiga-2.2w", "adf"):
        with pytest.raises(EmpireError, match=rf"has the {rules} rules\..* state in empire\.treaty"):
            convert(tmp_path / "game.json", tmp_path / "refused", to, allow_loss=True)
    assert not (tmp_path / "refused").exists()


def test_fixes_are_a_loss_on_an_amiga(tmp_path):
    create_game(tmp_path / "live", small_game(), Settings(fixes=("one", "two"), clear_passwords=True))
    with pytest.raises(EmpireError, match=r"--allow-loss gives up:\n  the fixes.*: one, two"):
        convert(tmp_path / "live", tmp_path / "out", "amiga-2.0")


def test_a_counter_that_the_deity_moved_does_not_stop_an_export(tmp_path):
    files = edited(small_game(), "empire.world", 0, next_ship=4, next_loan=0)
    create_game(tmp_path / "live", files, Settings(clear_passwords=True))
    convert(tmp_path / "live", tmp_path / "game.json")
    assert load(tmp_path / "game.json").files == files
    done = convert(tmp_path / "live", tmp_path / "out", "amiga-2.0")
    assert done.notes == ["Added 2 unused records to empire.ship, to match the world's count."]
    back = load(tmp_path / "out").files
    assert [ship.owner for ship in AMIGA_2_0.read(back, "empire.ship")] == [1, 1, 0, 0]
    assert back | {"empire.ship": back["empire.ship"][:44]} == files


@pytest.mark.parametrize("rules", ["amiga-1.0", "langston"])
def test_a_new_game_of_other_rules_is_sound_and_survives_json(empire, rules):
    assert empire("new", "live", "--rules", rules, "--size", "32", "--seed", "7").status == 0
    assert empire("convert", "live", "game.json").status == 0
    assert empire("convert", "game.json", "again").status == 0
    assert read_game("again") == read_game("live")
    inspected = empire("inspect", "again", "--map", "map.svg")
    assert (inspected.status, inspected.out.split()[1]) == (0, rules)


def test_a_destination_written_as_a_folder_does_not_become_a_game_file(empire, folder, tmp_path):
    refused = empire("convert", folder, "copy/")
    assert (refused.status, "--to" in refused.err) == (2, True)
    assert not (tmp_path / "copy").exists()
    assert empire("convert", folder, "copy/", "--to", "amiga-2.0").status == 0
