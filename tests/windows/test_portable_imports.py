"""What Windows lacks stays in `system/`, and in the few files that say that they need Unix."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
UNIX_ONLY = re.compile(
    r"""^\s*(?:import|from)\ (?:fcntl|grp|pty|pwd|resource|syslog|termios|tty)\b
    | \bos\.(?:fchmod|fork|gete?[ug]id|getloadavg|killpg|mkfifo|nice|openpty|pread|pwrite|set_blocking|setsid
        |statvfs|O_(?:CLOEXEC|DIRECTORY|NOCTTY|NOFOLLOW|NONBLOCK))\b
    | \bsignal\.(?:setitimer|alarm|SIG(?!INT|TERM|_))
    | \b(?:AF_UNIX|add_reader|add_writer|add_signal_handler|\w+_unix_(?:server|connection)|tzset|preexec_fn)\b
    """,
    re.MULTILINE | re.VERBOSE,
)
MAY_NEED_UNIX = re.compile(
    r"bridge/empire_bridge/(system/|benchmark/|cli/(benchmark|compare)\.py|transports/pseudo_terminal\.py)"
    r"|emu/empire_emu/(emulator|campaign)\.py"
)


def test_nothing_else_uses_what_only_unix_has():
    found = {
        (path.relative_to(ROOT).as_posix(), use.strip())
        for package in ("formats", "port", "emu", "bridge")
        for path in (ROOT / package).rglob("*.py")
        for use in UNIX_ONLY.findall(path.read_text(encoding="utf-8"))
    }
    assert ("bridge/empire_bridge/system/keyboard.py", "import termios") in found
    assert sorted(each for each in found if not MAY_NEED_UNIX.match(each[0])) == []
