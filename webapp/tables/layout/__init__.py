"""A grid to its column names and its body."""
