from typing import NamedTuple

import pytest

from empire_bridge.cli.main import main


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def empire(capsys):
    def run(*arguments):
        status = main(list(map(str, arguments)))
        return Run(status, *capsys.readouterr())

    return run
