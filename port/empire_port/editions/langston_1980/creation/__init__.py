"""Making a world, as `empcre` does, and describing one, as `empchk` does."""
