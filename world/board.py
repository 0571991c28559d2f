"""The torus for kernels, which name a cell by its number."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pursuit.protocols import grid as geometry
from pursuit.protocols.grid import Grid, Move
from pursuit.world.compiled import Ints, inlined

MOVES = len(Move)
STAY = int(Move.STAY)
NOWHERE = -1

gap = inlined(geometry.gap)


class Board(NamedTuple):
    width: int
    height: int
    x: Ints  # [cell]
    y: Ints  # [cell]
    moved: Ints  # [cell, move]


@lru_cache(maxsize=16)
def board_of(grid: Grid) -> Board:
    cells = grid.cells()
    x, y = np.array(cells).T.copy()
    moved = np.array([[grid.number(grid.moved(cell, move)) for move in Move] for cell in cells])
    return Board(grid.width, grid.height, x, y, moved)


@inlined
def natural(index: int) -> int:
    """An index that is not negative. Once the compiler knows, it skips the check at each use."""
    return index & 0xFFFFFFFF


@inlined
def distance(board: Board, start: int, end: int) -> int:
    dx = gap(board.x[start], board.x[end], board.width)
    dy = gap(board.y[start], board.y[end], board.height)
    return abs(dx) + abs(dy)


@inlined
def shifted(board: Board, cell: int, dx: int, dy: int) -> int:
    """The cell at an offset of at most one lap each way."""
    x, y = board.x[cell] + dx, board.y[cell] + dy
    x += board.width * ((x < 0) - (x >= board.width))
    y += board.height * ((y < 0) - (y >= board.height))
    return int(x * board.height + y)


@inlined
def seen_from(board: Board, origin: int, cell: int) -> int:
    """Where `cell` would be if the torus were turned to put `origin` at (0, 0)."""
    return shifted(board, cell, -board.x[origin], -board.y[origin])


@inlined
def counted_from(board: Board, origin: int, relative: int) -> int:
    """The inverse of `seen_from`."""
    return shifted(board, relative, board.x[origin], board.y[origin])
