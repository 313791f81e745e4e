"""Amiga file names that Windows forbids. There each bad character is written as %XX, as FS-UAE does."""

import os
import re
from urllib.parse import unquote

ON_WINDOWS = os.name == "nt"

# The first letter of a device's name, a forbidden character, and a dot or space that Windows would drop.
_FORBIDDEN = re.compile(r'^(?=(?:con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³]) *(?:\.|$)).|[<>"|?*]|[. ]$', re.I)


def host_name(name: str) -> str:
    return _FORBIDDEN.sub(lambda found: f"%{ord(found[0]):02x}", name) if ON_WINDOWS else name


def amiga_name(name: str) -> str:
    return unquote(name) if host_name(unquote(name)) == name else name
