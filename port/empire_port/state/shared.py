"""What the clients of a game share, in any edition."""

from collections.abc import Mapping

from empire_port.state.files import Files
from empire_port.state.roster import Roster


class SharedState:
    """The engine undoes and restores these, so read them afresh after each prompt. Nothing else is undone."""

    def __init__(self, contents: Mapping[str, bytes]) -> None:
        self.files = Files(contents)
        self.roster = Roster()
        self.now = 0
