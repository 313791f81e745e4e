import pytest

from empire_port.editions.langston import weather
from support.editions import FIRST, LANGSTON, edition_table


@pytest.fixture
def sky(monkeypatch):
    """Langston's weather follows the clock. This holds it at a dead calm, or with a low at one place."""

    def hold(row=0, column=0, barometer=728):
        held = weather.Sky(weather.Centre(16, 16, 0), weather.Centre(row, column, barometer - 728))
        monkeypatch.setattr(weather, "sky_at", lambda *_: held)

    hold()
    return hold


@pytest.fixture
def first():
    return edition_table(FIRST)


@pytest.fixture
def langston(sky):
    return edition_table(LANGSTON)


@pytest.fixture(params=[FIRST, LANGSTON])
def either(request, sky):
    return edition_table(request.param)
