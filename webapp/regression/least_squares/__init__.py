"""The least-squares optimum, and the textbook direct solvers."""
