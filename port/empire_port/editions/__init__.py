"""The editions of the game."""

from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module

from empire_formats.errors import EmpireError
from empire_port.state.fixes import fixes_named
from empire_port.state.ruleset import Ruleset

DEFAULT = "amiga-2.0"
_MODULES = {DEFAULT: "amiga_2", "amiga-1.0": "amiga_1.ruleset", "langston": "langston.ruleset"}
NAMES = tuple(_MODULES)


def ruleset(name: str = DEFAULT, fixes: Iterable[str] = ()) -> Ruleset:
    if name not in _MODULES:
        raise EmpireError(f"there are no rules called {name!r}; choose from {', '.join(NAMES)}")
    rules: Ruleset = import_module(f"{__name__}.{_MODULES[name]}").RULES
    return replace(rules, fixes=rules.fixes | fixes_named(fixes))
