"""Playing while away: turns, order files, mail and victory."""
