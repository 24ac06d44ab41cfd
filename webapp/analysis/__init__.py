"""From a table and a query to findings: everything between the numerics and the page."""
