"""A model of each teammate, learned during the match: how often it follows each of a few habits.

A teammate has one mixture for when it sees the prey, and one for when it is only told of it.
"""

from typing import NamedTuple

import numpy as np

from pursuit.agents.herding.evidence import chance_of
from pursuit.agents.herding.member import ROLES, SEATS, Mind, moves_seeing, post
from pursuit.world.board import MOVES, STAY, Board, distance
from pursuit.world.compiled import Floats, Ints, inner, spliced

HABITS = {
    "specialist": (8.0, 4.0),  # the paper's member
    "direct": (0.1, 0.6),  # straight to the same post, whoever is in the way
    "crowding": (0.1, 0.1),  # straight to its side of the prey, and never leaves a gap
    "chasing": (0.1, 0.3),  # straight at the prey
    "waiting": (0.1, 0.1),
    "random": (0.15, 0.8),
}
"""How many moves of each a teammate is credited with at the start: seeing, and not seeing."""

_PRIOR = np.array(list(HABITS.values())).T.copy()
_COUNT = len(HABITS)
_MEMORY = 0.98  # a step's worth of fading, so that a teammate may change its ways

ANY_MOVE = 2**MOVES - 1


class Habits(NamedTuple):
    counts: Floats  # [match, seat, blind, habit]
    fits: Floats  # [move]: the outcome being judged, from `explain`
    moves: Floats  # [seat, role, back]: working space for the chances of the seats' outcomes
    chances: Floats  # [habit]: each one's part in the last `chance_of_move`


def habits_of(matches: int) -> Habits:
    counts = np.tile(_PRIOR, (matches, SEATS, 1, 1))
    return Habits(counts, np.empty(MOVES), np.empty((SEATS, ROLES, 2)), np.empty(_COUNT))


@inner
def chance_of_move(
    mind: Mind,
    habits: Habits,
    match: int,
    state: Ints,
    seat: int,
    role: int,
    back: bool,
    exact: bool,
) -> float:
    """Of the outcome in `habits.fits`. Unless `exact`, the specialist's route is direct."""
    board, cell, prey = mind.board, state[seat], state[SEATS]
    direct = _towards(board, cell, post(board, role, back, prey))
    sets = (
        moves_seeing(mind, state, seat, prey, role, back) if exact else direct,
        direct,
        _towards(board, cell, board.moved[prey, role]),
        _towards(board, cell, prey),
        1 << STAY,
        ANY_MOVE,
    )
    counts = habits.counts[match, seat, int(not mind.in_sight[cell, prey])]
    chance = moves = 0.0
    for habit in range(_COUNT):
        habits.chances[habit] = counts[habit] * chance_of(sets[habit], habits.fits)
        chance += habits.chances[habit]
        moves += counts[habit]
    return chance / moves


@spliced
def credit(habits: Habits, match: int, seat: int, blind: int) -> None:
    """Share the move of the last `chance_of_move` among the habits: a step of online EM."""
    counts, explained = habits.counts[match, seat, blind], 0.0
    for habit in range(_COUNT):
        explained += habits.chances[habit]
    if explained > 0:
        for habit in range(_COUNT):
            faded = _MEMORY * counts[habit] + (1 - _MEMORY) * _PRIOR[blind, habit]
            counts[habit] = faded + habits.chances[habit] / explained


@inner
def _towards(board: Board, cell: int, goal: int) -> int:
    moves, apart = 0, distance(board, cell, goal)
    for move in range(STAY):
        moves |= (distance(board, board.moved[cell, move], goal) < apart) << move
    return moves if moves else 1 << STAY
