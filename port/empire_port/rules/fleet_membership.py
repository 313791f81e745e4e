"""Which fleet a ship sails in."""

from empire_formats.records import FLEET_LETTERS, NO_FLEET, UNASSIGNED, Country, Ship
from empire_port.state.player import Player


def fleet_number(country: Country, letter: str) -> int:
    """Where a country's fleet is in `game.fleets`, or `NO_FLEET`. Anything but a letter counts as `a`."""
    return country.fleets[max(0, FLEET_LETTERS.find(letter))]


def remove_from_fleet(player: Player, owner: int, ship_number: int, ship: Ship) -> None:
    """Take a ship off its fleet's list, if it is on it. The caller stores the ship."""
    if ship.fleet == UNASSIGNED:
        return
    game = player.game
    number = fleet_number(player.country if owner == player.number else game.countries[owner], ship.fleet)
    ship.fleet = UNASSIGNED
    if number == NO_FLEET:
        return
    fleet = game.fleets[number]
    members = fleet.members
    if ship_number in members:
        members.remove(ship_number)
        fleet.members = members
        game.fleets[number] = fleet
