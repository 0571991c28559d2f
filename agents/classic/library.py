"""Teammate models by name: the built-in ones, and those in users' files."""

import hashlib
import sys
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

import numpy as np
from numba.extending import is_jitted

from pursuit.agents.classic.arena import SEATS
from pursuit.agents.classic.models import Policy, policy_named, probabilities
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
        found = getattr(_module(Path(file).resolve()), function)
        policy: Policy = found if is_jitted(found) else kernel(found)
        _try_out(policy)
    except Exception as error:
        raise PursuitError(f"cannot use {name!r} as a teammate model: {error}") from error
    return policy


@cache
def _module(file: Path) -> ModuleType:
    # Numba imports a function's module by name when it loads that function from its cache.
    name = f"pursuit_model_{hashlib.sha256(file.read_bytes()).hexdigest()[:16]}"
    spec = spec_from_file_location(name, file)
    if not (spec and spec.loader):
        raise ValueError("it is not a Python file")
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _try_out(policy: Policy) -> None:
    grid, rows = Grid(7, 7), np.arange(200)
    states = np.random.default_rng(0).random((len(rows), grid.area)).argsort()[:, : SEATS + 1]
    chances = probabilities(policy, grid, states, rows % SEATS)
    if not ((chances >= 0).all() and np.allclose(chances.sum(axis=1), 1)):
        raise ValueError("it must write all five chances into `out`, and they must sum to 1")
