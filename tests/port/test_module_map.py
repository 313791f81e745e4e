import pkgutil
import re
from pathlib import Path

from empire_port.editions import ruleset

PAGE = (Path(__file__).parents[2] / "docs/module-map.md").read_text()
HOMES = {
    f"{module}.{name}"
    for module, procedures in re.findall(r"^\| `(.*?)` \| (.*?) \|$", PAGE, re.MULTILINE)
    for name in re.findall(r"`(.*?)`", procedures)
}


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
