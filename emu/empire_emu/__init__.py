"""Evidence: replays recordings and drives the original in an emulator."""
