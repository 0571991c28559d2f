"""A situation as the network sees it: offsets between pieces, in a frame without symmetries.

The frame turns the torus until the planner's role is the +x side, and mirrors it until the capture
cell is not below the prey. Each feature is the number of a row in the network's first layer.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pursuit.protocols.briefing import Rules
from pursuit.protocols.grid import SHIFTS
from pursuit.world.board import Board, board_of, seen_from
from pursuit.world.compiled import Floats, Ints, inlined, kernel

_REACH = 5  # longer offsets look like this one, so that one network serves every grid
_SPAN = 2 * _REACH + 1
_OFFSETS = _SPAN**2
_HEADINGS = 6  # the capture cell is behind, level or ahead, and level or above
_PAIRS = 12  # any two of the five pieces, and the capture cell with the prey and the planner
_SIDES = (5, 6, 7, 8, 9, 11)  # the upper ends of all but the last class of side length
_NOISES = (0.02, 0.15, 0.25)  # likewise, of slip

_FIRST_HEADED = _PAIRS * _OFFSETS
_FIRST_LENGTH = _FIRST_HEADED + 4 * _HEADINGS * _OFFSETS
_FIRST_BREADTH = _FIRST_LENGTH + len(_SIDES) + 1
_FIRST_SENSES = _FIRST_BREADTH + len(_SIDES) + 1
_FIRST_NOISE = _FIRST_SENSES + 3

ROWS = _FIRST_NOISE + len(_NOISES) + 1
FEATURES = _PAIRS + 4 + 4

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
    setting: Ints  # [frame] -> the features of length, breadth and senses


@lru_cache(maxsize=64)
def lens_of(rules: Rules) -> Lens:
    board = board_of(rules.grid)
    sides = np.abs(_FRAMES) @ rules.grid
    back = (sides[:, :, None] - 1) // 2
    turned = (_FRAMES @ [board.x, board.y] + back) % sides[:, :, None] - back
    along, across = turned.clip(-_REACH, _REACH).transpose(1, 0, 2)
    senses = 0 if rules.sight is None else 1 if rules.messages else 2
    classes = np.c_[np.searchsorted(_SIDES, sides), np.full(len(sides), senses)]
    return Lens(
        board,
        offsets=np.ascontiguousarray((along + _REACH) * _SPAN + across + _REACH),
        headings=np.ascontiguousarray((np.sign(along) + 1) * 2 + (across > 0)),
        setting=classes + np.array([_FIRST_LENGTH, _FIRST_BREADTH, _FIRST_SENSES]),
    )


@kernel
def describe(
    lens: Lens, slip: Floats, state: Ints, seat: int, capture_cell: int, roles: Ints, out: Ints
) -> int:
    """Fill `out` with the features of `state` for the predator in `seat`. Returns their frame."""
    board, prey = lens.board, state[4]
    goal = seen_from(board, prey, capture_cell)
    frame = _frame(lens, roles[seat], goal, seen_from(board, prey, state[seat]))
    out[0] = lens.offsets[frame, goal]
    home = seen_from(board, state[seat], capture_cell)
    out[_PAIRS - 1] = (_PAIRS - 1) * _OFFSETS + lens.offsets[frame, home]
    for one in range(4):
        role = TURNED[frame, roles[one]]
        offset = lens.offsets[frame, seen_from(board, prey, state[one])]
        out[1 + role] = (1 + role) * _OFFSETS + offset
        headed = role * _HEADINGS + lens.headings[frame, goal]
        out[_PAIRS + role] = _FIRST_HEADED + headed * _OFFSETS + offset
        for other in range(4):
            earlier = TURNED[frame, roles[other]]
            if earlier < role:
                pair = 5 + role * (role - 1) // 2 + earlier
                apart = seen_from(board, state[one], state[other])
                out[pair] = pair * _OFFSETS + lens.offsets[frame, apart]
    for part in range(3):
        out[_PAIRS + 4 + part] = lens.setting[frame, part]
    out[FEATURES - 1] = _FIRST_NOISE + _noise_class(1 - slip[0, 0])
    return frame


@inlined
def _frame(lens: Lens, role: int, goal: int, me: int) -> int:
    plain, mirrored = 2 * role, 2 * role + 1
    deciding = me if lens.offsets[plain, goal] == lens.offsets[mirrored, goal] else goal
    return mirrored if lens.offsets[mirrored, deciding] > lens.offsets[plain, deciding] else plain


@inlined
def _noise_class(noise: float) -> int:
    passed = 0
    for end in _NOISES:
        passed += noise > end
    return passed
