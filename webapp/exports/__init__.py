"""A fit as JSON, CSV and scripts."""
