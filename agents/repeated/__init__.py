"""The solvers and agents of the two-predator games."""
