"""Plays each of my moves a few steps ahead, and lets the network judge what is left."""

import numpy as np

from pursuit.agents.classic.adhoc.futures import Futures, branch
from pursuit.agents.classic.adhoc.judge import DISCOUNT, Judge
from pursuit.agents.classic.simulation import Simulator
from pursuit.world.board import MOVES
from pursuit.world.compiled import Floats, Ints

_ROUNDS = ((0, 3), (1, 2), (2, 1))
"""Which of every four futures a round starts with, and how many moves survive it."""


def best_move(simulator: Simulator, judge: Judge, futures: Futures, depth: int) -> int:
    """The move with the fewest expected steps. The worst drop out early, to spare the effort."""
    moves, totals = np.arange(MOVES), np.zeros(MOVES)
    rounds = np.minimum(np.arange(len(futures.states)) % 4, len(_ROUNDS) - 1)
    for number, survivors in _ROUNDS:
        share = futures.take(np.flatnonzero(rounds == number))
        totals[moves] += total_steps(simulator, judge, share, moves, depth)[moves]
        moves = moves[totals[moves].argsort(kind="stable")[:survivors]]
    return int(moves[0])


def total_steps(
    simulator: Simulator, judge: Judge, futures: Futures, openings: Ints, depth: int
) -> Floats:
    """[opening move]: summed over the futures. After the opening, the network picks my moves.

    A deep estimate is noisy and a shallow one leans on the network, so each depth gets a share.
    """
    if depth == 0:
        return np.array(judge.steps(futures).sum(axis=0), float)
    moves = np.tile(openings, (len(futures.states), 1))
    opened, spent, totals = moves.ravel(), np.zeros(MOVES), np.zeros(MOVES)
    for now in range(depth):
        spent += DISCOUNT**now * np.bincount(opened, minlength=MOVES)
        futures, caught = branch(simulator, futures, now, moves)
        running = np.flatnonzero(~caught)
        futures, opened = futures.take(running), opened[running]
        steps = judge.steps(futures)
        moves = steps.argmin(axis=1)[:, None]
        totals += spent + DISCOUNT ** (now + 1) * np.bincount(opened, steps.min(axis=1), MOVES)
    return totals / depth
