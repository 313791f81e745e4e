import pytest

from support.away import Realm


@pytest.fixture
def realm(tmp_path):
    with Realm(tmp_path / "game.db") as realm:
        yield realm
