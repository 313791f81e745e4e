"""Folders, archives and disk images, recognised by their content. Nothing is ever unpacked to disk."""

import mmap
import os
import re
import zlib
from dataclasses import replace
from functools import partial
from pathlib import Path

from empire_formats.containers.lha import is_lha, list_lha
from empire_formats.containers.member import FLOPPY_BYTES, DamagedMember, Listing, Member
from empire_formats.errors import EmpireError, reporting_os_errors
from empire_formats.limits import MAX_ARCHIVE_BYTES, MAX_FILE_BYTES, LimitExceeded, check_size

__all__ = [
    "DamagedMember",
    "Listing",
    "Member",
    "list_container",
    "open_nested",
    "read_file",
]

_HEAD_BYTES = 16 * 512
_GZIP = b"\x1f\x8b\x08"
_NESTED_NAME = re.compile(r".*\.(adf|adz|hdf|lha|lzh|zip)", re.IGNORECASE | re.DOTALL)
_UNREADABLE = {
    b"DMS!": "a DMS archive; unpack it to an ADF first, with xdms",
    b"LZX": "an LZX archive; unpack it first, with unlzx",
    b"UAE-1ADF": "an extended ADF of raw tracks; save it as a standard ADF first",
    b"CAPS\0": "an IPF image of raw tracks; save it as a standard ADF first",
}


def read_file(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    with reporting_os_errors("read", path), path.open("rb") as file:
        check_size(str(path), os.fstat(file.fileno()).st_size, limit)
        data = file.read(limit + 1)
    check_size(str(path), len(data), limit)
    return data


def list_container(path: Path) -> Listing | None:
    """The files in a folder, archive or disk image, or None for any other file."""
    with reporting_os_errors("read", path):
        if path.is_dir():
            listing = Listing(str(path))
            _list_folder(path, (), listing)
            return listing
        if path.exists() and not path.is_file():
            raise EmpireError(f"{path} is neither a file nor a folder")
        with path.open("rb") as file:
            head, size = file.read(_HEAD_BYTES), os.fstat(file.fileno()).st_size
            if _is_disk(head):
                from empire_formats.containers.disk import list_disk

                # A hard disk may be gigabytes long, and only a few of its blocks are wanted.
                return list_disk(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), str(path))
    for magic, advice in _UNREADABLE.items():
        if head.startswith(magic):
            raise EmpireError(f"{path} is {advice}")
    if is_lha(head) or _is_zip(head) or head.startswith(_GZIP) or size == FLOPPY_BYTES:
        return _list_bytes(read_file(path, MAX_ARCHIVE_BYTES), str(path))
    return None


def open_nested(listing: Listing) -> Listing:
    """The same listing, with each archive or disk image in it shown as a folder. It goes one level down."""
    opened = Listing(listing.label, damage=list(listing.damage))
    packed = [member for member in listing.members if _NESTED_NAME.fullmatch(member.name)]
    check_size(f"the archives in {listing.label}", sum(member.size for member in packed), MAX_ARCHIVE_BYTES)
    opened.members = [member for member in listing.members if not _NESTED_NAME.fullmatch(member.name)]
    room = MAX_ARCHIVE_BYTES
    for outer in packed:
        try:
            data = _gunzip(outer.read(), str(outer))
            room -= len(data)
            check_size(f"the archives in {listing.label}", MAX_ARCHIVE_BYTES - room, MAX_ARCHIVE_BYTES)
            inner = _list_bytes(data, f"{listing.label}: {outer}")
        except LimitExceeded:
            raise
        except EmpireError as error:
            opened.damage.append(str(error))
            continue
        if inner is None:
            opened.members.append(outer)
            continue
        opened.damage += inner.damage
        for member in inner.members:
            opened.count_entry(len(member.path))
            opened.members.append(replace(member, path=outer.path + member.path))
    return opened


def _is_zip(head: bytes) -> bool:
    return head.startswith((b"PK\3\4", b"PK\5\6"))


def _is_disk(head: bytes) -> bool:
    partitioned = any(head.startswith(b"RDSK\0", offset) for offset in range(0, _HEAD_BYTES, 512))
    return re.match(rb"DOS[\0-\7]", head) is not None or (
        partitioned and not _is_zip(head) and not is_lha(head)
    )


def _gunzip(data: bytes, label: str) -> bytes:
    if not data.startswith(_GZIP):
        return data
    try:
        data = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(data, MAX_FILE_BYTES + 1)
    except zlib.error as error:
        raise EmpireError(f"{label}: expected sound gzip data ({error})") from None
    check_size(f"{label}, unpacked", len(data), MAX_FILE_BYTES)
    return data


def _list_bytes(data: bytes, label: str) -> Listing | None:
    data = _gunzip(data, label)
    if is_lha(data):
        return list_lha(data, label)
    if _is_zip(data):
        from empire_formats.containers.zip import list_zip

        return list_zip(data, label)
    if _is_disk(data):
        from empire_formats.containers.disk import list_disk

        return list_disk(data, label)
    if len(data) == FLOPPY_BYTES:
        from empire_formats.containers.disk import list_unmarked_floppy

        return list_unmarked_floppy(data, label)
    return None


def _list_folder(folder: Path, inside: tuple[str, ...], listing: Listing) -> None:
    with os.scandir(folder) as entries:
        for entry in entries:
            path = (*inside, entry.name)
            listing.count_entry(len(path))
            if entry.is_file():
                read = partial(read_file, folder / entry.name, MAX_ARCHIVE_BYTES)
                listing.members.append(Member(path, entry.stat().st_size, read))
            elif entry.is_dir(follow_symlinks=False) and entry.name != ".git" and os.access(entry, os.R_OK):
                _list_folder(folder / entry.name, path, listing)
