"""The networks of the classic `adhoc`, by Q-learning beside simulated teams of every style."""

from collections.abc import Callable
from functools import partial
from itertools import cycle, pairwise

import numpy as np

from pursuit.agents.classic.adhoc.features import describe, table_rows
from pursuit.agents.classic.adhoc.futures import Futures, branch
from pursuit.agents.classic.adhoc.judge import DISCOUNT, WIDTHS, steps_of
from pursuit.agents.classic.adhoc.styles import PAPERS_STYLES, TRAITS, Aim, style_prior
from pursuit.agents.classic.arena import SEATS, arena_of
from pursuit.agents.classic.simulation import simulator_of
from pursuit.agents.networks import Network, Singles
from pursuit.protocols.briefing import Rules
from pursuit.protocols.grid import Grid
from pursuit.training.learner import BATCH, Learner, Paces
from pursuit.world.board import MOVES, STAY
from pursuit.world.compiled import Ints

ROUNDS = {5: 14_000, 7: 8_000, 10: 10_000, 20: 36_000}
"""How long the shipped network of each side was trained."""

_POOLS = 8
_STARTS = 2**18
_RATE = 1e-3
_PACES = Paces(embedding=0.5, hidden=8, decay=0.4)
_EXPLORATION = 0.12
_RESTART = 0.02
_ERROR_SCALE = 1000  # Adam takes a gradient below 1 for noise
_LEVEL_WEIGHT = 0.1
_PAPERS_SHARE = 0.6


def train(
    side: int, rounds: int, seed: int = 0, progress: Callable[[int], None] = lambda done: None
) -> Network:
    """A round plays every move of a batch of matches against the same luck, and fits to them."""
    random, grid = np.random.default_rng(seed), Grid(side, side)
    simulator = simulator_of(Rules(game="classic", grid=grid, steps=1), noise=0.0)
    learner, starts = _learner(grid, random), random_starts(grid, random, _STARTS)
    pools = [starts.take(random.integers(_STARTS, size=BATCH)) for _ in range(_POOLS)]
    every_move = np.tile(np.arange(MOVES), (BATCH, 1))
    for done, pool in zip(range(rounds), cycle(pools)):
        onward, caught = branch(simulator, pool, done, every_move)
        # NumPy is slow to reduce a short last axis.
        ahead = np.exp(learner.outputs(describe(grid, side, onward)[0]).T.copy().min(axis=0))
        targets = 1 + DISCOUNT * ahead.clip(max=1 / (1 - DISCOUNT)) * ~caught
        features, wiring = describe(grid, side, pool)
        rate = _RATE * min(1, (done + 1) / 100, 1.1 * (1 - done / rounds))
        outputs = learner.fit(features, partial(_gradient, wiring, targets), rate)
        moves = _explored(steps_of(outputs, wiring).argmin(axis=1), random)
        taken = np.arange(BATCH) * MOVES + moves
        pool.states[:] = onward.states[taken]
        over = np.flatnonzero(caught[taken] | (random.random(BATCH) < _RESTART))
        for array, fresh in zip(pool, starts.take(random.integers(_STARTS, size=len(over)))):
            array[over] = fresh
        progress(1)
    return learner.network


def _explored(best: Ints, random: np.random.Generator) -> Ints:
    exploring = random.random(len(best)) < _EXPLORATION
    return np.where(exploring, random.integers(MOVES, size=len(best)), best)


def _gradient(wiring: Ints, targets: Singles, outputs: Singles) -> Singles:
    """Of the relative error, which vanishes at the targets' mean."""
    misses = np.maximum(1 - targets.reshape(-1, MOVES) / steps_of(outputs, wiring), -8)
    # Most of the luck is common to the five moves, and only their differences decide anything.
    misses -= (1 - _LEVEL_WEIGHT) * misses.mean(axis=1, keepdims=True)
    gradient = np.empty_like(outputs)
    gradient.put(wiring, _ERROR_SCALE * misses)
    return gradient


def _learner(grid: Grid, random: np.random.Generator) -> Learner:
    likeness = np.kron(np.eye(2), _cell_traits(grid))  # a teammate's cells, then mine
    layers = [np.zeros((table_rows(grid.width), WIDTHS[0]))]
    layers[0][: len(likeness)] = likeness @ random.normal(0, 0.05, (likeness.shape[1], WIDTHS[0]))
    layers += [random.normal(0, 0.7 * ins**-0.5, (ins + 1, outs)) for ins, outs in pairwise(WIDTHS)]
    layers[-1][-1] = np.log(grid.width)
    network = Network(*(layer.astype(np.float32) for layer in layers))
    return Learner(network, _PACES, likeness.astype(np.float32))


def _cell_traits(grid: Grid) -> Singles:
    """[cell, trait]: distances to the prey and its sides, far and near, and bearings."""
    arena, half = arena_of(grid), grid.width // 2
    offsets = np.column_stack([arena.board.x, arena.board.y]) - half
    return np.column_stack(
        [
            arena.reach / half - 1,
            np.exp(-arena.reach / 2.5),
            arena.reach[:, :STAY] == 0,
            arena.reach[:, :STAY] - arena.reach[:, STAY:],
            np.abs(offsets) / half - 0.5,
            np.sin(2 * np.pi * offsets / grid.width),
            offsets == 0,
            np.sign(np.diff(np.abs(offsets))),
        ]
    )


def random_starts(grid: Grid, random: np.random.Generator, count: int) -> Futures:
    centre = arena_of(grid).centre
    cells = random.integers(grid.area - 1, size=(2 * count, SEATS))
    cells = cells[np.diff(np.sort(cells)).all(axis=1)][:count]
    states = np.column_stack([cells + (cells >= centre), np.full(count, centre)])
    keys = random.integers(2**63, size=count, dtype=np.uint64)
    return Futures(states, random.integers(SEATS, size=count), _teams(random, count), keys)


def _teams(random: np.random.Generator, count: int) -> Ints:
    """[team, seat, trait]. Most teams have one style, and fixed sides are shared out."""
    prior = style_prior().ravel()
    strangers = np.unravel_index(random.choice(len(prior), (count, SEATS), p=prior), TRAITS)
    papers = random.choice(np.array(list(PAPERS_STYLES.values())), (count, SEATS))
    teams = np.where(random.random((count, 1, 1)) < _PAPERS_SHARE, papers, np.dstack(strangers))
    teams = np.where(random.random((count, 1, 1)) < 0.9, teams[:, :1], teams)
    sides = random.permuted(np.tile(np.arange(SEATS), (count, 1)), axis=1)
    teams[..., 0] = np.where(teams[..., 0] < Aim.PREY, sides, teams[..., 0])
    return teams
