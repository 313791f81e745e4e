"""ZIP archives."""

import io
import zipfile
import zlib
from functools import partial

from empire_formats.containers.member import DamagedMember, Listing, Member, split_path
from empire_formats.errors import EmpireError
from empire_formats.limits import MAX_ENTRIES, check_count

_DIRECTORY_ENTRY = b"PK\1\2"
_FAILURES = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    OSError,
    OverflowError,
    ValueError,
)


def list_zip(data: bytes, label: str) -> Listing:
    # zipfile builds its whole directory at once, so the entries are counted first.
    check_count(label, data.count(_DIRECTORY_ENTRY), MAX_ENTRIES, "files and folders")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _FAILURES as error:
        raise EmpireError(
            f"{label}: expected a ZIP directory at the end of the file ({error}). "
            "If it was cut short, `zip -FF` can rebuild one."
        ) from None
    listing = Listing(label)
    for entry in archive.infolist():
        path = split_path(entry.filename)
        listing.count_entry(len(path))
        if path and not entry.filename.endswith(("/", "\\")):
            listing.members.append(Member(path, entry.file_size, partial(_extract, archive, entry, label)))
    return listing


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, label: str) -> bytes:
    place = f"{label}: {entry.filename}"
    if entry.flag_bits & 1:
        raise EmpireError(f"{place} is encrypted; unpack the archive first")
    # zipfile puts no bound on the memory that its other methods use.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise EmpireError(f"{place} is neither stored nor deflated; unpack the archive first")
    content = bytearray()
    try:
        with archive.open(entry) as stream:
            while chunk := stream.read(4096):
                content += chunk
    except _FAILURES as error:
        raise DamagedMember(
            f"{place}: expected {entry.file_size} sound bytes ({error})", bytes(content)
        ) from None
    return bytes(content)
