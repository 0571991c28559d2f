"""A best response to the herding team, from a small learned model of the steps to capture."""
