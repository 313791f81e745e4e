"""The game: its rules and dialogue, with no files, sockets or clock."""
