"""People: the console, the servers, the live store and the `empire` command."""
