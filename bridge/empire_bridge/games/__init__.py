"""Opening a game, with its timed tasks."""
