"""Getting runs played: here, by worker processes or on a cluster."""
