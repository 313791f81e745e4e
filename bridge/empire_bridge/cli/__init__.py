"""The `empire` command, one module for each subcommand."""
