"""Writing a result so that it appears whole or not at all, and overwrites nothing by accident."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from empire_formats.errors import EmpireError, reporting_os_errors
from empire_formats.host_names import host_name

_PLAIN_NAME = re.compile(r"(?!\.\.?$)[^/\\:\0-\x1f\x7f-\x9f\ud800-\udfff]{1,120}")


def is_plain_name(name: str) -> bool:
    """Whether a file of this name stays inside its folder, on every system."""
    return _PLAIN_NAME.fullmatch(name) is not None


def refuse_existing(path: Path) -> None:
    if os.path.lexists(path):
        raise EmpireError(f"{path} already exists; choose another name, or move it away first")


@contextmanager
def drafted(path: Path, *, overwrite: bool = False) -> Iterator[Path]:
    """A name at which to make a file or a folder. Once it is complete and on the disk, it becomes `path`."""
    if not overwrite:
        refuse_existing(path)
    with reporting_os_errors("write", path):
        staging = Path(tempfile.mkdtemp(prefix=".empire-", dir=path.absolute().parent))
        try:
            yield (draft := staging / "new")
            for each in (*draft.glob("*"), draft):
                _sync(each)
            if overwrite:
                draft.replace(path.absolute())
            else:
                _rename_without_replacing(draft, path)
            _sync(staging.parent)
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def write_file(path: Path, data: bytes) -> None:
    with drafted(path) as draft:
        draft.write_bytes(data)


def replace_file(path: Path, data: bytes) -> None:
    with drafted(path, overwrite=True) as draft:
        draft.write_bytes(data)


def write_folder(path: str | os.PathLike[str], files: Mapping[str, bytes]) -> None:
    """Write the files as a new folder. An empty folder of that name may exist."""
    path = Path(path)
    for name in files:
        if not is_plain_name(name):
            raise EmpireError(f"{name!r} is not a plain file name")
    with reporting_os_errors("write", path):
        is_empty = path.is_dir() and not path.is_symlink() and not any(path.iterdir())
    with drafted(path, overwrite=is_empty) as draft:
        draft.mkdir()
        for name, data in files.items():
            (draft / host_name(name)).write_bytes(data)
        if os.name == "nt" and is_empty:
            path.rmdir()


def _rename_without_replacing(draft: Path, path: Path) -> None:
    try:
        os.link(draft, path)
    except OSError:
        # The name was taken meanwhile, or this is a folder, or the file system has no links.
        refuse_existing(path)
        draft.rename(path)


def _sync(path: Path) -> None:
    if not path.is_dir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())
        return
    with suppress(OSError):  # Windows and some network disks cannot sync a folder
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
