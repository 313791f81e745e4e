"""The running server: whose turn it is, its limits, its control socket and its timers."""
