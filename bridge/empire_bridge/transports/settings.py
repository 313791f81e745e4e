"""Parses a listener's flag: a place, then any `,name=value` settings."""

import ipaddress
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from empire_formats.errors import EmpireError
from empire_port.discipline import ENCODINGS

AUTOBAUD = (2400, 1200, 300)  # the original's speeds, in the order that it tries them


@dataclass(frozen=True)
class LineSettings:
    encoding: str = "utf-8"
    discipline: str = "forgiving"
    pace: int = 0  # baud, or 0 for as fast as the line takes it
    xonxoff: bool = True
    echo: bool = True
    guess_echo: bool = False  # whether whole lines, with nothing negotiated, turn the echo off
    columns: int = 0  # 0 is unknown
    rows: int = 0
    ansi: bool | None = None  # None leaves it to the terminal's type
    parity: str = "none"
    modem_noise: bool = False  # whether a modem's messages may come before the first line
    watch_modem: bool = False  # whether later ones end the visit
    wait: bool = False  # for Enter, before the banner
    baud: tuple[int, ...] = (9600,)
    carrier: bool = True
    rtscts: bool = False
    rest: float = 3  # seconds with DTR down between calls
    init: str = ""
    trust: tuple[str, ...] = ()  # the addresses whose word is taken for who is calling
    key: str = ""
    origin: str = ""
    proxy: bool = False


def _one_of(*choices: str) -> Callable[[str], str]:
    def choose(text: str) -> str:
        for choice in choices:
            if re.sub("[-_]", "", text.lower()) == choice.replace("-", ""):
                return choice
        raise ValueError(f"one of {', '.join(choices)}")

    return choose


def _switch(text: str) -> bool:
    try:
        return _one_of("yes", "on", "true", "no", "off", "false")(text) in ("yes", "on", "true")
    except ValueError:
        raise ValueError("yes or no") from None


def _speed(text: str) -> int:
    if not (re.fullmatch("[0-9]{1,7}", text) and int(text) >= 50):
        raise ValueError("a speed in baud, such as 2400")
    return int(text)


def _seconds(text: str) -> float:
    if not re.fullmatch(r"[0-9]{1,4}(\.[0-9]+)?", text):
        raise ValueError("a number of seconds")
    return float(text)


def _size(text: str) -> int:
    if not (re.fullmatch("[0-9]{1,3}", text) and int(text) >= 2):
        raise ValueError("a number from 2 to 999")
    return int(text)


def _trusted(text: str) -> tuple[str, ...]:
    with suppress(ValueError):
        return (str(ipaddress.ip_address(text.strip("[]"))),)
    with suppress(ValueError):
        return ("127.0.0.1", "::1") if _switch(text) else ()
    raise ValueError("yes, no or the BBS's IP address")


def _site(text: str) -> str:
    if not re.fullmatch(r"https?://[^/\s]+/?", text, re.IGNORECASE):
        raise ValueError("a site, such as https://empire.example.org")
    return text.lower().rstrip("/")


def _modem_commands(text: str) -> str:
    if not text.isascii():
        raise ValueError("ASCII text")
    return text


_READERS: dict[str, Callable[[str], Any]] = {
    "encoding": _one_of(*ENCODINGS),
    "discipline": _one_of("forgiving", "original"),
    "pace": lambda text: 0 if text == "0" else _speed(text),
    "xonxoff": _switch,
    "echo": _switch,
    "columns": _size,
    "rows": _size,
    "ansi": _switch,
    "parity": _one_of("auto", "none", "even", "odd"),
    "wait": _switch,
    "baud": lambda text: AUTOBAUD if text.lower() == "auto" else tuple(map(_speed, text.split("/"))),
    "carrier": _switch,
    "rtscts": _switch,
    "rest": _seconds,
    "init": _modem_commands,
    "trust": _trusted,
    "key": str,
    "origin": _site,
    "proxy": _switch,
}

_TERMINAL = ("encoding", "discipline", "pace", "xonxoff", "echo", "columns", "rows", "ansi")
_LINE = (*_TERMINAL, "parity", "wait")
_MODEM_LINE = LineSettings(encoding="latin-1", parity="auto", modem_noise=True, watch_modem=True)

# For each kind of listener: its defaults, and the settings that it takes.
_KINDS = {
    "telnet": (LineSettings(guess_echo=True), _TERMINAL),
    "ssh": (LineSettings(), (*_TERMINAL, "key")),
    "rlogin": (LineSettings(guess_echo=True), (*_TERMINAL, "trust")),
    "door": (LineSettings(encoding="cp437"), (*_TERMINAL, "trust")),
    "raw": (replace(_MODEM_LINE, guess_echo=True), _LINE),
    "pty": (replace(_MODEM_LINE, encoding="utf-8", wait=True), (*_LINE, "rest")),
    "serial": (replace(_MODEM_LINE, wait=True), (*_LINE, "rest", "baud", "carrier", "rtscts", "init")),
    "web": (LineSettings(xonxoff=False, ansi=True), ("pace", "origin", "proxy")),
}


def read_settings(kind: str, text: str) -> LineSettings:
    """Read `name=value,name=value`. `init` takes all that follows it, since modem commands hold commas."""
    settings, known = _KINDS[kind]
    chosen = {}
    for item in re.findall(r"(?i)\s*init=.*|[^,]+", text):
        name, _, value = (part.strip() for part in item.partition("="))
        name = name.lower()
        if name not in known:
            raise EmpireError(f"{kind} has no setting {name!r}; it has {', '.join(known)}")
        try:
            chosen[name] = _READERS[name](value)
        except ValueError as wanted:
            raise EmpireError(f"the {kind} setting {name} must be {wanted}, not {value!r}") from None
    if chosen.get("discipline") == "original":
        # SEREmp waits for Enter only to find the speed, and takes whatever comes next as the name.
        settings = replace(settings, encoding="latin-1", xonxoff=False, modem_noise=False, wait=False)
        settings = replace(settings, watch_modem=False, guess_echo=False)
    if "echo" in chosen:
        chosen["guess_echo"] = False
    if len(chosen.get("baud", ())) > 1:
        chosen["wait"] = True
    return replace(settings, **chosen)


def read_listener(kind: str, text: str) -> tuple[str, LineSettings]:
    place, _, settings = text.partition(",")
    if not place.strip():
        raise EmpireError(f"--{kind} {text!r} does not say where to listen")
    return place.strip(), read_settings(kind, settings)


def read_address(kind: str, text: str) -> tuple[str, int]:
    """Read `[HOST:]PORT`. An IPv6 host goes in square brackets."""
    match = re.fullmatch(r"(?:(?:\[([^]]+)\]|([^:]*)):)?([0-9]{1,5})", text)
    if not match or int(match[3]) > 65535:
        raise EmpireError(f"--{kind} {text}: expected PORT or HOST:PORT, with a port up to 65535")
    return match[1] or match[2] or "127.0.0.1", int(match[3])
