"""Lists of observations as arrays again: the inverse of `Views.listed`."""

from collections.abc import Sequence

import numpy as np

from pursuit.protocols.briefing import Rules
from pursuit.protocols.observation import Observation, Positions
from pursuit.world.batches import Views, no_columns
from pursuit.world.board import NOWHERE


class Unpacker:
    """Each call writes over the last one's arrays, without calling NumPy.

    In a process that has just woken, making a few small arrays costs as much as the move does.
    """

    def __init__(self, rules: Rules) -> None:
        self._seats = rules.predators
        self._height, self._rounds = rules.grid.height, rules.game == "herding"
        self._nobody = (None,) * (rules.predators + 1)
        self._rows = 0

    def __call__(self, listed: Sequence[Observation]) -> Views:
        if len(listed) != self._rows:
            self._make_room(len(listed))
        matches, states, heard, before_reset = self._arrays
        match_slots, state_slots, heard_slots, reset_slots = self._slots
        for row, seen in enumerate(listed):
            match_slots[row] = seen.match
            self._write(state_slots, row, seen)
            if seen.heard:
                for at, symbol in enumerate(seen.heard, row * len(seen.heard)):
                    heard_slots[at] = symbol
            if self._rounds:
                self._write(reset_slots, row, seen.before_reset)
        heard = heard if seen.heard else self._empty
        return Views(
            seen.step, matches, states, heard, before_reset if self._rounds else self._empty
        )

    def _write(self, slots: memoryview, row: int, placed: Observation | Positions | None) -> None:
        cells = (*placed.predators, placed.prey) if placed else self._nobody
        height, at = self._height, row * len(cells)
        for cell in cells:
            slots[at] = cell[0] * height + cell[1] if cell else NOWHERE  # as `Grid.number`
            at += 1

    def _make_room(self, rows: int) -> None:
        seats = self._seats
        shapes = rows, (rows, seats + 1), (rows, seats), (rows, seats + 1)
        self._arrays = [np.empty(shape, np.int64) for shape in shapes]
        self._slots = [array.ravel().data for array in self._arrays]
        self._rows, self._empty = rows, no_columns(rows)
