"""Text files as people save them."""

import codecs


def decode_typed(data: bytes) -> str:
    """Decode UTF-8, UTF-16 or Windows-1252, with or without a BOM, and end every line with a line feed."""
    return _decode(data).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    # Without a BOM, UTF-16 shows by the zero half of each ASCII character.
    for zeros, encoding in ((data[1::2], "utf-16-le"), (data[::2], "utf-16-be")):
        if len(data) % 2 == 0 and zeros.count(0) * 4 > len(zeros) * 3:
            return data.decode(encoding, "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")
