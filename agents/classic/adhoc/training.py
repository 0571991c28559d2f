"""Rebuilds the networks of `adhoc`, by Q-learning in simulation."""

from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path

import numpy as np

from pursuit.agents.classic.adhoc.futures import Futures, branch
from pursuit.agents.classic.adhoc.network import DISCOUNT, Network, Singles, file_of
from pursuit.agents.classic.adhoc.styles import PAPERS_STYLES, TRAITS, Aim, style_prior
from pursuit.agents.classic.arena import SEATS, arena_of
from pursuit.agents.classic.simulation import simulator_of
from pursuit.protocols.briefing import Rules
from pursuit.protocols.grid import Grid
from pursuit.world.board import MOVES, STAY
from pursuit.world.compiled import Ints, kernel

UPDATES = {5: 14_000, 7: 4_000, 10: 6_000, 20: 22_000}
"""How long the shipped network of each side was trained."""

_BATCH = 512
_POOLS = 16
_STARTS = 2**16
_RATE = 2.5e-3
_EXPLORATION = 0.12
_RESTART = 0.02
_LEVEL_WEIGHT = 0.1
_SHARED_PACE = 0.5
_CELL_PACE = 0.3


def train(side: int, updates: int, seed: int = 0) -> Iterator[Network]:
    """Yields the same network after each update, which learns from 512 simulated steps."""
    rng, grid = np.random.default_rng(seed), Grid(side, side)
    simulator = simulator_of(Rules(game="classic", grid=grid, steps=1), noise=0.0)
    learner, starts = _Learner(grid, rng), _starts(grid, rng, _STARTS)
    pools = [starts.take(rng.integers(_STARTS, size=_BATCH)) for _ in range(_POOLS)]
    every_move = np.tile(np.arange(MOVES), (_BATCH, 1))
    for update, pool in zip(range(updates), cycle(pools)):
        onward, caught = branch(simulator, pool, update, every_move)
        ahead = learner.network.steps(grid, onward).min(axis=1, initial=1 / (1 - DISCOUNT))
        targets = 1 + DISCOUNT * ahead * ~caught
        rate = _RATE * min(1, (update + 1) / 100, 1.3 * (1 - update / updates))
        best = learner.learn(pool, targets.reshape(-1, MOVES), rate).argmin(axis=1)
        moves = np.where(rng.random(_BATCH) < _EXPLORATION, rng.integers(MOVES, size=_BATCH), best)
        taken = np.arange(_BATCH) * MOVES + moves
        pool.states[:] = onward.states[taken]
        over = np.flatnonzero(caught[taken] | (rng.random(_BATCH) < _RESTART))
        for array, fresh in zip(pool, starts.take(rng.integers(_STARTS, size=len(over)))):
            array[over] = fresh
        yield learner.network


class _Learner:
    """Besides its own row, a cell learns through features that it shares with its neighbours."""

    def __init__(self, grid: Grid, rng: np.random.Generator) -> None:
        self.network, self._slopes, self._grid = Network(grid.width), Network(grid.width), grid
        for layer in self.network.layers:
            layer[:-1] = rng.normal(0, 0.7 * len(layer) ** -0.5, layer[:-1].shape)
        self.network.layers[-1][-1] = np.log(grid.width)
        self._features = _features(grid)
        shared = rng.normal(0, 0.05, (2, self._features.shape[1], self.network.table.shape[1]))
        self._cells(self.network)[:] = self._features @ shared
        self._own, self._shared = _Adam(self.network.weights.shape), _Adam(shared.shape)

    def learn(self, futures: Futures, targets: Singles, rate: float) -> Singles:
        """Move towards the targets, [row, move]. Returns the estimates from before."""
        steps = self._find_slopes(*self.network.wiring(self._grid, futures), targets)
        own = self._own.step(self._slopes.weights, rate)
        own[: self._cells(self.network).size] *= _CELL_PACE
        self.network.weights -= own
        shared = self._shared.step(
            self._features.T @ self._cells(self._slopes), rate * _SHARED_PACE
        )
        self._cells(self.network)[:] -= self._features @ shared
        return steps

    def _cells(self, network: Network) -> Singles:
        return network.table[: 2 * self._grid.area].reshape(2, self._grid.area, -1)

    def _find_slopes(self, inputs: Ints, outputs: Ints, targets: Singles) -> Singles:
        """Backpropagate the relative error, which vanishes at the targets' mean."""
        *hidden, logarithms = self.network.activations(inputs)
        steps: Singles = np.exp(logarithms.take(outputs))
        misses = np.maximum(1 - targets / steps, -8)
        # Most of the luck is common to the five moves, and only their differences decide anything.
        error = np.empty_like(logarithms)
        error.put(outputs, misses - (1 - _LEVEL_WEIGHT) * misses.mean(axis=1, keepdims=True))
        for units, layer, slope in reversed(
            [*zip(hidden, self.network.layers, self._slopes.layers)]
        ):
            slope[:-1], slope[-1] = (units.mT @ error).sum(axis=0), error.sum(axis=(0, 1))
            error = error @ layer[:-1].T * (units > 0)
        self._slopes.table[:] = 0
        _spread_rows(error.reshape(len(inputs), -1), inputs, self._slopes.table)
        return steps


