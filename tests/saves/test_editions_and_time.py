from datetime import datetime

import pytest

from empire_bridge.saves import convert, load
from empire_formats import clock, records_2_2w
from empire_formats.editions import AMIGA_2_0, AMIGA_2_2W
from empire_formats.enums import NewsType, SectorType
from empire_formats.errors import EmpireError
from empire_formats.records import PowerHead, TelegramHead
from empire_formats.times import last_activity, shift_days
from support.saves import MARCH_1990, edited, files_in, made, put, random_game, small_game

DAY = 48 * 1800


def news(record_type, *verbs):
    return b"".join(made(record_type, time=MARCH_1990, type=verb) for verb in verbs)


@pytest.fixture
def later(folder, tmp_path):
    """The small game as 2.2w would hold it, with things that 2.0 lacks."""
    convert(folder, tmp_path / "plain", "amiga-2.2w")
    files = edited(files_in(tmp_path / "plain"), "empire.world", 0, AMIGA_2_2W, last_winner="Zed")
    files = edited(files, "empire.country", 1, AMIGA_2_2W, compressed_maps=True)
    files = edited(files, "empire.sector", 1, AMIGA_2_2W, type=records_2_2w.SectorType.BOOT_CAMP)
    return put(tmp_path / "later", files | {"news.4453": news(AMIGA_2_2W.news, 37, 38, 41, 42, 44)})


def test_2_0_goes_to_2_2w_and_back_with_its_news_renumbered(tmp_path):
    files = small_game() | {"news.4453": news(AMIGA_2_0.news, 37, 38, 39)}
    convert(put(tmp_path / "old", files), tmp_path / "new", "amiga-2.2w")
    save = load(tmp_path / "new")
    assert (save.edition, len(save.files["empire.world"]), save.countries[1].password) == (
        AMIGA_2_2W,
        558,
        "secret",
    )
    assert save.files["news.4453"] == news(AMIGA_2_2W.news, 37, 42, 41)
    convert(tmp_path / "new", tmp_path / "back", "amiga-2.0")
    assert files_in(tmp_path / "back") == files


def test_a_long_password_is_a_loss_that_needs_the_flag(tmp_path):
    source = put(tmp_path / "old", edited(small_game(), "empire.country", 1, password="seventeen-letters"))
    with pytest.raises(EmpireError, match="country 1's password: it is cut to 16 characters") as refusal:
        convert(source, tmp_path / "new", "amiga-2.2w")
    assert "seventeen" not in str(refusal.value)
    assert not (tmp_path / "new").exists()
    convert(source, tmp_path / "new", "amiga-2.2w", allow_loss=True)
    assert load(tmp_path / "new").countries[1].password == "seventeen-letter"


def test_what_2_0_lacks_is_listed(later, tmp_path):
    with pytest.raises(EmpireError, match="--allow-loss"):
        convert(later, tmp_path / "new", "amiga-2.0")
    assert convert(later, tmp_path / "new", "amiga-2.0", allow_loss=True).lost == [
        "the world's last_winner ('Zed')",
        "country 1's compressed_maps (True)",
        "boot camps (1): they become urban sectors, with at most 127 military",
        "news items (2) of kinds that 2.0 lacks: reborn, sunk_by_torpedo",
    ]
    save = load(tmp_path / "new")
    assert (save.sectors[1].type, save.sectors[1].bundles[:2]) == (SectorType.URBAN, [64, 90])
    verbs = NewsType.DESTROYED, NewsType.DESTROYED_BY_HURRICANE, NewsType.DESTROYED_BY_PLAGUE
    assert save.files["news.4453"] == news(AMIGA_2_0.news, *verbs)


def test_a_live_game_remembers_what_2_0_lacks_but_no_clear_password(later, tmp_path):
    with pytest.raises(EmpireError, match="boot camps"):
        convert(later, tmp_path / "live")
    convert(later, tmp_path / "live", allow_loss=True)
    assert not any(form in (tmp_path / "live").read_bytes() for form in (b"secret", b"secret".hex().encode()))
    convert(tmp_path / "live", tmp_path / "disk.adf")
    back = load(tmp_path / "disk.adf")
    assert (back.edition, back.world.last_winner, back.countries[1].compressed_maps) == (
        AMIGA_2_2W,
        "Zed",
        True,
    )
    for name in ("empire.sector", "news.4453"):
        assert back.files[name] == files_in(later)[name]


def test_an_import_moves_every_time_by_whole_days_to_just_before_now(folder, tmp_path):
    done = convert(folder, tmp_path / "live", clear_passwords=True)
    now = clock.from_datetime(datetime.now())
    save = load(tmp_path / "live")
    days = save.settings.extras["days_shifted"]
    then = MARCH_1990 + days * DAY
    assert 0 <= now - then < DAY + 60
    assert f"forward by {days:,} game days" in done.notes[0]
    [loan], item = (
        AMIGA_2_0.read(save.files, "empire.loan"),
        AMIGA_2_0.read(save.files, f"news.{then // DAY}")[2],
    )
    assert {
        save.world.created,
        save.world.last_run,
        save.countries[1].last_on,
        save.sectors[1].last_update,
        save.ships[1].last_update,
        loan.last_payment,
        loan.due - 10 * DAY,
        item.time,
        PowerHead.codec.decode(save.files["empire.power"]).time,
        TelegramHead.codec.decode(save.files["telegrams.01"], 17).time,
        TelegramHead.codec.decode(save.files[f"prop.{then // DAY}"]).time,
    } == {then}
    assert {save.countries[0].last_on, save.sectors[0].last_update, save.world.weather.last_update} == {0}
    assert f"back by {days:,} game days" in convert(tmp_path / "live", tmp_path / "out", "amiga-2.0").notes[0]


def test_the_shift_can_be_declined_or_asked_for(folder, tmp_path):
    convert(folder, tmp_path / "live", clear_passwords=True, time="keep")
    assert load(tmp_path / "live").files == small_game()
    convert(folder, tmp_path / "today", "amiga-2.0", time="now")
    assert clock.from_datetime(datetime.now()) - load(tmp_path / "today").world.last_run < DAY + 60


def test_weather_worked_out_ahead_and_a_loans_due_date_are_not_activity():
    weather = AMIGA_2_0.read_world(small_game()).weather
    weather.last_update = MARCH_1990 + 1799
    assert last_activity(edited(small_game(), "empire.world", 0, weather=weather), AMIGA_2_0) == MARCH_1990


def test_the_weathers_time_moves_too(shared):
    files = load(shared / "saves/played-32").files
    before, after = (AMIGA_2_0.read_world(each).weather for each in (files, shift_days(files, AMIGA_2_0, 3)))
    assert after.last_update == before.last_update + 3 * DAY


@pytest.mark.parametrize("seed", range(10))
def test_any_shift_can_be_undone(seed):
    files = random_game(seed, AMIGA_2_0)
    shifted = shift_days(files, AMIGA_2_0, 13_000 + seed)
    assert shifted != files
    assert shift_days(shifted, AMIGA_2_0, -13_000 - seed) == files
