"""How a herding team names the prey's cell."""

from enum import IntEnum
from typing import Literal

from msgspec import Struct

from pursuit.protocols.grid import Cell, Grid

Reference = Literal["absolute", "relative"]
REFERENCES: tuple[Reference, Reference] = ("absolute", "relative")


class Air(IntEnum):
    """A seat's state when it sends no symbol. Symbols themselves count from 0."""

    NOTHING = -1
    """On the air with nothing to report: teammates conclude that the prey is out of its sight."""
    OFF = -2
    """Off the air: teammates conclude nothing."""


class Protocol(Struct, frozen=True):
    """A language: `vocabulary[n]` is the symbol for cell number n.

    A relative protocol counts cells from the speaker, an absolute one from (0, 0).
    """

    reference: Reference
    vocabulary: tuple[int, ...]

    def symbol(self, grid: Grid, speaker: Cell, cell: Cell) -> int:
        x, y = self._origin(speaker)
        return self.vocabulary[grid.number(grid.shifted(cell, -x, -y))]

    def meaning(self, grid: Grid, speaker: Cell, symbol: int) -> Cell:
        return grid.shifted(grid.cell(self.vocabulary.index(symbol)), *self._origin(speaker))

    def _origin(self, speaker: Cell) -> Cell:
        return speaker if self.reference == "relative" else Cell(0, 0)
