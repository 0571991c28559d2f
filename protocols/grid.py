"""Moves, cells and the torus that they live on."""

from enum import IntEnum
from typing import NamedTuple


class Move(IntEnum):
    """The five actions, in the order of every probability vector."""

    RIGHT = 0
    LEFT = 1
    UP = 2
    DOWN = 3
    STAY = 4


SHIFTS = ((1, 0), (-1, 0), (0, 1), (0, -1), (0, 0))


class Cell(NamedTuple):
    x: int
    y: int


def gap(start: int, end: int, side: int) -> int:
    """The signed short way round one axis. Exactly half way keeps the sign of `end - start`."""
    straight = end - start
    return straight - side * (2 * straight > side) + side * (2 * straight < -side)


class Grid(NamedTuple):
    """A torus: leaving by one edge enters by the opposite one."""

    width: int
    height: int

    @property
    def area(self) -> int:
        return self.width * self.height

    def cells(self) -> list[Cell]:
        """Every cell, in the order of their numbers."""
        return [Cell(x, y) for x in range(self.width) for y in range(self.height)]

    def number(self, cell: Cell) -> int:
        return cell[0] * self.height + cell[1]

    def cell(self, number: int) -> Cell:
        return Cell(*divmod(number, self.height))

    def shifted(self, cell: Cell, dx: int, dy: int) -> Cell:
        # Agents call this in their inner loops, and `Cell(x, y)` would double its cost.
        return tuple.__new__(Cell, ((cell[0] + dx) % self.width, (cell[1] + dy) % self.height))

    def moved(self, cell: Cell, move: int) -> Cell:
        dx, dy = SHIFTS[move]
        return self.shifted(cell, dx, dy)

    def neighbours(self, cell: Cell) -> list[Cell]:
        """The four adjacent cells, in the order of the moves."""
        return [self.shifted(cell, dx, dy) for dx, dy in SHIFTS[:4]]

    def offset(self, start: Cell, end: Cell) -> tuple[int, int]:
        return gap(start[0], end[0], self.width), gap(start[1], end[1], self.height)

    def distance(self, start: Cell, end: Cell) -> int:
        dx, dy = self.offset(start, end)
        return abs(dx) + abs(dy)
