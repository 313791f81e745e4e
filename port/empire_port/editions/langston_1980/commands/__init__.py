"""The commands. Each is its dialogue, from top to bottom."""
