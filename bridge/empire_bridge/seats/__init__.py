"""A country's place at a game, in this process or through the server's control socket."""
