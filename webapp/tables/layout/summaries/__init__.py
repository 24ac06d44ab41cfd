"""Totals, means and other statistics that stand among the rows of data."""
