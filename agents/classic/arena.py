"""The torus as a behaviour sees it: turned so that the prey is at the centre."""

from functools import lru_cache
from threading import get_ident
from typing import NamedTuple

import numpy as np

from pursuit.protocols.grid import Cell, Grid
from pursuit.world.board import MOVES, STAY, Board, board_of, distance, gap, natural
from pursuit.world.compiled import Floats, Ints, inlined, kernel

RINGS = 20
"""Rings farther from the prey carry less than 1e-8 of PD's weight between them."""

SEATS = 4
RIGHT, LEFT, UP, DOWN = range(STAY)

_CERTAIN = np.vstack([np.full(MOVES, 1 / MOVES), np.eye(MOVES)])


class Arena(NamedTuple):
    """A board, and the workspace of the behaviours. What it remembers never changes an answer."""

    board: Board
    centre: int
    reach: Ints  # [cell, side of the prey] -> distance; side STAY is the prey itself
    nearest: Ints  # [cell, sides taken] -> 16 * distance + side, for the nearest side left
    spread: Ints  # [cell] -> its number on a board of twice the sides, where shifts just add
    folded: Ints  # [spread cell - spread prey + spread origin] -> the centred cell
    search: Ints  # the workspace of `route`
    rings: Floats  # [cell, ring, move]: filled in by `destinations` as it goes


def arena_of(grid: Grid) -> Arena:
    return _arena_of(grid, get_ident())


@lru_cache(maxsize=8)
def _arena_of(grid: Grid, thread: int) -> Arena:
    """One for each thread, because kernels write to it without the interpreter's lock."""
    board = board_of(grid)
    (width, height), centre = grid, grid.number(Cell(grid.width // 2, grid.height // 2))
    reach = np.empty((grid.area, MOVES), np.int64)
    _measure(board, centre, reach)
    taken = np.arange(2**STAY)[:, None] >> np.arange(STAY) & 1
    x, y = np.indices((2 * width, 2 * height)).reshape(2, -1)
    return Arena(
        board=board,
        centre=centre,
        reach=reach,
        nearest=(16 * reach[:, None, :STAY] + np.arange(STAY) + (taken << 20)).min(axis=2),
        spread=board.x * 2 * height + board.y,
        folded=(x + 1 + width // 2) % width * height + (y + 1 + height // 2) % height,
        search=np.zeros((4, grid.area + 1), np.int64),
        rings=np.zeros((grid.area, min(min(grid) // 2, RINGS) + 1, STAY)),
    )


@kernel
def _measure(board: Board, centre: int, reach: Ints) -> None:
    for cell in range(len(reach)):
        for side in range(MOVES):
            reach[cell, side] = distance(board, cell, board.moved[centre, side])


@inlined
def recentre(arena: Arena, state: Ints, out: Ints) -> None:
    """Write `state` with the prey at the centre. `out` may be `state` itself."""
    origin = arena.spread[len(arena.spread) - 1]
    shift = origin - arena.spread[natural(state[len(state) - 1])]
    for mover in range(len(state)):
        out[mover] = arena.folded[natural(arena.spread[natural(state[mover])] + shift)]


def centred(arena: Arena, state: Ints) -> Ints:
    out = np.empty_like(state)
    recentre(arena, state, out)
    return out


@inlined
def side_cell(arena: Arena, side: int) -> int:
    """A capture cell: right of the prey, left, above or below. Side STAY is the prey's own."""
    return int(arena.board.moved[natural(arena.centre), natural(side)])


@inlined
def offset(board: Board, start: int, end: int) -> tuple[int, int]:
    start, end = natural(start), natural(end)
    return (
        gap(board.x[start], board.x[end], board.width),
        gap(board.y[start], board.y[end], board.height),
    )


@inlined
def step_along(dx: int, dy: int) -> int:
    """The move along the longer part of an offset. A tie goes vertical."""
    across = abs(dx) > abs(dy)
    return UP * (not across) + ((dx if across else dy) < 0)


@inlined
def predator(state: Ints, seat: int) -> int:
    """A seat's cell, or the last one's if there are fewer. A loop over four seats unrolls."""
    return natural(state[natural(min(seat, len(state) - 2))])


@inlined
def holds_predator(state: Ints, cell: int) -> bool:
    found = False
    for seat in range(SEATS):
        found |= predator(state, seat) == cell
    return found


@inlined
def taken_sides(arena: Arena, state: Ints) -> int:
    """A bit for each capture cell that holds a predator."""
    taken = 0
    for seat in range(SEATS):
        nearest = arena.nearest[predator(state, seat), 0]
        taken |= (nearest < STAY) << (nearest & 3)
    return taken


@inlined
def certainly(move: int, out: Floats) -> None:
    """Write the policy that always makes `move`. A negative move stands for all five, evenly."""
    for other in range(MOVES):
        out[other] = _CERTAIN[natural(max(move + 1, 0)), other]
