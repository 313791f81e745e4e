"""Amiga disk images: floppies (ADF), and hard disks (HDF) with or without a partition table.

amitools decodes the blocks. The walk over them is ours, since a worn disk may have loops and holes, and
one bad file must not hide the others.
"""

import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from mmap import mmap
from typing import Any

from amitools.fs import DosType
from amitools.fs.ADFSVolume import ADFSVolume
from amitools.fs.blkdev.ADFBlockDevice import ADFBlockDevice
from amitools.fs.block.Block import Block
from amitools.fs.block.FileDataBlock import FileDataBlock
from amitools.fs.block.FileHeaderBlock import FileHeaderBlock
from amitools.fs.block.FileListBlock import FileListBlock
from amitools.fs.block.rdb.PartitionBlock import PartitionBlock
from amitools.fs.block.rdb.RDBlock import RDBlock
from amitools.fs.block.RootBlock import RootBlock
from amitools.fs.block.UserDirBlock import UserDirBlock
from amitools.fs.FSError import NO_FREE_BLOCKS, FSError
from amitools.fs.FSString import FSString

from empire_formats.containers.member import FLOPPY_BYTES, DamagedMember, Listing, Member, Unreadable
from empire_formats.errors import EmpireError

_FLOPPY_ROOTS = (880, 1760)
_LARGEST_SEARCHED = 3520  # the blocks of a high-density floppy
_ENTRY_KINDS = {Block.ST_FILE: FileHeaderBlock, Block.ST_USERDIR: UserDirBlock}
_OFS_HEADER_BYTES = 24
_LONGEST_NAME = 30
_MBR_TYPES = (0x76, 0x30)  # of a partition that holds a whole Amiga disk


@dataclass
class _Device:
    """A span of an image, with the interface that amitools' blocks read through."""

    image: bytes | mmap
    start: int
    num_blocks: int
    block_bytes: int = 512
    file_system: str = ""

    @property
    def block_longs(self) -> int:
        return self.block_bytes // 4

    def read_block(self, number: int) -> bytes:
        offset = self.start + number * self.block_bytes
        if number >= self.num_blocks or offset + self.block_bytes > len(self.image):
            raise ValueError
        return self.image[offset : offset + self.block_bytes]


def _is_sound(block: Any) -> bool:
    try:
        block.read()
    except (ValueError, IndexError, TypeError, struct.error, FSError):
        return False
    return bool(block.valid)


