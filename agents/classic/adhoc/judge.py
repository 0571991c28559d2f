"""Estimates the steps to capture after each of my moves, with a small network."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pursuit.agents.classic.adhoc.features import describe
from pursuit.agents.classic.adhoc.futures import Futures
from pursuit.agents.networks import Network, Singles, activations, load
from pursuit.protocols.grid import Grid
from pursuit.world.board import MOVES
from pursuit.world.compiled import Ints

SIDES = (5, 7, 10, 20)
"""A network is shipped for the square grid of each of these sides."""
WIDTHS = (192, 96, 48, MOVES)
DISCOUNT = 0.99
"""Keeps the values finite in a team that never captures."""

# Rows a product: always as many, so that it rounds alike, and so few that OpenBLAS keeps to one
# thread. Its threads spin, and on a busy machine make a decision thirty times as dear.
_BLOCK = 2**18 // (WIDTHS[0] * WIDTHS[1]) // 4 * 4


class Judge(NamedTuple):
    grid: Grid
    side: int  # of the square that the network learned on
    network: Network

    def steps(self, futures: Futures) -> Singles:
        """[row, move]: the expected steps to capture, discounted."""
        features, wiring = describe(self.grid, self.side, futures, _BLOCK)
        blocks = features.reshape(-1, _BLOCK, features.shape[1])
        return steps_of(activations(self.network, blocks)[-1], wiring)


def steps_of(outputs: Singles, wiring: Ints) -> Singles:
    steps: Singles = np.exp(outputs.take(wiring))
    return steps


def judge_for(grid: Grid) -> Judge:
    """With the shipped network of the smallest square that holds the grid, or else the largest."""
    side = next((side for side in SIDES if side >= max(grid)), SIDES[-1])
    return Judge(grid, side, _shipped(side))


@cache
def _shipped(side: int) -> Network:
    return load(Path(__file__).with_name("networks") / file_name(side))


def file_name(side: int) -> str:
    return f"{side}x{side}.npz"
