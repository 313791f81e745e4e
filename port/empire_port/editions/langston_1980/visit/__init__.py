"""A visit: logging on, the account, and the Command prompt."""
