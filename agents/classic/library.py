"""Teammate models by name: the built-in ones, and those in users' files."""

from functools import cache
from pathlib import Path

import numpy as np
from numba.extending import is_jitted

from pursuit.agents.classic.arena import SEATS
from pursuit.agents.classic.models import Policy, policy_named, probabilities
from pursuit.agents.loading import run_file
from pursuit.protocols.errors import PursuitError
from pursuit.protocols.grid import Grid
from pursuit.world.compiled import kernel

PAPERS_TEAMS = ("greedy", "greedy-probabilistic", "teammate-aware", "destinations")


@cache
def find_policy(name: str) -> Policy:
    """A built-in teammate's policy, or the one in `FILE.py:FUNCTION`, compiled and tried out."""
    file, _, function = name.rpartition(":")
    if not file:
        return policy_named(name)
    try:
        found = getattr(run_file(Path(file)), function)
        policy: Policy = found if is_jitted(found) else kernel(found)
        _try_out(policy)
    except Exception as error:
        raise PursuitError(f"cannot use {name!r} as a teammate model: {error}") from error
    return policy


def _try_out(policy: Policy) -> None:
    grid, rows = Grid(7, 7), np.arange(200)
    states = np.random.default_rng(0).random((len(rows), grid.area)).argsort()[:, : SEATS + 1]
    chances = probabilities(policy, grid, states, rows % SEATS)
    if not ((chances >= 0).all() and np.allclose(chances.sum(axis=1), 1)):
        raise ValueError("it must write all five chances into `out`, and they must sum to 1")
