"""Plays each of my moves a few steps ahead, and lets the network judge what is left."""

import numpy as np

from pursuit.agents.classic.futures import Futures, branch
from pursuit.agents.classic.network import DISCOUNT, Network
from pursuit.agents.classic.simulation import Simulator
from pursuit.protocols.grid import Grid
from pursuit.world.board import MOVES
from pursuit.world.compiled import Floats


def expected_steps(simulator: Simulator, network: Network, futures: Futures, depth: int) -> Floats:
    """[move]: the mean over the futures. After the first step, the network picks my moves."""
    grid = Grid(simulator.arena.board.width, simulator.arena.board.height)
    count = len(futures.states)
    moves = np.tile(np.arange(MOVES), (count, 1))
    openings, totals = moves.ravel(), np.zeros(MOVES)
    ahead = None if depth else network.steps(grid, futures).ravel()
    for now in range(depth):
        totals += DISCOUNT**now * np.bincount(openings, minlength=MOVES)
        futures, caught = branch(simulator, futures, now, moves)
        running = np.flatnonzero(~caught)
        futures, openings = futures.take(running), openings[running]
        steps = network.steps(grid, futures)
        moves = steps.argmin(axis=1)[:, None]
        ahead = np.take_along_axis(steps, moves, axis=1).ravel()
    means: Floats = (totals + DISCOUNT**depth * np.bincount(openings, ahead, MOVES)) / count
    return means
