"""The program that runs inside the emulated Amiga: its source, and the binary built from that."""
