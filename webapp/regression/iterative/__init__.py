"""Gradient descent and its relatives, each run beside the known optimum."""
