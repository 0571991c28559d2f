"""The exact distribution of the next state, in either four-predator game and on any grid."""

from functools import lru_cache
from itertools import product

import numpy as np

from pursuit.protocols.briefing import Rules
from pursuit.world.board import MOVES, STAY, board_of
from pursuit.world.compiled import Floats, Ints, allocating, inlined, kernel
from pursuit.world.physics import Physics, blocked_sides, physics_of, take_turn

MOVERS = 5
MADE = np.array(list(product(range(MOVES), repeat=MOVERS)))
"""[outcome, mover] -> the move that it really made"""


def outcomes(rules: Rules, states: Ints, tried: Floats) -> Floats:
    """[row, outcome] -> chance, if the predators try moves with chances `tried[row, seat, move]`.

    These are the moves after any slip. The prey chooses by the rules.
    """
    chances = np.zeros((len(states), len(MADE)))
    _outcomes(physics_of(rules), _orders(rules), states, np.ascontiguousarray(tried), chances)
    return chances


def next_states(rules: Rules, states: Ints, outcome: Ints) -> Ints:
    return np.asarray(board_of(rules.grid).moved[states, MADE[outcome]])


@lru_cache(maxsize=16)
def _orders(rules: Rules) -> tuple[Ints, Ints]:
    """Per set of movers, one of each of the orders that differ within the set, and how many."""
    every = physics_of(rules).orders
    orders, counts = np.zeros((2**MOVERS, *every.shape), np.int64), np.empty(2**MOVERS, np.int64)
    for movers in range(2**MOVERS):
        distinct = {tuple(m for m in order if movers >> m & 1): order for order in every.tolist()}
        counts[movers] = len(distinct)
        orders[movers, : len(distinct)] = list(distinct.values())
    return orders, counts


@allocating
def _outcomes(
    physics: Physics, orders: tuple[Ints, Ints], states: Ints, tried: Floats, chances: Floats
) -> None:
    work = np.empty((2, MOVERS), np.int64)
    for row, state in enumerate(states):
        fleeing = physics.prey_moves[blocked_sides(physics.moved, state)]
        for joint in range(len(MADE)):
            chance = fleeing[MADE[joint, MOVERS - 1]]
            for seat in range(MOVERS - 1):
                chance *= tried[row, seat, MADE[joint, seat]]
            if chance > 0:
                _settle(physics, orders, state, joint, chance, work, chances[row])


@kernel
def _settle(
    physics: Physics,
    orders: tuple[Ints, Ints],
    state: Ints,
    joint: int,
    chance: float,
    work: Ints,
    chances: Floats,
) -> None:
    """Share the chance of one joint move among the ways that it can end."""
    targets, after = work[0], work[1]
    for mover in range(MOVERS):
        targets[mover] = physics.moved[state[mover], MADE[joint, mover]]
    rivals = _rivals(state, targets)
    count = orders[1][rivals]
    for order in range(count):
        for mover in range(MOVERS):
            after[mover] = state[mover]
        for mover in orders[0][rivals, order]:
            take_turn(after, mover, targets[mover])
        outcome = 0
        for mover in range(MOVERS):
            made = STAY if after[mover] == state[mover] else MADE[joint, mover]
            outcome = outcome * MOVES + made
        chances[outcome] += chance / count


@inlined
def _rivals(state: Ints, targets: Ints) -> int:
    """A bit for each mover whose place in the order can matter."""
    rivals = 0
    for one in range(MOVERS):
        for other in range(MOVERS):
            if one != other and targets[one] in (targets[other], state[other]):
                rivals |= 1 << one | 1 << other
    return rivals
