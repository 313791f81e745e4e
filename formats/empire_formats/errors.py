"""The one kind of error that users are shown."""


class EmpireError(Exception):
    """Bad use or bad input. The message names the cause and the place."""
