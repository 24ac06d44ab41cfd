"""The start page's examples."""
