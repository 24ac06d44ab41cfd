"""Slopewise: linear regression in the browser."""
