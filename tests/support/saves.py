"""Made-up games, and the containers that saves survive in."""

import hashlib
import random
import struct
import subprocess
import sys
import zipfile

from empire_formats import names
from empire_formats.containers.lha import crc16
from empire_formats.editions import AMIGA_2_0, COUNTERS, fields_of, span_of
from empire_formats.enums import SectorType, Status
from empire_formats.fields import Code
from empire_formats.records import (
    NO_FLEET,
    Country,
    Fleet,
    Loan,
    PowerEntry,
    PowerHead,
    Sector,
    Ship,
    TelegramHead,
)
from empire_formats.world import World

MARCH_1990 = 384_771_600


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def put(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def made(record_type, **values):
    record = record_type.blank()
    for name, value in values.items():
        setattr(record, name, value)
    return record_type.codec.encode(record)


def edited(files, name, number, edition=AMIGA_2_0, /, **values):
    """The game with some fields of one record changed."""
    codec = edition.record_type(name).codec
    record = codec.decode(files[name], number * codec.size)
    for field, value in values.items():
        setattr(record, field, value)
    start = number * codec.size
    return {**files, name: files[name][:start] + codec.encode(record) + files[name][start + codec.size :]}


def telegram(text, time=MARCH_1990):
    return made(TelegramHead, recipient=1, sender=2, length=len(text) + 1, time=time) + text + b"\0"


def small_game():
    """A consistent 16 x 16 game: Albion has a capital, two ships in a fleet, a loan and two telegrams."""
    mail, no_fleets = telegram(b"Hello\n") + telegram(b"Again\n"), [NO_FLEET] * 52
    countries = [
        made(Country, name="god", password="above", fleets=no_fleets),
        made(
            Country,
            name="Albion",
            password="secret",
            status=Status.ACTIVE,
            sector_count=1,
            capital_column=1,
            money=5000,
            last_on=MARCH_1990,
            fleets=[0, *no_fleets[1:]],
            telegrams_seen=len(mail) // 2,
            telegrams_end=len(mail),
        ),
        made(Country, name="Brill", password="other", status=Status.DEAD, fleets=no_fleets),
        *[made(Country, status=Status.IDLE, fleets=no_fleets)] * 42,
    ]
    sectors = [
        made(Sector, type=SectorType.SEA, ship_count=2),
        made(
            Sector, type=SectorType.CAPITAL, owner=1, last_update=MARCH_1990, bundles=[64, 9, 0, 0, 0, 0, 0]
        ),
        *(made(Sector, type=SectorType.WILDERNESS, iron=number % 100) for number in range(254)),
    ]
    size = {"rows": 16, "columns": 16, "max_countries": 4, "country_count": 3, "seconds_per_etu": 1800}
    counters = {"next_ship": 2, "next_fleet": 1, "next_loan": 1}
    return {
        names.WORLD: made(
            World, created=MARCH_1990, last_run=MARCH_1990, password="make", **size, **counters
        ),
        names.COUNTRIES: b"".join(countries),
        names.SECTORS: b"".join(sectors),
        names.SHIPS: made(Ship, owner=1, fleet="a", efficiency=100, last_update=MARCH_1990) * 2,
        names.FLEETS: made(Fleet, members=[0, 1]),
        names.LOANS: made(Loan, lender=1, borrower=2, last_payment=MARCH_1990, due=MARCH_1990 + 864_000),
        names.OFFERS: b"",
        names.POWER: made(PowerHead, time=MARCH_1990, count=1) + made(PowerEntry),
        "telegrams.01": mail + b"dead",
        "news.4453": made(AMIGA_2_0.news, time=MARCH_1990, type=4, actor=2, victim=1) * 3,
        "prop.4453": telegram(b"We are winning\n"),
    }


def random_game(seed, edition):
    """Every byte is random, padding too, but for those that would make a record count as damaged."""
    chance = random.Random(seed)
    rows, columns = chance.randint(1, 6), chance.randint(1, 6)
    below = dict.fromkeys(("owner", "lender", "borrower", "seller", "actor", "victim", "country"), 45)
    below |= {"row": rows, "column": columns, "count": 101}

    def record(record_type, **values):
        data = bytearray(
            chance.choice((0, 255, chance.randrange(256))) for _ in range(record_type.codec.size)
        )
        for name, field in fields_of(record_type).items():
            limit = len(field.declared.enumeration) if isinstance(field.declared, Code) else below.get(name)
            if limit or name in values:
                value = values[name] if name in values else chance.randrange(limit)
                data[span_of(record_type, name)] = value.to_bytes(field.size)
        if "password" in fields_of(record_type):
            data[span_of(record_type, "password").stop - 1] = 0
        return bytes(data)

    def several(record_type, count):
        return b"".join(record(record_type) for _ in range(count))

    def telegrams():
        lengths = [chance.choice((1, 7, 990)) for _ in range(chance.randrange(3))]
        return b"".join(record(TelegramHead, length=length) + chance.randbytes(length) for length in lengths)

    counts = {counter: chance.randrange(4) for counter in COUNTERS.values()}
    mail = [telegrams() if number < 3 else b"" for number in range(45)]
    size = {"rows": rows, "columns": columns, "max_countries": 45, "country_count": 45}
    files = {
        names.WORLD: record(edition.world, seconds_per_etu=chance.randint(1, 5000), **size, **counts),
        names.COUNTRIES: b"".join(record(edition.country, telegrams_end=len(each)) for each in mail),
        names.SECTORS: several(edition.sector, rows * columns),
        names.POWER: record(PowerHead, count=2) + several(PowerEntry, 2),
        names.LOG: chance.randbytes(40).replace(b"\0", b"\r\n"),
        f"news.{chance.randrange(9999)}": several(edition.news, 20),
        f"prop.{chance.randrange(9999)}": telegrams(),
        "Notes for Zoë": chance.randbytes(300),
    }
    for name, counter in COUNTERS.items():
        files[name] = several(edition.record_type(name), counts[counter] + chance.randrange(2))
    for number in range(3):
        files[names.telegrams(number)] = mail[number] + chance.randbytes(chance.choice((0, 25)))
    return files


def hard_to_pack():
    """Enough short matches that -lh1- must rebuild its tree, and -lh5- must start several blocks."""
    return bytes(byte % 12 + 65 for byte in hashlib.shake_128(b"Empire").digest(110_000))


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def stored_lha_member(name, data, method="-lh0-", packed=None, claimed_size=None):
    """A file under a header of level 0, uncompressed unless it is also given `packed`."""
    stored, packed = name.encode("latin-1"), packed or data
    fields = struct.pack(
        "<5sII4xBBB", method.encode(), len(packed), claimed_size or len(data), 0x20, 0, len(stored)
    )
    header = fields + stored + struct.pack("<H", crc16(data))
    return bytes([len(header), sum(header) % 256]) + header + packed


def amitool(tool, *arguments):
    command = [sys.executable, "-m", f"amitools.tools.{tool}", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout
