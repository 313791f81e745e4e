"""`inspect --as` draws what a country has seen, and no more."""

import re

import pytest

from empire_bridge.saves import convert, load
from empire_bridge.seats.atlas_chart import chart_known_to


@pytest.mark.parametrize("through_json", [False, True])
def test_only_what_it_has_seen_is_drawn_counted_from_its_capital(realm, tmp_path, through_json):
    realm.order("census #\nmap -1:1,0:0", country=2)
    source = realm.path
    if through_json:
        convert(source, source := tmp_path / "game.json")
    chart = chart_known_to(load(source), "c2")
    letters = {place: square.letter for place, square in chart.squares.items()}
    assert letters == {(0, 0): "c", (-1, 0): "?", (1, 0): "?"}
    assert [name for _, name in chart.legend] == ["C2", "another country", "capital", "not known"]


def test_from_the_command_line(empire, realm, folder, tmp_path):
    realm.order("census #")
    assert empire("inspect", realm.path, "--as", "C1", "--map", "a.svg").out == "Wrote a.svg.\n"
    assert set(re.findall(r"\bC\d\b", (tmp_path / "a.svg").read_text())) == {"C1"}
    for arguments, message in [
        ([realm.path, "--as", "C1"], "--as needs --map"),
        ([realm.path, "--as", "C3", "--map", "b.svg"], "C3 has seen nothing yet"),
        ([realm.path, "--as", "Peru", "--map", "b.svg"], "no country Peru"),
        ([folder, "--as", "Albion", "--map", "b.svg"], "--as needs a live game"),
    ]:
        ran = empire("inspect", *arguments)
        assert ran.status == 2 and message in ran.err
