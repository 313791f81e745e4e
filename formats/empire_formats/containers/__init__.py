"""Folders, archives and disk images, recognised by their content. No file is unpacked under its own name."""

import io
import mmap
import os
import re
import tempfile
import zlib
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from empire_formats.containers.lha import LONGEST_EXTRACTOR, lha_start, list_lha
from empire_formats.containers.member import FLOPPY_BYTES, DamagedMember, Listing, Member, Unreadable
from empire_formats.errors import EmpireError, reporting_os_errors
from empire_formats.host_names import amiga_name
from empire_formats.limits import (
    MAX_ARCHIVE_BYTES,
    MAX_DISK_BYTES,
    MAX_FILE_BYTES,
    MEGABYTE,
    LimitExceeded,
    check_size,
)

__all__ = ["DamagedMember", "Listing", "Member", "list_container", "open_nested", "read_file"]

_GZIP = b"\x1f\x8b\x08"
_NESTED_NAME = re.compile(r".*\.(ad[fz]|hd[fz]|(ad|hd)f\.gz|lha|lz[hsx]|run|zip|dms|ipf)", re.I | re.DOTALL)
_UNREADABLE = {
    b"DMS!": "a DMS archive; unpack it to an ADF first, with xdms",
    b"LZX": "an LZX archive; unpack it first, with unlzx",
    b"7z\xbc\xaf": "a 7-Zip archive; unpack it first",
    b"Rar!\x1a": "a RAR archive; unpack it first",
    b"UAE-1ADF": "an extended ADF of raw tracks; save it as a standard ADF first",
    b"CAPS\0": "an IPF image of raw tracks; save it as a standard ADF first",
}
_FILE_SYSTEM = re.compile(rb"(DOS|PFS|PDS|SFS|AFS)[\0-\7]")
# A PC's partition table: four entries, each marked as the one to boot or not, and the signature.
_MBR = re.compile(rb".{446}(?!\0{64})(?:[\0\x80].{15}){4}\x55\xaa", re.DOTALL)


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
            return _list_file(file, str(path))


def open_nested(listing: Listing) -> Listing:
    """The same listing, with each archive or disk image in it shown as a folder. It goes one level down."""
    opened = Listing(listing.label, damage=list(listing.damage), unreadable=list(listing.unreadable))
    packed = [member for member in listing.members if _NESTED_NAME.fullmatch(member.name)]
    check_size(f"the archives in {listing.label}", sum(member.size for member in packed), MAX_ARCHIVE_BYTES)
    opened.members = [member for member in listing.members if not _NESTED_NAME.fullmatch(member.name)]
    for outer in packed:
        try:
            inner = _list_file(io.BytesIO(outer.read()), f"{listing.label}: {outer}")
        except LimitExceeded:
            raise
        except EmpireError as error:
            (opened.unreadable if isinstance(error, Unreadable) else opened.damage).append(str(error))
            continue
        if inner is None:
            opened.members.append(outer)
            continue
        opened.damage += inner.damage
        opened.unreadable += inner.unreadable
        opened.bytes_in_memory += inner.bytes_in_memory
        opened.bytes_on_disk += inner.bytes_on_disk
        check_size(f"the archives in {listing.label}", opened.bytes_in_memory, MAX_ARCHIVE_BYTES)
        check_size(f"the hard disks in {listing.label}", opened.bytes_on_disk, MAX_DISK_BYTES)
        for member in inner.members:
            opened.count_entry(len(member.path))
            opened.members.append(replace(member, path=outer.path + member.path))
    return opened


def _list_file(file: BinaryIO, label: str, may_be_gzipped: bool = True) -> Listing | None:
    head, size = file.read(LONGEST_EXTRACTOR), file.seek(0, os.SEEK_END)
    file.seek(0)
    for magic, advice in _UNREADABLE.items():
        if head.startswith(magic):
            raise Unreadable(f"{label} is {advice}")
    if head.startswith(_GZIP) and may_be_gzipped:
        return _list_gzipped(file, label)
    if _is_disk(head):
        from empire_formats.containers.disk import list_disk

        if isinstance(file, io.BytesIO):
            return replace(list_disk(file.getvalue(), label), bytes_in_memory=size)
        # A hard disk may be gigabytes long, and only a few of its blocks are wanted.
        return list_disk(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), label)
    if head.startswith(b"ustar", 257):
        from empire_formats.containers.tar import list_tar

        check_size(label, size, MAX_ARCHIVE_BYTES)
        return replace(list_tar(file.read(), label), bytes_in_memory=size)
    if (start := lha_start(head)) is None and not _is_zip(head) and size != FLOPPY_BYTES:
        return None
    check_size(label, size, MAX_ARCHIVE_BYTES)
    listing: Listing | None
    if start is not None:
        listing = list_lha(file.read(), start, label)
    elif _is_zip(head):
        from empire_formats.containers.zip import list_zip

        listing = list_zip(file.read(), label)
    else:
        from empire_formats.containers.disk import list_unmarked_floppy

        listing = list_unmarked_floppy(file.read(), label)
    return listing and replace(listing, bytes_in_memory=size)


def _is_zip(head: bytes) -> bool:
    return head.startswith((b"PK\3\4", b"PK\5\6"))


def _is_disk(head: bytes) -> bool:
    partitioned = _MBR.match(head) or any(head.startswith(b"RDSK\0", block * 512) for block in range(16))
    return bool(_FILE_SYSTEM.match(head) or (partitioned and not _is_zip(head) and lha_start(head) is None))


def _list_gzipped(file: BinaryIO, label: str) -> Listing | None:
    """A hard disk goes to a nameless temporary file, in which its empty stretches take no room."""
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 16)

    def unpacked(most: int) -> bytes:
        chunk = b""
        while (
            len(chunk) < most
            and not unpacker.eof
            and (packed := unpacker.unconsumed_tail or file.read(MEGABYTE))
        ):
            try:
                chunk += unpacker.decompress(packed, most - len(chunk))
            except zlib.error as error:
                raise EmpireError(f"{label}: expected sound gzip data ({error})") from None
        return chunk

    chunk = unpacked(MAX_FILE_BYTES + 1)
    if len(chunk) <= MAX_FILE_BYTES or not _is_disk(chunk):
        check_size(f"{label}, unpacked", len(chunk), MAX_FILE_BYTES)
        return _list_file(io.BytesIO(chunk), label, may_be_gzipped=False)
    with reporting_os_errors("unpack", label), tempfile.TemporaryFile() as image:
        while chunk:
            if chunk == bytes(len(chunk)):
                image.seek(len(chunk), os.SEEK_CUR)
            else:
                image.write(chunk)
            check_size(f"{label}, unless you gunzip it first", image.tell(), MAX_DISK_BYTES)
            chunk = unpacked(MEGABYTE)
        size = image.tell()
        image.write(b"\0")  # so that a last empty stretch is part of the file
        image.seek(0)
        listing = _list_file(image, label)
        return listing and replace(listing, bytes_on_disk=size)


def _list_folder(folder: Path, inside: tuple[str, ...], listing: Listing) -> None:
    with os.scandir(folder) as entries:
        for entry in entries:
            path = (*inside, amiga_name(entry.name))
            listing.count_entry(len(path))
            if entry.is_file():
                read = partial(read_file, folder / entry.name, MAX_ARCHIVE_BYTES)
                listing.members.append(Member(path, entry.stat().st_size, read))
            elif entry.is_dir(follow_symlinks=False) and entry.name != ".git" and os.access(entry, os.R_OK):
                _list_folder(folder / entry.name, path, listing)
