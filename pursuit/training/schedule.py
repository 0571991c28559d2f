"""What the network practises, and for how long."""

import hashlib
import os
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from pursuit.agents.herding.planning.network import Network, save
from pursuit.protocols.errors import PursuitError
from pursuit.training.learner import BATCH, Learner
from pursuit.training.practice import Practice
from pursuit.world.scenario import Herding

ROUNDS = 5000
_REPLAYS = 8  # lessons for each step played
_IMITATED = 40  # rounds, so that there are captures to learn from
_RATE = 2e-3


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
    save(train(rounds, seed, progress=progress), file)
    return hashlib.sha256(file.read_bytes()).hexdigest()


def train(
    rounds: int = ROUNDS,
    seed: int = 0,
    curriculum: Sequence[tuple[Herding, int]] = CURRICULUM,
    progress: Callable[[int], None] = lambda done: None,
) -> Network:
    """A round plays a step of every match, backs up remembered steps, and fits the network."""
    random = np.random.default_rng(seed)
    learner = Learner(random)
    practices = [(Practice(scenario, count, random), count) for scenario, count in curriculum]
    for done in range(rounds):
        for practice, _ in practices:
            practice.play(learner if done >= _IMITATED else None)
        lessons = [practice.lessons(learner, _REPLAYS * count) for practice, count in practices]
        features, steps = map(np.concatenate, zip(*lessons))
        rate = _RATE * (1 - done / rounds)
        for rows in np.array_split(random.permutation(len(steps)), max(1, len(steps) // BATCH)):
            learner.fit(features.take(rows, axis=0), steps.take(rows, axis=0), rate)
        progress(1)
    return learner.network
