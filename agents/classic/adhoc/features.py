"""What the network is shown of a state, as rows of a table to add up.

The board is first turned and mirrored to put me in one eighth of it, so that what is learned in
one direction serves in all eight.
"""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from pursuit.agents.classic.adhoc.futures import Futures
from pursuit.agents.classic.adhoc.styles import TRAITS, intend, target_of
from pursuit.agents.classic.arena import SEATS, Arena, arena_of
from pursuit.protocols.grid import SHIFTS, Grid
from pursuit.world.board import MOVES, STAY
from pursuit.world.compiled import Floats, Ints, inlined, kernel

_TURNS = np.array(
    [
        np.diag(signs)[list(axes)]
        for axes in ((0, 1), (1, 0))
        for signs in product((1, -1), repeat=2)
    ]
)
TURNED_MOVES = np.array(
    [[SHIFTS.index(tuple(turn @ shift)) for shift in SHIFTS] for turn in _TURNS]
)
"""[turn, move], which also turns the prey's sides."""

_REGION_SIDE = 5
_REGIONS = _REGION_SIDE**2
_NEAR = 4
# A teammate's seat, its traits, the side that it wants, and its likeliest move if it is near.
_FIRST_ROWS = _REGIONS * np.cumsum([len(_TURNS), SEATS, *TRAITS, MOVES, MOVES + 1])
_FACTS = len(_FIRST_ROWS) - 1

INPUTS = 2 + (SEATS - 1) * (1 + _FACTS)


class Window(NamedTuple):
    """A grid's centred cells on a network's square. Those beyond its edge count as on it."""

    area: int
    turns: Ints  # [my cell]
    cells: Ints  # [turn, cell]
    regions: Ints  # [turn, cell]


def table_rows(side: int) -> int:
    """A row for a teammate on each cell, one for me on each, and the rest by region."""
    return 2 * side**2 + int(_FIRST_ROWS[-1])


@lru_cache(maxsize=16)
def _window_of(grid: Grid, side: int) -> Window:
    board, half = arena_of(grid).board, side // 2
    offsets = np.array([board.x - grid.width // 2, board.y - grid.height // 2])
    limit = half if max(grid) <= side else (side - 1) // 2
    x, y = (_TURNS @ offsets).swapaxes(0, 1)
    cells = (x.clip(-limit, limit) + half) % side * side + (y.clip(-limit, limit) + half) % side
    regions = (x.clip(-2, 2) + 2) * _REGION_SIDE + y.clip(-2, 2) + 2
    return Window(side**2, ((x >= y) & (y >= 0)).argmax(axis=0), cells, regions)


def describe(grid: Grid, side: int, futures: Futures, inputs: Ints) -> Ints:
    """Write [row, input]. Returns [row, move] -> that move on the turned board."""
    moves = np.empty((len(futures.states), MOVES), np.int64)
    _describe(arena_of(grid), _window_of(grid, side), futures, np.empty(MOVES), inputs, moves)
    return moves


@kernel
def _describe(
    arena: Arena, window: Window, futures: Futures, chances: Floats, inputs: Ints, moves: Ints
) -> None:
    for row in range(len(moves)):
        state, seat = futures.states[row], futures.seats[row]
        turn = window.turns[state[seat]]
        for move in range(MOVES):
            moves[row, move] = TURNED_MOVES[turn, move]
        inputs[row, 0] = window.area + window.cells[turn, state[seat]]
        inputs[row, 1] = 2 * window.area + turn * _REGIONS + window.regions[turn, state[seat]]
        for other in range(SEATS - 1):
            teammate, column = (seat + 1 + other) & 3, 2 + other * (1 + _FACTS)
            inputs[row, column] = window.cells[turn, state[teammate]]
            region = 2 * window.area + window.regions[turn, state[teammate]]
            facts = _facts(arena, state, teammate, futures.styles[row, teammate], turn, chances)
            for fact in range(_FACTS):
                inputs[row, column + 1 + fact] = region + _FIRST_ROWS[fact] + facts[fact] * _REGIONS


@inlined
def _facts(
    arena: Arena, state: Ints, seat: int, style: Ints, turn: int, chances: Floats
) -> tuple[int, ...]:
    aim, gait, waits, lapse = style[0], style[1], style[2], style[3]
    target = target_of(arena, state, seat, aim)
    side = STAY if target == arena.centre else arena.nearest[target, 0]
    move = MOVES
    if arena.reach[state[seat], STAY] <= _NEAR:
        intend(arena, state, seat, target, gait, waits, chances)
        move = TURNED_MOVES[turn, chances.argmax()]
    aim = TURNED_MOVES[turn, aim] if aim < STAY else aim
    return seat, aim, gait, waits, lapse, TURNED_MOVES[turn, side], move
