"""A small network that estimates the steps to capture after each of my moves."""

from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pursuit.agents.classic.adhoc.features import INPUTS, describe, table_rows
from pursuit.agents.classic.adhoc.futures import Futures
from pursuit.protocols.grid import Grid
from pursuit.world.board import MOVES, natural
from pursuit.world.compiled import Ints, kernel

Singles = NDArray[np.float32]

SIDES = (5, 7, 10, 20)
"""A network is shipped for the square grid of each of these sides."""
FOLDER = Path(__file__).with_name("networks")
DISCOUNT = 0.99
"""Keeps the values finite in a team that never captures."""

_BLOCK = 32  # rows: so few that BLAS starts no threads, and always as many, so that it rounds alike
_WIDTH = 96
_LAYERS = list(pairwise((_WIDTH, 64, 32, MOVES)))


class Network:
    """The first layer adds up rows of `table`. All the weights are views of one flat array."""

    def __init__(self, side: int, weights: Singles | None = None) -> None:
        shapes = [(table_rows(side), _WIDTH)]
        shapes += [(inputs + 1, outputs) for inputs, outputs in _LAYERS]  # the last row is the bias
        ends = np.cumsum([rows * columns for rows, columns in shapes])
        self.side = side
        self.weights = np.zeros(ends[-1], np.float32) if weights is None else weights
        parts = np.split(self.weights, ends[:-1])
        self.table, *self.layers = (part.reshape(shape) for part, shape in zip(parts, shapes))

    def steps(self, grid: Grid, futures: Futures) -> Singles:
        """[row, move]: the expected steps to capture, discounted."""
        inputs, outputs = self.wiring(grid, futures)
        return np.exp(self.activations(inputs)[-1].take(outputs))

    def wiring(self, grid: Grid, futures: Futures) -> tuple[Ints, Ints]:
        """The table's rows, [row, input], in whole blocks, and [row, move] -> a raveled output."""
        rows = len(futures.states)
        inputs = np.zeros((rows + -rows % _BLOCK, INPUTS), np.int64)
        return inputs, describe(grid, self.side, futures, inputs) + MOVES * np.arange(rows)[:, None]

    def activations(self, inputs: Ints) -> list[Singles]:
        """Each layer's [block, row, unit]. The last holds the logarithms of the steps."""
        sums = np.zeros((len(inputs), _WIDTH), np.float32)
        _add_rows(self.table, inputs, sums)
        found = [sums.reshape(-1, _BLOCK, _WIDTH)]
        for layer in self.layers:
            found.append(np.maximum(found[-1], 0, out=found[-1]) @ layer[:-1])
            found[-1] += layer[-1]
        return found


def network_for(grid: Grid) -> Network:
    """The shipped network of the smallest square that holds the grid, or else the largest."""
    return _load(next((side for side in SIDES if side >= max(grid)), SIDES[-1]))


@cache
def _load(side: int) -> Network:
    return Network(side, np.load(file_of(side)).astype(np.float32))


def file_of(side: int, folder: Path = FOLDER) -> Path:
    """The name carries the version of the weights' layout."""
    return folder / f"steps-v1-{side}x{side}.npy"


@kernel
def _add_rows(table: Singles, inputs: Ints, sums: Singles) -> None:
    assert table.shape[1] == sums.shape[1] == _WIDTH
    for row in range(len(inputs)):
        for column in range(0, INPUTS, 2):
            one, other = (
                table[natural(inputs[row, column])],
                table[natural(inputs[row, column + 1])],
            )
            for unit in range(_WIDTH):
                sums[row, unit] += one[unit] + other[unit]
