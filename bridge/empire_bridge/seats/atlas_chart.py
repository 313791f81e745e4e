"""A picture of what one country knows, from a live game or its JSON."""

import json
from typing import Any

from empire_bridge.saves.charts import Chart, make_chart, terrain_names
from empire_bridge.saves.save import AnyGame, Capture
from empire_bridge.seats.atlas import Atlas, Facts
from empire_bridge.seats.countries import country_number
from empire_bridge.store.notes import AllNotes, NoteKind, Notes
from empire_formats.errors import EmpireError

_SOMEBODY = 256  # owns the land that is known only to be foreign


class _SavedNotes(Notes):
    def __init__(self, notes: AllNotes) -> None:
        self._saved = notes

    def get(self, kind: NoteKind[Any], key: str, default: Any = None) -> Any:
        notes = self._saved.get(kind.name, {})
        return kind.decode(json.dumps(notes[key])) if key in notes else default

    def items(self, kind: NoteKind[Any], prefix: str = "") -> list[tuple[str, Any]]:
        return [
            (key, self.get(kind, key)) for key in self._saved.get(kind.name, {}) if key.startswith(prefix)
        ]


def chart_known_to(save: AnyGame | Capture, who: str) -> Chart:
    """Places are counted from its capital, as on its own screen."""
    if isinstance(save, Capture) or save.settings is None:
        raise EmpireError(
            "--as needs a live game or its JSON: an old save does not record what anyone has seen"
        )
    names = [country.name for country in save.countries]
    if (country := country_number(names, who)) is None or not names[country]:
        raise EmpireError(f"the game has no country {who}; `empire inspect` lists them")
    atlas = Atlas(_SavedNotes(save.stored_notes), country)

    def owner(facts: Facts) -> int:
        return country if facts.get("ours") else facts.get("owner", _SOMEBODY if facts.get("foreign") else 0)

    sectors = {
        (each["row"], each["column"]): (each.get("designation", "?"), owner(each)) for each in atlas.sectors()
    }
    ships = {(each["row"], each["column"]) for each in atlas.ships() if "row" in each}
    if not (sectors := dict.fromkeys(ships, ("?", 0)) | sectors):
        raise EmpireError(f"{names[country]} has seen nothing yet. Its `map` and `census` fill its atlas")
    rows, columns = (range(min(each), max(each) + 1) for each in zip(*sectors, strict=True))
    owners = dict(enumerate(names)) | {_SOMEBODY: "another country"}
    kinds = terrain_names(save) | {"?": "not known"}
    return make_chart(f"What {names[country]} knows", rows, columns, sectors, kinds, owners, ships)
