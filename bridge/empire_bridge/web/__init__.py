"""The game in a browser: a terminal over a WebSocket, with a live map beside it."""
