"""Bytes to a typed table, with everything that was assumed on the way."""

from webapp.tables.column import Column, read_value
from webapp.tables.read import read_table
from webapp.tables.reading import DELIMITERS, Reading
from webapp.tables.table import Table

__all__ = ["DELIMITERS", "Column", "Reading", "Table", "read_table", "read_value"]
