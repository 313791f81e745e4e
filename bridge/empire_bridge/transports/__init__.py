"""The ways that a terminal reaches a game: sockets, serial lines, pseudo-terminals and BBS doors."""
