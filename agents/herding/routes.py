"""The members' planner: the best first moves towards rewards, among cells that may be blocked.

A set of moves is an integer with a bit for each move.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pursuit.protocols.grid import Grid
from pursuit.world.board import MOVES, STAY, board_of
from pursuit.world.compiled import Floats, inner, kernel, spliced

DISCOUNT = 0.95
TIE = 1e-5
"""Moves this close in value to the best are among the best."""

_PRECISION = 1e-11
_UNDECIDED = 0
_MEMBERS = np.arange(2**MOVES)[:, None] >> np.arange(MOVES) & 1

POLICIES: Floats = _MEMBERS / _MEMBERS.sum(axis=1, keepdims=True).clip(1)
"""[set of moves, move]: the uniform choice among a set."""

# Unsigned indexes spare the inner loop Numba's test for negative ones.
Cells = NDArray[np.uint16]


class Router(NamedTuple):
    """One problem at a time: fill in `reward` and `blocked`, then ask for `best_moves`."""

    noise: float
    sides: Cells  # [cell, move]
    outwards: Cells  # [centre, rank] -> cell, nearest first
    reward: Floats  # [cell]
    blocked: Floats  # [cell]: the chance that a move into it fails
    value: Floats  # [cell]
    entering: Floats  # [cell]: its value, times the chance of getting in
    retries: Floats  # [cell, move]: the discounted number of tries until the mover leaves
    worth: Floats  # [move]


def router_of(grid: Grid, noise: float) -> Router:
    reward, blocked, value, entering = np.zeros((4, grid.area))
    return Router(
        float(noise),
        board_of(grid).moved.astype(np.uint16),
        _outwards(grid),
        reward,
        blocked,
        value,
        entering,
        np.empty((grid.area, STAY)),
        np.empty(MOVES),
    )


@lru_cache(maxsize=4)
def distances(grid: Grid) -> NDArray[np.int16]:
    """[cell, cell]"""
    board = board_of(grid)
    dx, dy = (abs(axis[:, None] - axis) for axis in (board.x, board.y))
    apart = np.minimum(dx, grid.width - dx) + np.minimum(dy, grid.height - dy)
    return np.asarray(apart, np.int16)


@lru_cache(maxsize=4)
def _outwards(grid: Grid) -> Cells:
    return distances(grid).argsort(axis=1, kind="stable").astype(np.uint16)


@kernel
def best_moves(router: Router, start: int) -> int:
    """Gauss-Seidel value iteration from below, until no more of it could change the answer."""
    richest = _prepare(router)
    while True:
        error = _sweep(router, richest) * DISCOUNT / (1 - DISCOUNT)
        moves = _certain_moves(router, start, error)
        if moves != _UNDECIDED:
            return moves


@inner
def _slipped(
    noise: float, around: Floats, sides: Cells, cell: int
) -> tuple[float, float, float, float]:
    """Per move from `cell`, the discounted mean of `around` over the neighbours it may aim at."""
    right, left = around[sides[cell, 0]], around[sides[cell, 1]]
    up, down = around[sides[cell, 2]], around[sides[cell, 3]]
    straight, veer = DISCOUNT * (1 - noise), DISCOUNT * noise / 2
    off_x, off_y = veer * (up + down), veer * (right + left)
    return (
        straight * right + off_x,
        straight * left + off_x,
        straight * up + off_y,
        straight * down + off_y,
    )


@spliced
def _prepare(router: Router) -> int:
    """Start each cell at the value of staying there for ever. Returns the richest."""
    richest = 0
    for cell in range(len(router.reward)):
        router.value[cell] = router.reward[cell] * (1 / (1 - DISCOUNT))
        router.entering[cell] = router.value[cell] * (1 - router.blocked[cell])
        bounces = _slipped(router.noise, router.blocked, router.sides, cell)
        for move in range(STAY):
            router.retries[cell, move] = 1 / (1 - bounces[move])
        if router.reward[cell] > router.reward[richest]:
            richest = cell
    return richest


@spliced
def _sweep(router: Router, centre: int) -> float:
    """Improve every value, in the direction in which value flows. Returns the largest gain."""
    gain = 0.0
    for rank in range(len(router.value)):
        cell = router.outwards[centre, rank]
        onward = _slipped(router.noise, router.entering, router.sides, cell)
        reward, before = router.reward[cell], router.value[cell]
        along_x = _larger(
            (reward + onward[0]) * router.retries[cell, 0],
            (reward + onward[1]) * router.retries[cell, 1],
        )
        along_y = _larger(
            (reward + onward[2]) * router.retries[cell, 2],
            (reward + onward[3]) * router.retries[cell, 3],
        )
        value = _larger(_larger(along_x, along_y), before)
        router.value[cell] = value
        router.entering[cell] = value * (1 - router.blocked[cell])
        gain = _larger(gain, value - before)
    return gain


@inner
def _larger(one: float, other: float) -> float:
    # One instruction, which `max` is not: it has to care for NaN.
    return one if one > other else other


@spliced
def _certain_moves(router: Router, start: int, error: float) -> int:
    """The best moves, if values that are up to `error` too low can tell them."""
    onward = _slipped(router.noise, router.entering, router.sides, start)
    bounces = _slipped(router.noise, router.blocked, router.sides, start)
    best = router.worth[STAY] = DISCOUNT * router.value[start]
    for move in range(STAY):
        router.worth[move] = onward[move] + bounces[move] * router.value[start]
        best = _larger(best, router.worth[move])
    moves = rivals = doubts = 0
    for move in range(MOVES):
        behind = best - router.worth[move]
        moves |= (behind <= TIE) << move
        rivals += behind <= TIE + error
        doubts += abs(behind - TIE) < error
    return moves if rivals == 1 or doubts == 0 or error < _PRECISION else _UNDECIDED
