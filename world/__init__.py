"""The rules, the scenarios, the match loop and the world's side of the wire."""

RULES_VERSION = 1
"""Rises whenever a seed's outcome changes, so that old results are never mixed with new."""
