"""Bytes to records and back: the files of an Amiga Empire game."""
