from typing import NamedTuple

import pytest

from empire_bridge.cli.main import main
from support.saves import put, small_game


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def empire(capsys, tmp_path, monkeypatch):
    """Run the command line in the test's folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return Ran(main([*map(str, arguments)]), *capsys.readouterr())

    return run


@pytest.fixture
def folder(tmp_path):
    return put(tmp_path / "old", small_game())
