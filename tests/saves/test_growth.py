"""Whatever is written can be read back, with what a live game keeps beside its files."""

import subprocess
import sys

import pytest

from empire_bridge.saves import convert, fitting, load
from empire_bridge.store import NoteKind, Settings, create_game
from empire_formats import json_text, limits
from empire_formats.errors import EmpireError
from support.away import FROM_C1, MOVE_ONE_ORE, Realm
from support.saves import edited, small_game, telegram
from support.served import EMPIRE


def live(tmp_path, files, notes=None):
    create_game(tmp_path / "game.db", files, Settings(clear_passwords=True), notes)
    return tmp_path / "game.db"


def test_a_log_past_the_limit_is_refused_or_loses_its_oldest_lines(tmp_path):
    line = b"x" * 999 + b"\n"
    game = live(tmp_path, small_game() | {"empire.log": line * 16_778 + b"last\n"})
    with pytest.raises(EmpireError, match=r"oldest 1,000 bytes of empire.log, which has grown past 16 MB"):
        convert(game, tmp_path / "out", "amiga-2.0")
    assert convert(game, tmp_path / "out", "amiga-2.0", allow_loss=True).lost
    assert load(tmp_path / "out").files["empire.log"] == line * 16_777 + b"last\n"


@pytest.mark.parametrize("to", ["json", "amiga-2.0"])
def test_so_do_telegrams_and_those_unread_stay_unread(tmp_path, monkeypatch, to):
    for module in (fitting, limits):
        monkeypatch.setattr(module, "MAX_FILE_BYTES", 20_000)
    mail = b"".join(telegram(b"%989d" % number) for number in range(25))
    files = edited(small_game(), "empire.country", 1, telegrams_seen=22_000, telegrams_end=25_000)
    convert(live(tmp_path, files | {"telegrams.01": mail}), tmp_path / "out", to, allow_loss=True)
    save = load(tmp_path / "out")
    assert [int(each.text) for each in save.telegrams[1]] == list(range(5, 25))
    assert save.countries[1].telegrams_seen == 17_000


def test_what_cannot_be_trimmed_is_not_written(tmp_path, monkeypatch):
    game = live(tmp_path, small_game(), {"reports/1": {str(number): [1, 1] for number in range(2000)}})
    monkeypatch.setattr(json_text, "MAX_JSON_CONTAINERS", 3000)
    with pytest.raises(EmpireError, match=r"gives up:\n  reports .*limit of 3,000 lists"):
        convert(game, tmp_path / "a.json")
    convert(game, tmp_path / "a.json", allow_loss=True)
    assert load(tmp_path / "a.json").files == small_game()
    monkeypatch.setattr(limits, "MAX_GAME_BYTES", 20_000)
    with pytest.raises(EmpireError, match="could not be read back"):
        convert(game, tmp_path / "out", "amiga-2.0", allow_loss=True)


@pytest.mark.skipif(sys.platform != "linux", reason="ulimit -v holds only on Linux")
def test_json_with_millions_of_keys_is_refused_within_a_gigabyte(tmp_path):
    members = ",".join(f'"{number}":"ab"' for number in range(limits.MAX_JSON_KEYS))
    (tmp_path / "a.json").write_text(f'{{"format":"empire-game",{members}}}')
    command = ["sh", "-c", 'ulimit -v 1048576; exec "$@"', "-", *EMPIRE, "inspect", tmp_path / "a.json"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2 and done.stderr.endswith("more than the limit of 2,000,000 keys\n")


@pytest.mark.parametrize("route", [["copy.db"], ["game.json", "copy.db"]])
def test_waiting_orders_reports_and_any_other_note_survive(realm, tmp_path, route):
    kind = NoteKind("a kind of the future", list[int])
    realm.game.notes.put(kind, "key", [1, 2])
    realm.order(MOVE_ONE_ORE)
    realm.host("schedule", "on")
    realm.mail(FROM_C1 + MOVE_ONE_ORE)
    source = realm.path
    for name in route:
        convert(source, source := tmp_path / name, "json" if name.endswith("json") else "game")
    with Realm(source) as copy:
        assert (copy.report(), copy.ore_moved()) == (realm.report(), 1)
        assert copy.game.notes.get(kind, "key") == [1, 2]
        copy.wait(days=1)
        assert copy.ore_moved() == 2 and "Ran 1 of 1" in copy.mail()[0].body
