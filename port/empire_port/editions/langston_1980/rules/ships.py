"""Ships, which are brought up to date whenever they are read. In hand, their places are from the capital."""

from collections.abc import Iterator
from itertools import count

from empire_formats.langston_1980.records import ShipRecord
from empire_port.arithmetic import s8, s16
from empire_port.editions.langston_1980.rules import post
from empire_port.editions.langston_1980.state.player import Representative
from empire_port.editions.langston_1980.tables import MOST, class_of
from empire_port.sightings import FiledSighting, SeenShip

SINKS_AT = 20


def find(player: Representative, number: int) -> ShipRecord | None:
    """It gains a point of mobility and of efficiency each half hour, but only three or more at a time."""
    if (ship := player.ships.find(number)) is None:
        return None
    overlay = player.overlay
    ship.x, ship.y = player.wrapped(ship.x - overlay.capital_x, ship.y - overlay.capital_y)
    if ship.updated > overlay.half_hour:
        ship.updated = s16(overlay.half_hour - 24)
        store(player, number, ship)
    elapsed = min(MOST, s16(overlay.half_hour - ship.updated))
    if elapsed >= 3:
        ship.mobility = min(MOST, ship.mobility + elapsed)
        ship.efficiency = min(100, ship.efficiency + elapsed)
        ship.updated = overlay.half_hour
        if elapsed == MOST:
            store(player, number, ship)
    return ship


def again(player: Representative, number: int) -> ShipRecord:
    """One that has been found before. The file never shrinks."""
    return find(player, number) or player.ships.held


def every(player: Representative) -> Iterator[tuple[int, ShipRecord]]:
    """Sunken ones too."""
    for number in count():
        if (ship := find(player, number)) is None:
            return
        yield number, ship


def store(player: Representative, number: int, ship: ShipRecord) -> None:
    if ship.efficiency <= SINKS_AT:
        news, sunk = f"{title(number, ship)} sunk\a!\n", SeenShip(number, sunk=True)
        player.write(news)
        player.see(sunk)
        if ship.owner != player.number:
            post.bulletin(player, ship.owner, news)
            player.filed.append(FiledSighting(ship.owner, sunk))
        ship.owner = 0
    stored = ship.copy()
    stored.x, stored.y = s8(ship.x + player.overlay.capital_x), s8(ship.y + player.overlay.capital_y)
    player.ships.store(number, stored)


def title(number: int, ship: ShipRecord) -> str:
    return f"{class_of(ship).name} #{number}"


def is_at(ship: ShipRecord, x: int, y: int) -> bool:
    return (ship.x, ship.y) == (x, y)
