"""What the network practises, and for how long."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from pursuit.agents.herding.planning.network import Network, save
from pursuit.protocols.errors import PursuitError
from pursuit.training.learner import BATCH, Learner
from pursuit.training.practice import Practice
from pursuit.world.scenario import Herding

ROUNDS = 2750
_REPLAYS = 8  # lessons for each step played
_IMITATED = 40  # rounds, so that there are captures to learn from
_COOLING = 1200  # the last rounds, in which the learning rate falls to nothing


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


def train_into(
    file: Path,
    rounds: int = ROUNDS,
    seed: int = 0,
    progress: Callable[[int], None] = lambda done: None,
) -> str:
    """Write a new network to `file`, and return its SHA-256. Until then, the old one stays."""
    if file.is_dir() or not os.access(file if file.exists() else file.parent, os.W_OK):
        raise PursuitError(f"cannot write the weights to {file}")
    save(train(learning_rates(rounds), seed, progress=progress), file)
    return hashlib.sha256(file.read_bytes()).hexdigest()


def learning_rates(rounds: int) -> Iterator[float]:
    for done in range(rounds):
        yield 2.5e-3 * (1 + done / 500) ** -0.5 * min(1, (rounds - done) / min(rounds, _COOLING))


def train(
    rates: Iterable[float],
    seed: int = 0,
    curriculum: Sequence[tuple[Herding, int]] = CURRICULUM,
    progress: Callable[[int], None] = lambda done: None,
) -> Network:
    """A round for each rate: play a step of every match, back up remembered steps, and fit."""
    random = np.random.default_rng(seed)
    learner = Learner(random)
    practices = [(Practice(scenario, count, random), count) for scenario, count in curriculum]
    for done, rate in enumerate(rates):
        for practice, _ in practices:
            practice.play(learner if done >= _IMITATED else None)
        lessons = [practice.lessons(learner, _REPLAYS * count) for practice, count in practices]
        features, steps = map(np.concatenate, zip(*lessons))
        for rows in np.array_split(random.permutation(len(steps)), max(1, len(steps) // BATCH)):
            learner.fit(features.take(rows, axis=0), steps.take(rows, axis=0), rate)
        progress(1)
    return learner.network
