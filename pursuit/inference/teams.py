"""Which entry of a belief over teams is the true one."""

from collections.abc import Container


def true_entry(team: str, believed: Container[str]) -> str:
    """A belief's `other` stands for every team that it does not name."""
    return team if team in believed else "other"
