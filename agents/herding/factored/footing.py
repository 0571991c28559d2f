"""How often moves slip: as the briefing says, or as the agent finds from the moves it sees."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pursuit.agents.herding.evidence import chance_of_flight, explain
from pursuit.agents.herding.factored.weights import normalise
from pursuit.agents.herding.member import SEATS
from pursuit.world.board import MOVES, NOWHERE, STAY
from pursuit.world.compiled import Floats, Ints, inner, spliced
from pursuit.world.motion import prey_policies, slipping

_LEVELS = 41
_UNPLAYED = 1e-3  # no outcome is quite impossible: a move that came late was not played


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
    """Take in what became of the agent's own move, and of the prey's if it stayed in sight."""
    seen = before[SEATS] != NOWHERE and after[SEATS] != NOWHERE
    for level in range(len(footing.slips)):
        explain(moved, footing.slips[level], before, after, seat, footing.fits)
        footing.chances[match, level] *= footing.fits[footing.moves[match]] + _UNPLAYED
        if seen:
            arrives = chance_of_flight(moved, footing.prey_moves[level], before, after)
            footing.chances[match, level] *= arrives + _UNPLAYED
    normalise(footing.chances[match])


@inner
def weigh_levels(chances: Floats, never_slipping: float, always_slipping: float) -> None:
    """Take in a teammate's move, whose chance is linear in the level, from its two extremes."""
    for level in range(len(chances)):
        noise = level / (_LEVELS - 1)
        chances[level] *= (1 - noise) * never_slipping + noise * always_slipping + _UNPLAYED
    normalise(chances)
