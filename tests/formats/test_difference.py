import random

from empire_formats.difference import describe_differences
from empire_formats.enums import SectorType
from support.saves import edited, small_game, telegram


def described(**changed):
    return [str(each) for each in describe_differences(small_game(), small_game() | changed)]


def test_a_difference_names_file_record_and_field():
    changed = edited(small_game(), "empire.sector", 18, type=SectorType.BANK, bundles=[0, 0, 0, 0, 0, 0, 3])
    changed = edited(changed, "empire.country", 1, money=-4)
    assert described(**changed) == [
        "empire.country, country 1, money: expected 5000, found -4",
        "empire.sector, sector 1,2, type: expected wilderness, found bank",
        "empire.sector, sector 1,2, bundles[6]: expected 0, found 3",
    ]


def test_telegrams_text_and_missing_files():
    assert described(**{"prop.4453": telegram(b"We are loosing\n"), "empire.log": b"x"}) == [
        "empire.log: expected no file, found 1 bytes",
        r"prop.4453, telegram 0, text: expected 'We are winning\n\x00', found 'We are loosing\n\x00'",
    ]


def test_equal_games_have_no_differences_and_every_changed_byte_makes_one():
    game, chance = small_game() | {"empire.log": b"one\r\ntwo\n"}, random.Random(1)
    assert describe_differences(game, dict(game)) == []
    for name, data in game.items():
        for offset in chance.sample(range(len(data)), min(len(data), 120)):
            flipped = data[:offset] + bytes([data[offset] ^ 0x40]) + data[offset + 1 :]
            for other in (flipped, data[:offset]):
                differences = describe_differences(game, game | {name: other})
                assert {each.file for each in differences} == {name}
                assert all(each.expected != each.actual for each in differences)
