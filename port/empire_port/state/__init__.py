"""The game's state: its files, its players and their screens, and the type of a ruleset."""