def list_disk(image: bytes | mmap, label: str) -> Listing:
    listing = Listing(label)
    for path, device in _volumes(_Device(image, 0, len(image) // 512), listing):
        if image[device.start : device.start + 3] == b"DOS":
            _Volume(device, listing).walk(path)
        elif not device.file_system.startswith("DOS"):  # else it was never formatted
            listing.unreadable.append(
                f"{': '.join([label, *path])} has the file system {device.file_system}, "
                "which cannot be read; in an emulator, copy the game to a folder or an FFS disk"
            )
    return listing


def _volumes(whole: _Device, listing: Listing) -> Iterator[tuple[tuple[str, ...], _Device]]:
    boot = whole.image[:512]
    if boot[:3] in (b"DOS", b"PFS", b"PDS", b"SFS", b"AFS"):
        yield (), replace(whole, file_system=_dos_type_name(boot[:4]))
        return
    disks = [whole]
    if boot.endswith(b"\x55\xaa") and not _rigid_disk_block(whole):
        entries = struct.iter_unpack("<4xB3xII", boot[446:510])
        disks = [
            _Device(whole.image, first * 512, count) for kind, first, count in entries if kind in _MBR_TYPES
        ]
        if not disks:
            raise Unreadable(
                f"{listing.label} has a PC's partition table (MBR) with no Amiga disk in it; "
                "mount it, and give the folder or image that it holds"
            )
    for disk in disks:
        for name, device in _partitions(disk, listing):
            yield (name,), device


def _dos_type_name(dos_type: bytes) -> str:
    return "".join(chr(byte) if 0x20 < byte < 0x7F else str(byte) for byte in dos_type)


def _rigid_disk_block(disk: _Device) -> Any:
    return next(filter(_is_sound, (RDBlock(disk, number) for number in range(16))), None)


def list_unmarked_floppy(image: bytes, label: str) -> Listing | None:
    """A floppy that has lost its boot block, which names the file system. None if it has no root either."""
    device = _Device(image, 0, len(image) // 512)
    if not _is_sound(RootBlock(device, _FLOPPY_ROOTS[0])):
        return None
    is_ofs = any(_is_sound(FileDataBlock(device, number)) for number in range(device.num_blocks))
    return list_disk((b"DOS\0" if is_ofs else b"DOS\1") + image[4:], label)


def _partitions(whole: _Device, listing: Listing) -> Iterator[tuple[str, _Device]]:
    table = _rigid_disk_block(whole)
    if table is None or table.block_size < 256:
        raise EmpireError(f"{listing.label}: expected a sound partition table in the first 16 blocks")
    whole = _Device(whole.image, whole.start, len(whole.image) // table.block_size, table.block_size)
    number, seen = table.part_list, set()
    while number != Block.no_blk and number not in seen:
        seen.add(number)
        listing.count_entry(0)
        partition = PartitionBlock(whole, number)
        if not _is_sound(partition) or not 128 <= partition.dos_env.block_size <= 8192:
            listing.damage.append(f"{listing.label}: expected a partition in block {number}")
            return
        shape = partition.dos_env
        cylinder_bytes = shape.surfaces * shape.blk_per_trk * shape.block_size * 4
        block_bytes = shape.block_size * 4 * min(max(shape.sec_per_blk, 1), 64)
        blocks = (shape.high_cyl - shape.low_cyl + 1) * cylinder_bytes // block_bytes
        start, file_system = whole.start + shape.low_cyl * cylinder_bytes, shape.dos_type.to_bytes(4)
        yield (
            str(partition.drv_name),
            _Device(whole.image, start, blocks, block_bytes, _dos_type_name(file_system)),
        )
        number = partition.next


class _Volume:
    def __init__(self, device: _Device, listing: Listing) -> None:
        self._device = device
        self._listing = listing
        dos_type = int.from_bytes(device.image[device.start : device.start + 4])
        self._is_ffs = DosType.is_ffs(dos_type)
        self._long_names = DosType.is_longname(dos_type)
        self._seen: set[int] = set()
        self._broken: dict[int, tuple[str, ...]] = {}  # folders whose lists of entries are damaged, by block

    def walk(self, prefix: tuple[str, ...]) -> None:
        first = len(self._listing.damage)
        self._walk_root(prefix)
        if self._broken and self._device.num_blocks <= _LARGEST_SEARCHED:
            self._find_strays()
        whole, found = FLOPPY_BYTES, len(self._device.image)
        if self._broken and found < whole and _is_sound(RootBlock(self._device, _FLOPPY_ROOTS[0])):
            cut = f"{self._listing.label}: expected a floppy of {whole} bytes, but it ends after {found}"
            self._listing.damage.insert(first, cut)

    def _walk_root(self, prefix: tuple[str, ...]) -> None:
        # The root is in the middle of the disk; that of a cut or padded floppy is where the middle was.
        middle = (self._device.num_blocks + 1) // 2
        for number in (middle, middle - 1, *_FLOPPY_ROOTS):
            root = RootBlock(self._device, number)
            if _is_sound(root):
                self._walk_folder(root, prefix)
                return
        self._listing.damage.append(f"{self._listing.label}: expected the root directory in block {middle}")
        self._broken[middle] = prefix

    def _find_strays(self) -> None:
        """An entry names its folder, so a search of every block finds those that a bad one had led to."""
        entries = filter(None, map(self._entry, range(self._device.num_blocks)))
        strays = [each for each in entries if each.parent in self._broken and each.own_key == each.blk_num]
        listed = {member.path for member in self._listing.members}
        # A deleted file's entry stays on the disk, so of those with one name the newest is taken.
        for entry in sorted(strays, key=lambda each: each.mod_ts.get_secsf(), reverse=True):
            path = (*self._broken[entry.parent], str(entry.name))
            if entry.blk_num not in self._seen and path not in listed:
                listed.add(path)
                self._listing.count_entry(len(path))
                stray = f"{'/'.join(path)} is in no directory; found in block {entry.blk_num}"
                self._listing.damage.append(f"{self._listing.label}: {stray}")
                self._list(entry, path)

    def _walk_folder(self, folder: Any, path: tuple[str, ...]) -> None:
        for number in folder.hash_table:
            while number:
                following = self._visit(number, path)
                if following is None:
                    where = "/".join(path) or "the top folder"
                    self._listing.damage.append(
                        f"{self._listing.label}: expected an entry of {where} in block {number}"
                    )
                    self._broken[folder.blk_num] = path
                number = following or 0

    def _visit(self, number: int, path: tuple[str, ...]) -> int | None:
        """List one directory entry, and return the next in its hash chain, or None if it is bad."""
        self._listing.count_entry(len(path))
        if number in self._seen:
            return None
        if entry := self._entry(number):
            self._list(entry, (*path, str(entry.name)))
            return int(entry.hash_chain)
        link = Block(self._device, number, is_type=Block.T_SHORT)
        if not _is_sound(link) or link.sub_type in _ENTRY_KINDS:
            return None
        self._seen.add(number)
        return int.from_bytes(link.data[-16:-12])

    def _entry(self, number: int) -> Any:
        """The file or folder that a block describes, or None."""
        block = Block(self._device, number, is_type=Block.T_SHORT)
        if not _is_sound(block) or block.sub_type not in _ENTRY_KINDS:
            return None
        entry = _ENTRY_KINDS[block.sub_type](self._device, number, self._long_names)
        return entry if _is_sound(entry) else None

    def _list(self, entry: Any, path: tuple[str, ...]) -> None:
        self._seen.add(entry.blk_num)
        if isinstance(entry, UserDirBlock):
            self._walk_folder(entry, path)
        else:
            self._listing.members.append(Member(path, entry.byte_size, partial(self._read, entry, path)))

    def _data_blocks(self, header: Any) -> Iterator[int]:
        table, seen = header, set()
        while True:
            yield from table.data_blocks
            if not table.extension or table.extension in seen:
                return
            seen.add(table.extension)
            table = FileListBlock(self._device, table.extension)
            if not _is_sound(table):
                return

    def _payload(self, number: int, sequence: int) -> bytes | None:
        if self._is_ffs:
            try:
                return self._device.read_block(number)
            except ValueError:
                return None
        block = FileDataBlock(self._device, number)
        return (
            bytes(block.data[_OFS_HEADER_BYTES:]) if _is_sound(block) and block.seq_num == sequence else None
        )

    def _read(self, header: Any, path: tuple[str, ...]) -> bytes:
        step = self._device.block_bytes - (0 if self._is_ffs else _OFS_HEADER_BYTES)
        content, holes = bytearray(), {}
        for offset, number in zip(range(0, header.byte_size, step), self._data_blocks(header), strict=False):
            payload = self._payload(number, offset // step + 1)
            if payload is None:
                holes[range(offset, min(offset + step, header.byte_size))] = number
            content += payload or bytes(step)
        data = bytes(content[: header.byte_size])
        place = f"{self._listing.label}: {'/'.join(path)}"
        for hole, number in holes.items():
            message = (
                f"{place}: expected bytes {hole.start} to {hole.stop - 1} in block {number}, which is bad"
            )
            raise DamagedMember(message, data, list(holes))
        if len(data) < header.byte_size:
            raise DamagedMember(f"{place}: expected {header.byte_size} bytes, found {len(data)}", data)
        return data


def make_floppy(files: Mapping[str, bytes]) -> bytes:
    """An 880 KB disk in the old file system, which every Amiga reads."""
    device = ADFBlockDevice(None)
    device.create()
    volume = ADFSVolume(device)
    volume.create(FSString("Empire"))
    for name, data in files.items():
        if len(name) > _LONGEST_NAME or max(name) > "\xff":
            raise EmpireError(f"{name!r} cannot go on an Amiga disk: a name is up to 30 Latin-1 characters")
        try:
            volume.root_dir.create_file(FSString(name), data)
        except UnicodeError:
            raise EmpireError(f"{name!r} cannot go on an Amiga disk under that name") from None
        except FSError as error:
            if error.code != NO_FREE_BLOCKS:
                raise EmpireError(f"{name!r} cannot go on an Amiga disk: {error}") from None
            total = sum(map(len, files.values()))
            raise EmpireError(
                f"the game's {len(files)} files ({total:,} bytes) do not fit on an 880 KB floppy; "
                "write a folder instead, with --to amiga-2.0 or --to amiga-2.2w"
            ) from None
    volume.close()
    return bytes(device.data)
