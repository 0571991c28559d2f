"""Every way that one step can turn out on a small grid, each with its exact chance.

Here a state is seen from the seat that plans: its own cell, its teammates' in seat order, then the
prey's, at the centre. Five cells pack into one integer, a byte each.
"""

from functools import cache
from itertools import permutations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pursuit.world.board import MOVES
from pursuit.world.compiled import Floats, Ints, inlined, inner, kernel
from pursuit.world.physics import Physics, blocked_sides, take_turn

MOVERS = 5
_PREY = MOVERS - 1
_JOINT_MOVES = MOVES**MOVERS
_MOST_OUTCOMES = 16
_LABELS = 2 * MOVERS


class Contests(NamedTuple):
    """Who gets through, over all orders, for each pattern of targets.

    A pattern has a digit for each mover's target: the mover who stands there or, if it is empty,
    MOVERS plus the first mover to want it.
    """

    starts: NDArray[np.int32]  # [pattern] -> its first outcome
    winners: Ints  # [outcome]: a byte of ones for each mover that gets through
    chances: Floats  # [outcome]


class Outcomes(NamedTuple):
    """What `expand` reads, and the lists that it writes."""

    physics: Physics
    contests: Contests
    turned: Ints  # [prey's cell, cell] -> the cell, with the prey back at the centre
    numbers: NDArray[np.int32]  # [four centred cells, raveled] -> the state's number
    joint: Ints  # [packed targets or pattern, joint move]
    joint_chances: Floats
    ends: Ints  # the outcomes of my actual move m run from ends[m] to ends[m + 1]
    successors: NDArray[np.int32]
    chances: Floats


def outcomes_of(physics: Physics, turned: Ints, numbers: NDArray[np.int32]) -> Outcomes:
    room = _JOINT_MOVES * _MOST_OUTCOMES
    return Outcomes(
        physics,
        _contests(),
        turned,
        numbers,
        joint=np.zeros((2, _JOINT_MOVES), np.int64),
        joint_chances=np.zeros(_JOINT_MOVES),
        ends=np.zeros(MOVES + 1, np.int64),
        successors=np.zeros(room, np.int32),
        chances=np.zeros(room),
    )


@cache
def _contests() -> Contests:
    targets = np.array(list(product(*(range(MOVERS + 1 + mover) for mover in range(MOVERS)))))
    orders = np.array(list(permutations(range(MOVERS))))
    tally = np.zeros((len(targets), 2**MOVERS), np.int64)
    _tally(targets, orders, np.empty(MOVERS, np.int64), tally)
    rows, winners = tally.nonzero()
    patterns = targets[rows] @ _LABELS ** np.arange(_PREY, -1, -1)
    return Contests(
        starts=np.searchsorted(patterns, np.arange(_LABELS**MOVERS + 1)).astype(np.int32),
        winners=(winners[:, None] >> np.arange(MOVERS) & 1) @ (255 << 8 * np.arange(MOVERS)),
        chances=tally[rows, winners] / len(orders),
    )


@kernel
def _tally(targets: Ints, orders: Ints, state: Ints, tally: Ints) -> None:
    for pattern in range(len(targets)):
        for order in range(len(orders)):
            for mover in range(MOVERS):
                state[mover] = mover
            winners = 0
            for mover in orders[order]:
                take_turn(state, mover, targets[pattern, mover])
                winners |= (state[mover] != mover) << mover
            tally[pattern, winners] += 1


@kernel
def expand(out: Outcomes, state: Ints, teammates: Floats) -> None:
    """List the successors of each of my actual moves, given the teammates' [seat, actual move]."""
    out.joint[0, 0], out.joint[1, 0], out.joint_chances[0] = 0, 0, 1.0
    prey_moves = out.physics.prey_moves[blocked_sides(out.physics.moved, state)]
    count = _branch(out, state, _PREY, prey_moves, 1)
    for mover in range(_PREY - 1, 0, -1):
        count = _branch(out, state, mover, teammates[mover - 1], count)
    stood = 0
    for cell in state:
        stood = stood << 8 | cell
    for move in range(MOVES):
        end = out.ends[move]
        target = out.physics.moved[state[0], move]
        occupant = _occupant(state, target)
        for joint in range(count):
            targets, pattern = _extended(out, joint, 0, target, occupant)
            end = _settle(out, stood, targets, pattern, out.joint_chances[joint], end)
        out.ends[move + 1] = end


@inner
def _branch(out: Outcomes, state: Ints, mover: int, chances: Floats, count: int) -> int:
    """Multiply the joint moves so far by one mover's. The first copy is overwritten last."""
    total = 0
    for move in range(MOVES):
        total += count * (chances[move] > 0)
    start = total
    for move in range(MOVES):
        if chances[move] > 0:
            start -= count
            target = out.physics.moved[state[mover], move]
            occupant = _occupant(state, target)
            for joint in range(count):
                targets, pattern = _extended(out, joint, mover, target, occupant)
                out.joint[0, start + joint], out.joint[1, start + joint] = targets, pattern
                out.joint_chances[start + joint] = out.joint_chances[joint] * chances[move]
    return total


@inlined
def _occupant(state: Ints, cell: int) -> int:
    """Patterns and packed cells count the movers from the prey, who is branched on first."""
    label = _LABELS
    for mover in range(MOVERS):
        label = _PREY - mover if state[mover] == cell else label
    return label


@inlined
def _extended(out: Outcomes, joint: int, mover: int, target: int, label: int) -> tuple[int, int]:
    targets = out.joint[0, joint] | target << 8 * (_PREY - mover)
    for rival in range(MOVERS):
        label = min(label, MOVERS + rival if targets >> 8 * rival & 255 == target else label)
    return targets, out.joint[1, joint] * _LABELS + min(label, MOVERS + _PREY - mover)


@inlined
def _settle(out: Outcomes, stood: int, targets: int, pattern: int, chance: float, end: int) -> int:
    contests = out.contests
    for outcome in range(contests.starts[pattern], contests.starts[pattern + 1]):
        cells = stood ^ (stood ^ targets) & contests.winners[outcome]
        raveled = 0
        for byte in range(_PREY, 0, -1):
            raveled = raveled * len(out.turned) + out.turned[cells & 255, cells >> 8 * byte & 255]
        out.successors[end] = out.numbers[raveled]
        out.chances[end] = chance * contests.chances[outcome]
        end += 1
    return end
