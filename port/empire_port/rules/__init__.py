"""Formulas and their effects on records, apart from the dialogue that calls them."""
