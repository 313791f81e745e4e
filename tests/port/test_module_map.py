import pkgutil
import re
from pathlib import Path

from empire_port.editions import ruleset

PAGE = (Path(__file__).parents[2] / "docs/module-map.md").read_text()
SECTIONS = {
    section.split("\n")[0]: re.findall(r"^\| (`.*?) \| (.*?) \|$", section, re.MULTILINE)
    for section in PAGE.split("\n## ")[1:]
}
HOMES = {home.strip("`") for rows in SECTIONS.values() for _, home in rows if home.startswith("`")}


def test_every_home_exists():
    missing = []
    for home in sorted(HOMES):
        try:
            pkgutil.resolve_name(home if home.startswith("empire_") else f"empire_port.{home}")
        except (ImportError, AttributeError):
            missing.append(home)
    assert missing == []


def test_every_command_is_on_the_map():
    handlers = {f"commands.{command.handler}" for command in ruleset().commands.values() if command.handler}
    assert handlers - HOMES == {"commands.manual.doc"}  # the original's `help` serves both
