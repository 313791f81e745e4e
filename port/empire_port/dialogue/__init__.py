"""Asking for arguments, parsing them, and scanning the sectors and ships that they name."""
