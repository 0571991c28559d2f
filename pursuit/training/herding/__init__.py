"""The herding planner's network, by fitted Q-iteration: what it practises, and for how long."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from pursuit.agents.herding.planning.features import OFFSET_ROWS, ROWS
from pursuit.agents.herding.planning.network import MOVE_STEPS, SHARED_STEPS, WIDTHS
from pursuit.agents.networks import Network, Singles
from pursuit.training.herding.practice import Practice
from pursuit.training.learner import BATCH, Learner, Paces
from pursuit.world.board import MOVES
from pursuit.world.scenario import Herding

ROUNDS = 2750
_REPLAYS = 8  # lessons for each step played
_IMITATED = 40  # rounds, so that there are captures to learn from
_COOLING = 1200  # the last rounds, in which the learning rate falls to nothing
_SHARED_WEIGHT = 2  # an error in the steps that all moves share counts as much as this many moves'


def _full(size: int | tuple[int, int], noise: float) -> Herding:
    return Herding(size=size, noise=noise, sight=None, messages=False)


CURRICULUM = (
    (Herding(), 1280),
    (_full(7, 0.2), 1280),
    (Herding(noise=0), 128),
    (Herding(noise=0.1), 96),
    (Herding(noise=0.3), 96),
    (Herding(messages=False), 64),
    (Herding(size=5), 128),
    (Herding(size=9), 96),
    (Herding(size=11), 32),
    (_full(7, 0), 96),
    (_full(7, 0.3), 96),
    (_full(5, 0.2), 96),
    (_full(5, 0), 32),
    (_full(6, 0.2), 128),
    (_full(8, 0.2), 96),
    (_full(9, 0.2), 96),
    (_full((6, 9), 0.1), 64),
    (_full(10, 0), 48),
    (_full(11, 0.2), 96),
    (_full(15, 0.2), 48),
)
"""Each scenario, and how many of its matches are played at once."""


def train(
    rounds: int,
    seed: int = 0,
    progress: Callable[[int], None] = lambda done: None,
    curriculum: Sequence[tuple[Herding, int]] = CURRICULUM,
) -> Network:
    """A round plays a step of every match, backs up remembered steps, and fits to them."""
    random = np.random.default_rng(seed)
    learner = new_learner(random)
    practices = [(Practice(scenario, count, random), count) for scenario, count in curriculum]
    for done in range(rounds):
        for practice, _ in practices:
            practice.play(learner if done >= _IMITATED else None)
        lessons = [practice.lessons(learner, _REPLAYS * count) for practice, count in practices]
        features, steps = map(np.concatenate, zip(*lessons))
        rate = 2.5e-3 * (1 + done / 500) ** -0.5 * min(1, (rounds - done) / min(rounds, _COOLING))
        for rows in np.array_split(random.permutation(len(steps)), max(1, len(steps) // BATCH)):
            learner.fit(features.take(rows, axis=0), partial(_gradient, steps[rows]), rate)
        progress(1)
    return learner.network


def new_learner(random: np.random.Generator) -> Learner:
    # The finer tables start at zero, so that a row which is never met adds nothing.
    layers = [np.zeros((ROWS, WIDTHS[0]))]
    layers[0][:OFFSET_ROWS] = random.normal(0, 0.05, (OFFSET_ROWS, WIDTHS[0]))
    layers += [random.normal(0, ins**-0.5, (ins + 1, outs)) for ins, outs in pairwise(WIDTHS)]
    network = Network(*(layer.astype(np.float32) for layer in layers))
    return Learner(network, Paces(embedding=2, hidden=3))


def _gradient(steps: Singles, outputs: Singles) -> Singles:
    """Of the squared error. A row's targets share their luck, so their differences are surer."""
    shared = steps.mean(axis=1, keepdims=True)
    of_moves = MOVE_STEPS * (MOVE_STEPS * outputs[:, :MOVES] - (steps - shared))
    of_shared = _SHARED_WEIGHT * SHARED_STEPS * (SHARED_STEPS * outputs[:, MOVES:] - shared)
    return np.hstack([of_moves, of_shared])
