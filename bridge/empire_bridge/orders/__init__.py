"""Order files: reading them, queueing them, running them and keeping their reports."""
