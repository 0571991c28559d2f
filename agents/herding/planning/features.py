"""A situation as the network sees it: where the pieces stand, in a frame without symmetries.

The frame turns the torus until the planner's role is the +x side, and mirrors it until the capture
cell is not below the prey. Each feature picks one row from its own table in the first layer.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pursuit.protocols.briefing import Rules
from pursuit.protocols.grid import SHIFTS
from pursuit.world.board import Board, board_of, seen_from
from pursuit.world.compiled import Floats, Ints, inner, spliced

_REACH = 5  # longer offsets look like this one, so that one network serves every grid
_SPAN = 2 * _REACH + 1
_OFFSETS = _SPAN**2
_HEADINGS = 6  # the capture cell is behind, level or ahead, and level or above
_LENGTHS = (5, 6, 7, 8, 9, 11)  # the upper ends of all but the last class of a grid's side
_NOISES = (0.02, 0.15, 0.25)  # likewise, of slip

# Each is indexed by an offset from the prey.
_STEPS = np.indices((_SPAN, _SPAN)).reshape(2, -1).T - _REACH
_NEARBY = (_STEPS.clip(-2, 2) + 2) @ np.array([5, 1])  # the nearest cell of the 5x5 about the prey
_TO_NEAR, _TO_FAR = (np.abs(_STEPS - np.array(SHIFTS)[:4, None] * n).sum(axis=2) for n in (1, 2))
_SIDE = (1 << np.arange(4)) @ (_TO_NEAR == 0)  # a bit for the side of the prey that it blocks
_POST = np.select([_TO_NEAR == 0, _TO_FAR == 0, np.minimum(_TO_NEAR, _TO_FAR) == 1], [0, 1, 2], 3)

_TABLES = (
    [_OFFSETS] * 4,  # prey to predator
    [_OFFSETS] * 2,  # prey to capture cell, and planner to capture cell
    [_OFFSETS] * 6,  # predator to predator
    [25 * 25] * 6,  # two predators about the prey
    [_OFFSETS * _HEADINGS] * 4,  # prey to predator, by heading
    [2**4 * 25, 4**4 * _HEADINGS],  # the blocked sides, and who is at or beside a post
    [len(_LENGTHS) + 1, len(_LENGTHS) + 1, 3, len(_NOISES) + 1],  # length, breadth, senses, slip
)
_PLACES, _GOALS, _GAPS, _PAIRS, _HEADED, _RING, _SETTING, FEATURES = np.cumsum(
    [0, *map(len, _TABLES)]
).tolist()
_FIRST_ROWS = np.cumsum(np.concatenate([[0], *_TABLES]))
ROWS, OFFSET_ROWS = int(_FIRST_ROWS[-1]), int(_FIRST_ROWS[_PAIRS])

# [frame, new axis, old axis]; frame 2 * role + 1 is the mirror image of frame 2 * role.
_FRAMES = np.array(
    [[(dx, dy), (way * abs(dy), way * abs(dx))] for dx, dy in SHIFTS[:4] for way in (1, -1)]
)
TURNED = np.array([[SHIFTS.index(tuple(frame @ shift)) for shift in SHIFTS] for frame in _FRAMES])
"""[frame, move or role] -> the same in that frame."""


class Lens(NamedTuple):
    """What one set of rules looks like from each frame."""

    board: Board
    offsets: Ints  # [frame, relative cell]
    headings: Ints  # [frame, relative cell]
    setting: Ints  # [frame] -> the classes of length, breadth and senses


@lru_cache(maxsize=64)
def lens_of(rules: Rules) -> Lens:
    board = board_of(rules.grid)
    sides = np.abs(_FRAMES) @ rules.grid
    back = (sides[:, :, None] - 1) // 2
    turned = (_FRAMES @ [board.x, board.y] + back) % sides[:, :, None] - back
    along, across = turned.clip(-_REACH, _REACH).transpose(1, 0, 2)
    senses = 0 if rules.sight is None else 1 if rules.messages else 2
    return Lens(
        board,
        offsets=np.ascontiguousarray((along + _REACH) * _SPAN + across + _REACH),
        headings=np.ascontiguousarray((np.sign(along) + 1) * 2 + (across > 0)),
        setting=np.c_[np.searchsorted(_LENGTHS, sides), np.full(len(sides), senses)],
    )


@inner
def describe(
    lens: Lens, slip: Floats, state: Ints, seat: int, capture_cell: int, roles: Ints, out: Ints
) -> int:
    """Fill `out` with the features of `state` for the predator in `seat`. Returns their frame."""
    board, prey = lens.board, state[4]
    goal = seen_from(board, prey, capture_cell)
    frame = _frame(lens, roles[seat], goal, seen_from(board, prey, state[seat]))
    for one in range(4):
        out[TURNED[frame, roles[one]]] = state[one]
    cells = out[0], out[1], out[2], out[3]
    for role in range(4):
        out[_PLACES + role] = _offset(lens, frame, prey, cells[role])
    out[_GOALS] = lens.offsets[frame, goal]
    out[_GOALS + 1] = _offset(lens, frame, cells[0], capture_cell)
    _describe_pairs(lens, frame, cells, out)
    _describe_ring(lens.headings[frame, goal], out)
    for part in range(3):
        out[_SETTING + part] = lens.setting[frame, part]
    out[_SETTING + 3] = _noise_class(1 - slip[0, 0])
    for feature in range(FEATURES):
        out[feature] += _FIRST_ROWS[feature]
    return frame


@spliced
def _frame(lens: Lens, role: int, goal: int, me: int) -> int:
    plain, mirrored = 2 * role, 2 * role + 1
    deciding = me if lens.offsets[plain, goal] == lens.offsets[mirrored, goal] else goal
    return mirrored if lens.offsets[mirrored, deciding] > lens.offsets[plain, deciding] else plain


@inner
def _offset(lens: Lens, frame: int, start: int, end: int) -> int:
    return int(lens.offsets[frame, seen_from(lens.board, start, end)])


@spliced
def _describe_pairs(lens: Lens, frame: int, cells: tuple[int, int, int, int], out: Ints) -> None:
    pair = 0
    for one in range(4):
        for other in range(one):
            out[_GAPS + pair] = _offset(lens, frame, cells[one], cells[other])
            out[_PAIRS + pair] = _NEARBY[out[_PLACES + one]] * 25 + _NEARBY[out[_PLACES + other]]
            pair += 1


@spliced
def _describe_ring(heading: int, out: Ints) -> None:
    sides = posts = 0
    for role in range(4):
        place = out[_PLACES + role]
        out[_HEADED + role] = place * _HEADINGS + heading
        sides |= _SIDE[place]
        posts = posts * 4 + _POST[role, place]
    out[_RING] = sides * 25 + _NEARBY[out[_GOALS]]
    out[_RING + 1] = posts * _HEADINGS + heading


@spliced
def _noise_class(noise: float) -> int:
    passed = 0
    for end in _NOISES:
        passed += noise > end
    return passed
