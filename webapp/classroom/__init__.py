"""The rules of live rooms."""
