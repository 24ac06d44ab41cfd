"""A solver's working, as steps whose printed formulas give their printed numbers."""
