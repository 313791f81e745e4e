"""Archives and disk images.

The files in archives/ hold `small_game()` and `hard_to_pack()`. They were packed by the jLHA library, with
the method and header level in their names, and pass `lhasa t`.
"""

import gzip
import io
import random
import tarfile
import zipfile
from pathlib import Path

import pytest

from empire_formats.containers import DamagedMember, list_container
from empire_formats.containers.disk import make_floppy
from empire_formats.errors import EmpireError
from empire_formats.finding import find_game
from empire_formats.folder import read_folder
from empire_formats.limits import MAX_ENTRIES, MAX_FILE_BYTES, LimitExceeded
from support.saves import amitool, hard_to_pack, put, small_game, stored_lha_member, write_zip

ARCHIVES = Path(__file__).parent / "archives"


def contents(path):
    return {str(member): member.read() for member in list_container(path).members}


def tar_of(files):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(f"./Game/{name}")
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


def saved(tmp_path, data):
    (tmp_path / "source").write_bytes(data)
    return tmp_path / "source"


@pytest.mark.parametrize("name", ["lh1-level0", "lh4-level0", "lh5-level1", "lh6-level2", "lh7-level2"])
def test_each_lha_method_unpacks(name):
    expected = {f"Game/{file}": data for file, data in small_game().items()}
    if name[:3] in ("lh1", "lh5"):
        expected["noise"] = hard_to_pack()
    assert contents(ARCHIVES / f"{name}.lzh") == expected


def test_an_amiga_file_comment_and_xmodem_padding_are_not_taken_for_content(tmp_path):
    archive = stored_lha_member("Game/notes\0a comment", b"text") + b"\x1a" * 90
    listing = list_container(saved(tmp_path, archive))
    assert ([str(member) for member in listing.members], listing.damage) == (["Game/notes"], [])


def test_a_bad_lha_header_hides_only_its_own_file(tmp_path):
    first, second, third = (stored_lha_member(name, b"text") for name in "abc")
    listing = list_container(saved(tmp_path, first + second[:1] + b"\0" + second[2:] + third))
    assert [member.name for member in listing.members] == ["a", "c"]
    assert listing.damage == [f"{tmp_path / 'source'}: expected an LHA header at byte {len(first)}"]


def test_lha_checks_content_against_its_crc(tmp_path):
    with pytest.raises(DamagedMember, match="a: expected the CRC BB3D, found"):
        contents(saved(tmp_path, stored_lha_member("a", b"123456789")[:-1] + b"0"))


@pytest.mark.parametrize("file_system", ["ofs", "ffs", "ffs+intl", "ffs+dc"])
def test_floppies_that_amitools_wrote(tmp_path, file_system):
    image, game = tmp_path / "disk.adf", put(tmp_path / "Game", small_game() | {"big": hard_to_pack()})
    amitool("xdftool", image, "format", "Work", file_system, "+", "write", game)
    assert read_folder(image.rename(tmp_path / "no-suffix")) == small_game() | {"big": hard_to_pack()}


def test_a_hard_disk_of_one_volume(tmp_path):
    image, game = tmp_path / "disk.hdf", put(tmp_path / "Game", small_game())
    amitool("xdftool", image, "create", "size=5Mi", "+", "format", "Work", "ffs", "+", "write", game)
    assert read_folder(image) == small_game()


def test_a_partitioned_hard_disk(tmp_path):
    image, game = tmp_path / "disk.hdf", put(tmp_path / "Game", small_game())
    amitool("rdbtool", image, "create", "size=8Mi", "+", "init", "+", "add", "size=50%", "+", "fill")
    amitool("xdftool", image, "open", "part=1", "+", "format", "Work", "ffs", "+", "write", game)
    found = find_game(list_container(image))
    assert (found.folder, found.files) == ("DH1/Game", small_game())


def test_a_floppy_inside_an_archive_or_gzipped(tmp_path):
    floppy = make_floppy(small_game())
    assert read_folder(write_zip(tmp_path / "disks.zip", {"Disk 1.ADF": floppy})) == small_game()
    assert read_folder(saved(tmp_path, gzip.compress(floppy))) == small_game()


def test_a_tar_gzipped_or_cut_short(tmp_path):
    assert read_folder(saved(tmp_path, gzip.compress(tar_of(small_game())))) == small_game()
    listing = list_container(saved(tmp_path, tar_of({"long": b"x" * 2000})[:-9000]))
    assert "expected a whole tar archive" in listing.damage[0]
    with pytest.raises(DamagedMember, match="expected 2000 bytes"):
        listing.members[0].read()


