"""A body to typed columns."""
