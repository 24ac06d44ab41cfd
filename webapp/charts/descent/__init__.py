"""Charts of an iterative solver's run."""
