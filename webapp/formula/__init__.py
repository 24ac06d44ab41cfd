"""Formulas: their text, their terms and the functions in them."""
