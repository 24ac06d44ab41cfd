"""Charts of the data with a model."""
