import os
import signal
from pathlib import Path

import pytest

from empire_port.text import Wording
from support.away import Realm

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The recordings, worlds and original text that are kept beside the project."""
    if not (SHARED / "recordings").is_dir():
        pytest.skip("the reference material is not at ../shared")
    return SHARED


@pytest.fixture
def realm(tmp_path):
    with Realm(tmp_path / "game.db") as realm:
        yield realm


def pytest_configure(config):
    # A developer's own setting must not change what the tests see.
    os.environ.pop("EMPIRE_ORIGINAL", None)
    # Nor must `nohup` or `&`: a child inherits an ignored signal, but not a handler.
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)
    if folder := os.environ.get("EMPIRE_PRINTED"):
        note_printed_messages(config, Path(folder))


def note_printed_messages(config, folder):
    """For `tools/coverage_report.py`: each test process lists the catalogue messages that it rendered."""
    printed, render = set(), Wording.render

    def noting(self, message, /, **slots):
        printed.add(message)
        return render(self, message, **slots)

    Wording.render = noting
    config.add_cleanup(lambda: (folder / str(os.getpid())).write_text("\n".join(printed)))
