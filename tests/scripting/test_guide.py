"""`/guide`, followed to the letter at a person's seat."""

import os
import re

import pytest

from empire_bridge.games.solo import begin
from empire_bridge.scripting.guide import advise
from empire_bridge.turns import victory
from empire_formats.enums import SectorType
from empire_port.events import Line


class Newcomer:
    """Reads the guide's words on the screen, and types what they say."""

    def __init__(self, world):
        self.world, self.commands, self.started = world, 0, world.game.now()
        self.seat = world.access.sit(1, local=True)

    @property
    def etus(self):
        return (self.world.game.now() - self.started) // self.world.game.records.world().seconds_per_etu

    def type(self, line):
        return self.seat.send(Line(line)).text

    def follow(self):
        words = " ".join(self.type("/guide").split())
        advice = advise(self.seat)
        assert f"Type: {advice.command}" in words
        said = self.type(advice.command)
        for answer in advice.answers:
            assert re.search(rf"[Aa]nswer (\w+, then )*{answer}\b", words)
            if not self.seat.answer.at_command:
                said += self.type(answer)
        while self.seat.answer.prompt and not self.seat.answer.at_command:
            said += self.type("")  # as after a storm has stopped a move short
        self.commands += 1
        return said


@pytest.fixture
def solo(new_world):
    def start(seed=1, rivals=0):
        world = new_world(seed, solo_rivals=rivals)
        world.access.call(begin, name="Avalon", strength="easy")
        return Newcomer(world)

    return start


@pytest.mark.parametrize("seed", range(1, 11))
def test_whoever_follows_it_gets_an_income_a_harbor_and_a_ship(solo, seed):
    newcomer = solo(seed)
    world, has_earned = newcomer.world, False
    while not (has_earned and world.ships_of(1)):
        newcomer.follow()
        has_earned |= any(getattr(each, "reason", "") == "contracts" for each in newcomer.seat.sightings)
        assert world.countries()[1].money > 0
        assert newcomer.commands <= 150 and newcomer.etus <= 600
    print(f"seed {seed}: {newcomer.commands} commands, {newcomer.etus} ETUs")
    assert SectorType.HARBOR in {each.type for each in world.sectors_of(1)}


@pytest.mark.skipif("EMPIRE_GUIDED_GAMES" not in os.environ, reason="slow: set EMPIRE_GUIDED_GAMES=N")
@pytest.mark.parametrize("seed", range(1, 1 + int(os.environ.get("EMPIRE_GUIDED_GAMES", "1"))))
def test_whoever_follows_it_beats_the_usual_rivals(solo, seed):
    newcomer = solo(seed, rivals=3)
    while not victory.victory_notice(newcomer.world.game):
        newcomer.follow()
        assert newcomer.world.countries()[1].money > 0
        assert newcomer.commands <= 1000
    print(f"seed {seed}: {newcomer.commands} commands, {newcomer.etus} ETUs")
    assert victory.victory_notice(newcomer.world.game).startswith("Avalon has won")


def test_it_is_on_at_first_only_in_a_solo_game_and_remembers_its_switch(solo, world):
    assert "Guide" not in world.access.sit(1, local=True).answer.text
    newcomer = solo()
    assert "Type:  map" in newcomer.seat.answer.text
    assert "Type:  census" in newcomer.type("map -3:3,-3:4")
    assert "Guide" not in newcomer.type("/guide off") + newcomer.type("nation")
    newcomer.type("bye")
    again = Newcomer(newcomer.world)
    assert "Guide" not in again.seat.answer.text
    assert again.type("/guide on").count("Type:  census") == 1


@pytest.mark.parametrize(
    ("line", "explanation"),
    [
        ("quit", "word for that is `bye`"),
        ("power", "`power force`"),
        ("de", "type more of it"),
        ("census 9,9", "None of your sectors is there"),
        ("Census", "small letters"),
    ],
)
def test_it_explains_a_refusal_once(solo, line, explanation):
    newcomer = solo()
    assert explanation in " ".join(newcomer.type(line).split())
    assert explanation not in " ".join(newcomer.type("nation").split())


def test_it_warns_before_btus_or_money_run_out_but_only_of_what_the_screen_has_shown(solo):
    newcomer = solo()
    game = newcomer.world.game
    game.apply(game.records.pay(1, -4700))
    assert not advise(newcomer.seat).warnings
    newcomer.type("country")
    assert "You have only $300." in newcomer.type("nation")
    said = [newcomer.type("map 0,0") for _ in range(85)]
    assert "BTUs." not in said[0] and "You have only 11 BTUs." in said[-1]
    assert advise(newcomer.seat).as_data().keys() == {"title", "command", "why", "warnings"}


def test_under_other_rules_it_says_so(new_world):
    world = new_world(rules="amiga-1.0")
    seat = world.access.sit(0, local=True)
    assert "knows only the amiga-2.0 rules" in seat.send(Line("/guide on")).text
    assert seat.send(Line("country")).at_command
