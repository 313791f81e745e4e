"""Tar archives, in which Unix tapes such as Langston's are passed round."""

import io
import tarfile
from functools import partial

from empire_formats.containers.member import DamagedMember, Listing, Member, split_path


def list_tar(data: bytes, label: str) -> Listing:
    listing = Listing(label)
    try:
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
            for entry in archive:
                path = split_path(entry.name)
                listing.count_entry(len(path))
                if path and entry.isreg() and not entry.issparse():
                    listing.members.append(Member(path, entry.size, partial(_extract, data, entry, label)))
    except (tarfile.TarError, ValueError, RecursionError) as error:
        listing.damage.append(f"{label}: expected a whole tar archive ({error})")
    return listing


def _extract(data: bytes, entry: tarfile.TarInfo, label: str) -> bytes:
    content = data[entry.offset_data : entry.offset_data + entry.size]
    if len(content) < entry.size:
        raise DamagedMember(f"{label}: {entry.name}: expected {entry.size} bytes, but it ends", content)
    return content