def _features(grid: Grid) -> Singles:
    """[cell, feature]: distances to the prey and its sides, far and near, and bearings."""
    arena, half = arena_of(grid), grid.width // 2
    offsets = np.column_stack([arena.board.x, arena.board.y]) - half
    features = np.column_stack(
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
    return features.astype(np.float32)


@kernel
def _spread_rows(error: Singles, inputs: Ints, table: Singles) -> None:
    for row in range(len(inputs)):
        for entry in inputs[row]:
            for unit in range(table.shape[1]):
                table[entry, unit] += error[row, unit]


class _Adam:
    """Kingma and Ba (2015). The rate's warm-up stands in for their correction of the bias."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._mean, self._square = np.zeros((2, *shape), np.float32)

    def step(self, slopes: Singles, rate: float) -> Singles:
        # The small addition keeps an idle weight's moments out of the slow subnormal range.
        slopes = slopes + 1e-12
        self._mean += 0.1 * (slopes - self._mean)
        self._square += 0.005 * (slopes * slopes - self._square)
        step: Singles = rate * self._mean / (np.sqrt(self._square) + 1e-4)
        return step


def _starts(grid: Grid, rng: np.random.Generator, count: int) -> Futures:
    centre = arena_of(grid).centre
    cells = rng.integers(grid.area - 1, size=(2 * count, SEATS))
    cells = cells[np.diff(np.sort(cells)).all(axis=1)][:count]
    states = np.column_stack([cells + (cells >= centre), np.full(count, centre)])
    keys = rng.integers(2**63, size=count, dtype=np.uint64)
    return Futures(states, rng.integers(SEATS, size=count), _teams(rng, count), keys)


def _teams(rng: np.random.Generator, count: int) -> Ints:
    """[team, seat, trait]. Most teams are the paper's, and most have one style."""
    prior = style_prior().ravel()
    strangers = np.unravel_index(rng.choice(len(prior), (count, SEATS), p=prior), TRAITS)
    papers = rng.choice(np.array(list(PAPERS_STYLES.values())), (count, SEATS))
    teams = np.where(rng.random((count, 1, 1)) < 0.8, papers, np.stack(strangers, axis=2))
    teams = np.where(rng.random((count, 1, 1)) < 0.88, teams[:, :1], teams)
    sides = rng.permuted(np.tile(np.arange(SEATS), (count, 1)), axis=1)
    teams[..., 0] = np.where(teams[..., 0] < Aim.PREY, sides, teams[..., 0])
    return teams


def train_all(folder: Path, seed: int, progress: Callable[[int], None]) -> list[Path]:
    """Write a network for each side into `folder`. `progress` gets counts of updates."""
    folder.mkdir(parents=True, exist_ok=True)
    for side, updates in UPDATES.items():
        for network in train(side, updates, seed):  # noqa: B007
            progress(1)
        np.save(file_of(side, folder), network.weights.astype(np.float16))
    return [file_of(side, folder) for side in UPDATES]
