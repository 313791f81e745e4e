"""The stretch of time that one sector is being brought through."""

from dataclasses import dataclass

from empire_formats.records import Country, Sector
from empire_port.rules.geography import as_seen_by
from empire_port.state import post
from empire_port.state.player import Accounts, Player


@dataclass(slots=True)
class Shift:
    """What the stages of an update share.

    `efficiency` and `civilians` are 16 bits wide here, and so can differ from the sector's one-byte fields.
    `owner` and `country` stay those from before the update, even if it loses them the sector.
    """

    player: Player
    sector: Sector
    row: int
    column: int
    etus: int
    work: int
    owner: int
    is_mine: bool
    country: Country
    accounts: Accounts  # the player's own, or a spare one if the sector is foreign
    efficiency: int
    civilians: int
    earnings: int = 0

    @property
    def remarks(self) -> bool:
        """Whether the player wants to hear of small matters."""
        return not self.player.quiet and self.is_mine

    @property
    def place(self) -> str:
        return self.player.place(self.row, self.column)

    @property
    def owners_place(self) -> str:
        if self.is_mine:
            return self.place
        return self.player.place(*as_seen_by(self.player, self.owner, self.row, self.column))

    def tell_owner(self, text: str) -> None:
        post.notify(self.player, self.owner, text)
