"""The torus as a behaviour sees it: turned so that the prey is at the centre."""

from functools import lru_cache
from threading import get_ident
from typing import NamedTuple

import numpy as np

from pursuit.protocols.grid import Cell, Grid
from pursuit.world.board import MOVES, STAY, Board, board_of, distance, gap, shifted
from pursuit.world.compiled import Floats, Ints, inlined, kernel

RINGS = 20
"""Rings farther from the prey carry less than 1e-8 of PD's weight between them."""

RIGHT, LEFT, UP, DOWN = range(STAY)


class Arena(NamedTuple):
    """A board, and the workspace of the behaviours. What it remembers never changes an answer."""

    board: Board
    centre: int
    reach: Ints  # [cell, side of the prey] -> distance; side STAY is the prey itself
    search: Ints  # the workspace of `route`
    rings: Floats  # [cell, ring, move]: filled in by `destinations` as it goes


def arena_of(grid: Grid) -> Arena:
    return _arena_of(grid, get_ident())


@lru_cache(maxsize=8)
def _arena_of(grid: Grid, thread: int) -> Arena:
    """One for each thread, because kernels write to it without the interpreter's lock."""
    board = board_of(grid)
    arena = Arena(
        board=board,
        centre=grid.number(Cell(grid.width // 2, grid.height // 2)),
        reach=np.empty((grid.area, MOVES), np.int64),
        search=np.zeros((4, grid.area + 1), np.int64),
        rings=np.zeros((grid.area, min(min(grid) // 2, RINGS) + 1, STAY)),
    )
    _measure(board, arena.centre, arena.reach)
    return arena


@kernel
def _measure(board: Board, centre: int, reach: Ints) -> None:
    for cell in range(len(reach)):
        for side in range(MOVES):
            reach[cell, side] = distance(board, cell, board.moved[centre, side])


@inlined
def recentre(arena: Arena, state: Ints, out: Ints) -> None:
    """Write `state` with the prey at the centre. `out` may be `state` itself."""
    board, prey = arena.board, state[len(state) - 1]
    dx, dy = board.width // 2 - board.x[prey], board.height // 2 - board.y[prey]
    for mover in range(len(state)):
        out[mover] = shifted(board, state[mover], dx, dy)


@inlined
def side_cell(arena: Arena, side: int) -> int:
    """A capture cell: right of the prey, left, above or below. Side STAY is the prey's own."""
    return int(arena.board.moved[arena.centre, side])


@inlined
def offset(board: Board, start: int, end: int) -> tuple[int, int]:
    return (
        gap(board.x[start], board.x[end], board.width),
        gap(board.y[start], board.y[end], board.height),
    )


@inlined
def step_along(dx: int, dy: int) -> int:
    """The move along the longer part of an offset. A tie goes vertical."""
    return RIGHT + (dx < 0) if abs(dx) > abs(dy) else UP + (dy < 0)


@inlined
def holds_predator(state: Ints, cell: int) -> bool:
    found = False
    for seat in range(len(state) - 1):
        found |= state[seat] == cell
    return found


@inlined
def certainly(move: int, out: Floats) -> None:
    """Write the policy that always makes `move`. A negative move stands for all five, evenly."""
    for other in range(MOVES):
        out[other] = 1 / MOVES if move < 0 else 0.0
    if move >= 0:
        out[move] = 1.0
