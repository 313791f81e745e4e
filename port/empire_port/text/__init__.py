"""The catalogue of messages, in our own words or, from the user's copy, the original's."""

from empire_port.text.wording import Wording

__all__ = ["Wording"]
