"""The editions of the game. `interface` says what one is."""

from collections.abc import Iterable
from importlib import import_module

from empire_formats.errors import EmpireError
from empire_port.editions.interface import Edition

DEFAULT = "amiga-2.0"
# Each module has the edition as RULES, and is imported when it is first asked for.
_MODULES = {
    DEFAULT: "amiga_2",
    "amiga-1.0": "amiga_1.ruleset",
    "langston": "langston.ruleset",
    "langston-1980": "langston_1980.edition",
}
NAMES = tuple(_MODULES)


def ruleset(name: str = DEFAULT, fixes: Iterable[str] = ()) -> Edition:
    if name not in _MODULES:
        raise EmpireError(f"there are no rules called {name!r}; choose from {', '.join(NAMES)}")
    rules: Edition = import_module(f"{__name__}.{_MODULES[name]}").RULES
    return rules.with_fixes(fixes)
