"""Writing a result so that it appears whole or not at all, and overwrites nothing by accident."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from empire_formats.containers import reporting_os_errors
from empire_formats.editions import Files
from empire_formats.errors import EmpireError

_PLAIN_NAME = re.compile(r"(?!\.\.?$)[^/\\:\0-\x1f\x7f-\x9f\ud800-\udfff]{1,120}")


def is_plain_name(name: str) -> bool:
    """Whether a file of this name stays inside its folder, on every system."""
    return _PLAIN_NAME.fullmatch(name) is not None


def refuse_existing(path: Path) -> None:
    if os.path.lexists(path):
        raise EmpireError(f"{path} already exists; choose another name, or move it away first")


def write_file(path: Path, data: bytes) -> None:
    refuse_existing(path)
    with _staged(path) as staged:
        _write_durably(staged, data)
        try:
            os.link(staged, path)
        except OSError:
            # The name was taken meanwhile, or this file system has no links.
            refuse_existing(path)
            staged.rename(path)


def replace_file(path: Path, data: bytes) -> None:
    with _staged(path) as staged:
        _write_durably(staged, data)
        staged.replace(path)


def write_folder(path: str | os.PathLike[str], files: Files) -> None:
    """Write the files as a new folder. An empty folder of that name may exist."""
    path = Path(path)
    for name in files:
        if not is_plain_name(name):
            raise EmpireError(f"{name!r} is not a plain file name")
    with _staged(path) as staged:
        if not path.is_dir() or path.is_symlink() or any(path.iterdir()):
            refuse_existing(path)
        staged.mkdir()
        for name, data in files.items():
            _write_durably(staged / name, data)
        if os.name == "nt" and path.is_dir():
            path.rmdir()
        staged.rename(path.absolute())


@contextmanager
def _staged(path: Path) -> Iterator[Path]:
    with reporting_os_errors("write", path):
        staging = Path(tempfile.mkdtemp(prefix=".empire-", dir=path.absolute().parent))
        try:
            yield staging / "new"
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def _write_durably(path: Path, data: bytes) -> None:
    with path.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
