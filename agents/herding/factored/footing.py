"""How often moves slip: as the briefing says, or as the agent finds from its own moves."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pursuit.agents.herding.evidence import explain
from pursuit.agents.herding.factored.weights import normalise
from pursuit.world.board import MOVES, STAY
from pursuit.world.compiled import Floats, Ints, inner, spliced
from pursuit.world.motion import prey_policies, slipping

_LEVELS = 21


class Footing(NamedTuple):
    """The levels of noise in question: one if it was told, or else evenly spaced from 0 to 1."""

    slips: Floats  # [level, chosen move, actual move]
    prey_moves: Floats  # [level, blocked sides, actual move]
    chances: Floats  # [match, level]
    moves: Ints  # [match]: the agent's latest
    fits: Floats  # [move]: working space


def footing_of(noise: float | None, matches: int) -> Footing:
    levels = np.linspace(0, 1, _LEVELS) if noise is None else np.array([noise])
    prior = (1.05 - levels) ** 3
    chances = np.tile(prior / prior.sum(), (matches, 1))
    return Footing(*_tables(*levels), chances, np.full(matches, STAY), np.empty(MOVES))


@lru_cache(maxsize=8)
def _tables(*levels: float) -> tuple[Floats, Floats]:
    slips = np.array([slipping(level) for level in levels])
    return slips, np.array([prey_policies("fleeing", slip) @ slip for slip in slips])


@inner
def likely_level(footing: Footing, match: int) -> int:
    mean = 0.0
    for level in range(len(footing.slips)):
        mean += level * footing.chances[match, level]
    return int(mean + 0.5)


@spliced
def feel(footing: Footing, moved: Ints, match: int, before: Ints, after: Ints, seat: int) -> None:
    """Take in what became of the agent's own move."""
    for level in range(len(footing.slips)):
        explain(moved, footing.slips[level], before, after, seat, footing.fits)
        # Never quite impossible: a move that came late was not played.
        footing.chances[match, level] *= footing.fits[footing.moves[match]] + 1e-3
    normalise(footing.chances[match])
