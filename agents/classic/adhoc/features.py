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
from pursuit.agents.classic.arena import SEATS, Arena, arena_of, taken_sides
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
_MY_FACTS = (len(_TURNS), SEATS, 2**STAY)  # the board's turn, my seat, and the sides taken
# A teammate's seat, its traits, the side that it wants, and its likeliest move if it is near.
_FACTS = (SEATS, *TRAITS, MOVES, MOVES + 1)
_FIRST_ROWS = _REGIONS * np.cumsum([0, *_MY_FACTS, *_FACTS])
_MINE, _THEIRS = len(_MY_FACTS), len(_FACTS)
_FEATURES = 1 + _MINE + (SEATS - 1) * (1 + _THEIRS)
_TURNED_SIDES = (1 << TURNED_MOVES[:, :STAY]) @ (np.arange(2**STAY) >> np.arange(STAY)[:, None] & 1)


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


def describe(grid: Grid, side: int, futures: Futures, block: int = 1) -> tuple[Ints, Ints]:
    """[row, feature], padded to whole blocks, and [row, move] -> a raveled output."""
    rows = len(futures.states)
    features = np.zeros((rows + -rows % block, _FEATURES), np.int64)
    wiring = np.empty((rows, MOVES), np.int64)
    _describe(arena_of(grid), _window_of(grid, side), futures, np.empty(MOVES), features, wiring)
    return features, wiring


@kernel
def _describe(
    arena: Arena, window: Window, futures: Futures, chances: Floats, features: Ints, wiring: Ints
) -> None:
    for row in range(len(wiring)):
        state, seat, out = futures.states[row], futures.seats[row], features[row]
        turn = window.turns[state[seat]]
        for move in range(MOVES):
            wiring[row, move] = row * MOVES + TURNED_MOVES[turn, move]
        out[0] = window.area + window.cells[turn, state[seat]]
        mine = turn, seat, _TURNED_SIDES[turn, taken_sides(arena, state)]
        for fact in range(_MINE):
            out[1 + fact] = _row_of(window, turn, state[seat], fact, mine[fact])
        for other in range(SEATS - 1):
            teammate, column = (seat + 1 + other) & 3, 1 + _MINE + other * (1 + _THEIRS)
            cell = state[teammate]
            out[column] = window.cells[turn, cell]
            facts = _facts(arena, state, teammate, futures.styles[row, teammate], turn, chances)
            for fact in range(_THEIRS):
                out[column + 1 + fact] = _row_of(window, turn, cell, _MINE + fact, facts[fact])


@inlined
def _row_of(window: Window, turn: int, cell: int, fact: int, value: int) -> int:
    """For one value of a fact about the predator on `cell`."""
    return int(2 * window.area + _FIRST_ROWS[fact] + value * _REGIONS + window.regions[turn, cell])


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
