"""Formulas and their effects, which may tell the player."""
