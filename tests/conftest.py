import os
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The recordings, worlds and original text that are kept beside the project."""
    if not (SHARED / "recordings").is_dir():
        pytest.skip("the reference material is not at ../shared")
    return SHARED


def pytest_configure(config):
    # A developer's own setting must not change what the tests see.
    os.environ.pop("EMPIRE_ORIGINAL", None)
