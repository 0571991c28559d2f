"""Rebuilds the network that the herding planner ships with, by fitted Q-iteration."""
