"""The public way to open a live game. docs/python.md describes it."""

from empire_bridge.games.public import CountrySeat, OpenGame, Response, open_game

__all__ = ["CountrySeat", "OpenGame", "Response", "open_game"]
