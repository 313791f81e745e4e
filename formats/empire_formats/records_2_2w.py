"""The records of David Wright's 2.2w that differ from those of 2.0, declared as changes to them."""

from enum import IntEnum
from typing import Annotated, Any

from empire_formats import enums, records, world
from empire_formats.codec import Record, record
from empire_formats.fields import Bool, Code, Name, Text

PASSWORD_MAX = 16
SECTOR_LETTERS = enums.SECTOR_LETTERS + "a"

_Password = Annotated[str, Text(PASSWORD_MAX + 1)]
_SHARED_NEWS = [verb.name for verb in enums.NewsType if verb <= enums.NewsType.DESTROYED]
_LATER_NEWS = "REBORN SPY_CAUGHT SANK_SHIP DESTROYED_BY_WEATHER DESTROYED_BY_PLAGUE SUICIDE SUNK_BY_TORPEDO"


def _codes(name: str, members: list[str]) -> Any:
    return IntEnum(name, members, start=0)


SectorType = _codes("SectorType", [*enums.SectorType.__members__, "BOOT_CAMP"])
NewsType = _codes("NewsType", _SHARED_NEWS + _LATER_NEWS.split())


def _changed(base: type[Record], after: dict[str, dict[str, Any]], **retyped: Any) -> type[Any]:
    annotations: dict[str, Any] = {}
    for name, annotation in base.__annotations__.items():
        annotations |= {name: retyped.get(name, annotation), **after.get(name, {})}
    return record(type(base.__name__, (Record,), {"__annotations__": annotations, "__module__": __name__}))


def _flags(names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), Bool)


World = _changed(
    world.World,
    after={
        "created": {"last_winner": Name},
        "ship_technology_decay": _flags(
            "public_messages country_changes flush_on_logout updating_power anyone_flushes"
        ),
    },
    password=_Password,
)
Country = _changed(
    records.Country, after={"logged_on": _flags("in_chat compressed_maps spare_flag")}, password=_Password
)
Sector = _changed(records.Sector, after={}, type=Annotated[int, Code(SectorType)])
News = _changed(records.News, after={}, type=Annotated[int, Code(NewsType)])
