"""Observations as vectors and actions as answers: the same in training and in a match."""

from collections.abc import Sequence
from functools import lru_cache
from operator import index
from typing import Any

import numpy as np

from pursuit.protocols.briefing import Briefing, Rules
from pursuit.protocols.grid import Grid
from pursuit.world.batches import Views
from pursuit.world.board import MOVES, NOWHERE, STAY
from pursuit.world.compiled import Ints, inlined, kernel
from pursuit.world.speech import OFF_AIR

_CLASSIC, _HERDING = 10, 19


def vector_sizes(rules: Rules) -> list[int]:
    """How many values each entry of a vector takes. docs/learning.md lists the entries."""
    width, height = rules.grid
    cell, maybe_cell = [width, height], [width + 1, height + 1]
    sizes = cell * 4 + maybe_cell
    if rules.game == "herding":
        sizes += [*maybe_cell, STAY + 1, *[rules.grid.area - OFF_AIR] * 3, 2, 2, 2]
    return sizes


def pair_of(action: Any) -> tuple[Any, Any]:
    try:
        move, message = action
    except (TypeError, ValueError):
        raise ValueError(f"with `speaks`, an action is (move, message), not {action!r}") from None
    return move, message


def move_of(action: Any) -> int:
    if not 0 <= (move := index(action)) < MOVES:
        raise ValueError(f"{action!r} is not a move: give 0 to {MOVES - 1}")
    return move


def symbol_of(rules: Rules, action: Any) -> int:
    """0 is off the air, 1 is nothing to report, and 2 + s is symbol s."""
    if not OFF_AIR <= (symbol := index(action) + OFF_AIR) < rules.grid.area:
        raise ValueError(f"{action!r} is not a message: give 0 to {rules.grid.area + 1}")
    return symbol


class Encoder:
    """Makes a vector for each of some players of one match."""

    def __init__(self, briefings: Sequence[Briefing]) -> None:
        rules = briefings[0].rules
        self._places = _places_of(rules.grid)
        self._told = np.array([_told(briefing) for briefing in briefings])
        self._shape = len(briefings), _HERDING if rules.game == "herding" else _CLASSIC

    def __call__(self, views: Views, speaking: bool) -> Ints:
        """`views` has a row for each briefing."""
        vectors = np.empty(self._shape, np.int64)
        _locate(self._places, self._told, views.states, vectors)
        if self._shape[1] == _HERDING:
            _inform(self._told, views.step, views.heard, views.before_reset, speaking, vectors)
        return vectors


@lru_cache(maxsize=16)
def _places_of(grid: Grid) -> Ints:
    return np.array(grid.cells())


def _told(briefing: Briefing) -> tuple[int, int, int]:
    if secret := briefing.secret:
        capture_cell = briefing.rules.grid.number(secret.capture_cell)
        return briefing.seat, capture_cell, secret.roles[briefing.seat]
    return briefing.seat, NOWHERE, STAY


@kernel
def _locate(places: Ints, told: Ints, states: Ints, vectors: Ints) -> None:
    for row in range(len(vectors)):
        seat, state, vector = told[row, 0], states[row], vectors[row]
        me = state[seat]
        _offset(places, 0, me, vector[0:2])
        for later in range(1, 4):
            _offset(places, me, state[(seat + later) & 3], vector[2 * later : 2 * later + 2])
        _offset(places, me, state[4], vector[8:10])
        if len(vector) > _CLASSIC:
            _offset(places, me, told[row, 1], vector[10:12])


@kernel
def _inform(
    told: Ints, step: int, heard: Ints, before_reset: Ints, speaking: bool, vectors: Ints
) -> None:
    for row in range(len(vectors)):
        seat, vector = told[row, 0], vectors[row]
        vector[12] = told[row, 2]
        for later in range(1, 4):
            vector[12 + later] = heard[row, (seat + later) & 3] - OFF_AIR if heard.size else 0
        vector[16], vector[17], vector[18] = step == 0, before_reset[row, 0] != NOWHERE, speaking


@inlined
def _offset(places: Ints, origin: int, cell: int, out: Ints) -> None:
    for axis in range(2):
        side = places[-1, axis] + 1
        out[axis] = side if cell == NOWHERE else (places[cell, axis] - places[origin, axis]) % side
