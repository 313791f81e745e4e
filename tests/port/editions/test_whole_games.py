"""Each ruleset played from the making of its world, with nothing arranged but the clock."""

import pytest

from empire_bridge.cli.main import main
from empire_bridge.saves import convert, load
from empire_bridge.seats.seat import LocalSeat
from empire_bridge.store import LiveGame, check_journal, read_game
from empire_formats.editions import AMIGA_2_0
from empire_formats.enums import Item
from empire_formats.errors import EmpireError
from empire_port import editions
from empire_port.events import Line
from support.editions import AMIGA_FAMILY, FIRST, LANGSTON, T, words
from support.table import START

STEPS = {"u": (-1, 0), "d": (1, 0), "l": (0, -1), "r": (0, 1)}


class World:
    def __init__(self, path):
        self.now = START
        self.game = LiveGame.open(path, sync=False, clock=lambda: self.now)
        self.records = self.game.engine._game

    def play(self, name, *lines):
        """One visit."""
        seat = LocalSeat(self.game)
        known = name in [country.name for country in self.game.records.countries()]
        for line in [name, "pw"] if known else [name, "y", "creationpassword", "pw", "pw"]:
            seat.send(Line(line))
        said = "".join(seat.send(Line(line)).text for line in lines)
        assert seat.answer.prompt.at_command, said
        seat.close()
        return said

    def wait(self, days):
        self.now += days * 86400
        for name in ("Alpha", "Beta"):
            self.play(name, "update -16:15,-16:15")

    def sector(self, place):
        return self.records.sectors[place[0] % 32 * 32 + place[1] % 32]

    def capital(self, number):
        return self.records.countries[number].capital_row, self.records.countries[number].capital_column

    def place(self, number, place):
        offsets = [
            (here - home + 16) % 32 - 16 for here, home in zip(place, self.capital(number), strict=True)
        ]
        return "{},{}".format(*offsets[:: -1 if self.game.engine.rules.columns_first else 1])

    def way_between_capitals(self):
        """The steps, and the sector that each reaches."""
        frontier, seen = [(self.capital(1), [])], {self.capital(1)}
        for (row, column), way in frontier:
            for letter, (down, across) in STEPS.items():
                ahead = (row + down) % 32, (column + across) % 32
                if ahead == self.capital(2):
                    return [*way, (letter, ahead)]
                if ahead not in seen and self.sector(ahead).type == T.WILDERNESS:
                    seen.add(ahead)
                    frontier.append((ahead, [*way, (letter, ahead)]))
        raise AssertionError("this seed's countries are on different islands")


def march_to_the_border(world):
    """Beta settles next to its capital, and Alpha's army goes there a sector at a time."""
    *way, (_, outpost), (homeward, _) = world.way_between_capitals()
    outward = "durl"["udlr".index(homeward)]
    world.play("Beta", f"move c 0,0 30 {outward}e")
    camp = world.capital(1)
    for letter, ahead in way:
        world.play("Alpha", f"move m {world.place(1, camp)} 45 {letter}e")
        world.wait(1)
        camp = ahead
    assert (world.sector(camp).owner, world.sector(outpost).owner) == (1, 2)
    return camp, outpost, outward


def make_peace_and_deals(world, camp, outpost, outward):
    here, there = world.place(1, camp), world.place(2, outpost)
    world.play("Alpha", "offer Beta", *"nnynnnn" * 2, "99", f"designate {here} x", "lend Beta 500 10 99")
    world.play("Beta", "vote 0 yes", "accept 0", "accept", f"designate {there} x")
    for _ in range(9):
        world.wait(4)
    world.play("Beta", f"move o 0,0 20 {outward}e", f"set {there} o 2")
    assert "$21.00" in world.play("Alpha", "trade", "0", here, "10", "")
    assert world.sector(camp).bundles[Item.ORE] == 10
    owed = words(world.play("Beta", "ledger")).partition("Owed today: $")[2].split()[0]
    assert 500 < int(owed) < 550
    assert "debt is cleared" in world.play("Beta", f"repay 0 {owed}")


@pytest.mark.parametrize("rules", AMIGA_FAMILY)
def test_from_founding_to_war(rules, tmp_path, monkeypatch):
    monkeypatch.setattr(LiveGame, "new_seed", lambda _: 7)
    path, flags = tmp_path / "game.db", ["--countries", "3", "--seed", "1", "--clock", str(START)]
    assert main(["new", str(path), "--rules", rules, "--money", "20000", "--clear-passwords", *flags]) == 0
    world = World(path)
    with world.game:
        for name in ("Alpha", "Beta"):
            assert " s s " in world.play(name, "map -2:2,-2:2", "update #")
        camp, outpost, outward = march_to_the_border(world)
        warning = []
        if rules == LANGSTON:
            make_peace_and_deals(world, camp, outpost, outward)
            warning = ["yes"]
        said = world.play("Alpha", "declare war Beta", f"attack {world.place(1, outpost)}", *warning, "20")
        assert "Victory" in said
        assert ("would break treaty #0" in said) == (rules == LANGSTON)
        assert world.sector(outpost).owner == 1
        if rules != FIRST:
            news = world.play("Beta", "news")
            assert "Alpha won a sector from Beta" in news
            assert ("Alpha violated a treaty with Beta" in news) == (rules == LANGSTON)
        if rules == LANGSTON:
            world.play("Alpha", f"designate {world.place(1, outpost)} a")
    assert check_journal(path).problems == []
    convert(path, tmp_path / "game.json")
    convert(tmp_path / "game.json", tmp_path / "again.db", time="keep")
    assert read_game(tmp_path / "again.db") == read_game(path)
    assert load(tmp_path / "game.json").edition is AMIGA_2_0
    for to in ("amiga-2.0", "amiga-2.2w", "adf") if rules != editions.DEFAULT else ():
        with pytest.raises(EmpireError, match=f"has the {rules} rules"):
            convert(path, tmp_path / "export", to=to, allow_loss=True)
    if rules == LANGSTON:
        with pytest.raises(EmpireError, match="agribusiness"):
            convert(path, tmp_path / "game.dump")
        damaged = (tmp_path / "game.json").read_text().replace("no sector attacks", "no fishing")
        (tmp_path / "damaged.json").write_text(damaged)
        with pytest.raises(EmpireError, match=r"langston\.treaties is damaged"):
            convert(tmp_path / "damaged.json", tmp_path / "damaged.db")
