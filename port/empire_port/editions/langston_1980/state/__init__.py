"""What one player's program holds, and its access to the game's files."""
