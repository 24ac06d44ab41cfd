"""Charts for live rooms."""
