"""A running server: who is connected, whose turn it is, and the host's hold on both."""
