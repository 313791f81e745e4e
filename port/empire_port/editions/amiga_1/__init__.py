"""Amiga Empire as first released, from the document that came with it."""
