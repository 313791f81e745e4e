"""The host's own terminal: playing at it, and running a server from it."""
