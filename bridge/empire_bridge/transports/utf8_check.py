"""Notices a terminal that sends eight-bit characters where UTF-8 was expected."""

import codecs
import re

# Latin-1 has only controls at 80 to 9F, and of those a keyboard sends only CSI and SS3.
_CODE_PAGE_437 = re.compile(rb"(?!\x9b|\x8f[A-DMP-S])[\x80-\x9f]")


class Utf8Check:
    """`found` is the terminal's encoding, once it has sent its first character beyond ASCII."""

    def __init__(self) -> None:
        self.found = ""
        self._unfinished = b""

    def feed(self, data: bytes) -> bytes:
        """Return the bytes that can be decoded now. The start of a character is held back."""
        data = self._unfinished + data
        try:
            text, used = codecs.utf_8_decode(data, "strict", False)
        except UnicodeDecodeError as error:
            if not data[: error.start].isascii():
                self.found = "utf-8"
            else:
                self.found = "cp437" if _CODE_PAGE_437.match(data, error.start) else "latin-1"
            return data
        if not text.isascii():
            self.found = "utf-8"
            return data
        self._unfinished = data[used:]
        return data[:used]