def test_a_loop_in_a_disks_directory_is_damage(tmp_path):
    image = bytearray(make_floppy({"only": b""}))
    start = image.index(b"\4only") // 512 * 512
    number = start // 512
    image[start + 496 : start + 500] = number.to_bytes(4)
    checksum = int.from_bytes(image[start + 20 : start + 24]) - number
    image[start + 20 : start + 24] = (checksum % 2**32).to_bytes(4)
    listing = list_container(saved(tmp_path, image))
    assert [member.name for member in listing.members] == ["only"]
    assert f"expected an entry of the top folder in block {number}" in listing.damage[0]


@pytest.mark.parametrize("file_system", ["ofs", "ffs"])
def test_a_floppy_with_a_bad_root_block_gives_up_its_files(tmp_path, file_system):
    image, game = tmp_path / "disk.adf", put(tmp_path / "Game", small_game())
    amitool("xdftool", image, "format", "Work", file_system, "+", "write", game)
    data = bytearray(image.read_bytes())
    data[880 * 512 : 881 * 512] = bytes(512)
    found = find_game(list_container(saved(tmp_path, data)))
    assert (found.folder, found.files) == ("Game", small_game())
    assert "expected the root directory in block 880" in found.damage[0]


@pytest.mark.parametrize("file_system", ["ofs", "ffs"])
def test_a_floppy_needs_no_boot_block(tmp_path, file_system):
    image, game = tmp_path / "disk.adf", put(tmp_path / "Game", small_game())
    amitool("xdftool", image, "format", "Work", file_system, "+", "write", game)
    data = image.read_bytes()
    assert read_folder(saved(tmp_path, bytes(1024) + data[1024:])) == small_game()
    assert list_container(saved(tmp_path, bytes(len(data)))) is None


def test_a_bad_entry_does_not_hide_those_that_it_led_to(tmp_path):
    files = {f"file{number:03}": bytes([number]) for number in range(150)}  # more than there are hash chains
    image = bytearray(make_floppy(files))
    image[image.index(b"\7file149")] ^= 1
    del files["file149"]
    assert contents(saved(tmp_path, image)) == files
    assert "is in no directory" in list_container(tmp_path / "source").damage[1]


def test_a_floppy_that_was_cut_short_says_so(tmp_path):
    listing = list_container(saved(tmp_path, make_floppy(small_game())[: 884 * 512]))
    assert "expected a floppy of 901120 bytes, but it ends after 452608" in listing.damage[0]


def test_a_game_too_big_for_a_floppy_is_refused():
    with pytest.raises(EmpireError, match="do not fit on an 880 KB floppy"):
        make_floppy({"empire.sector": bytes(900_000)})


def test_sizes_and_counts_past_the_limits_are_refused_unread(tmp_path):
    game = b"".join(stored_lha_member(name, data) for name, data in small_game().items())
    huge = stored_lha_member("huge", b"", claimed_size=MAX_FILE_BYTES + 1)
    many = b"".join(stored_lha_member(f"big{n}", b"", claimed_size=MAX_FILE_BYTES) for n in range(2))
    for archive, message in (
        (game + huge, "huge: 16,777,217 bytes is past the limit of 16 MB"),
        (game + many, "past the limit of 32 MB"),
        (stored_lha_member("a", b"") * (MAX_ENTRIES + 1), "more than the limit of 30,000 files"),
        (stored_lha_member("a/" * 40, b""), "more than the limit of 32 nested folders"),
        (b"PK\3\4" + b"PK\1\2" * (MAX_ENTRIES + 1), "more than the limit of 30,000 files"),
        (gzip.compress(bytes(MAX_FILE_BYTES + 1), 1), "past the limit of 16 MB"),
    ):
        with pytest.raises(LimitExceeded, match=message):
            find_game(list_container(saved(tmp_path, archive)))


def test_zip_methods_whose_memory_has_no_bound_are_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a", "text")
    with pytest.raises(EmpireError, match="unpack the archive first"):
        contents(tmp_path / "a.zip")


@pytest.mark.parametrize("kind", ["lha", "zip", "tar.gz", "adf"])
def test_any_corruption_is_an_empire_error_or_a_sound_game(tmp_path, kind):
    clean = {
        "lha": (ARCHIVES / "lh6-level2.lzh").read_bytes,
        "zip": write_zip(tmp_path / "a.zip", small_game()).read_bytes,
        "tar.gz": lambda: gzip.compress(tar_of(small_game()), mtime=0),
        "adf": lambda: make_floppy(small_game()),
    }[kind]()
    used = [offset for offset, byte in enumerate(clean) if byte]
    chance, refused = random.Random(1), 0
    for attempt in range(120):
        data = bytearray(clean[: chance.choice(used)] if attempt % 6 == 0 else clean)
        for offset in chance.sample(used, 2):
            data[offset : offset + 1] = chance.randbytes(1)
        try:
            assert read_folder(saved(tmp_path, data))["empire.sector"] == small_game()["empire.sector"]
        except EmpireError:
            refused += 1
    assert refused > 60
