"""Asking, parsing and scanning."""
