"""The dialogue of each command, by subject."""
