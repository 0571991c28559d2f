"""Fits the planner's network to batches of targets: Muon for its hidden layers, else Adam."""

from itertools import pairwise

import numpy as np

from pursuit.agents.herding.planning.features import FEATURES, OFFSET_ROWS, ROWS
from pursuit.agents.herding.planning.network import (
    MOVE_STEPS,
    SHARED_STEPS,
    WIDTHS,
    Network,
    Singles,
    embed,
)
from pursuit.world.board import MOVES
from pursuit.world.compiled import Ints, kernel

BATCH = 2048
_CHUNK = 512  # rows whose activity fits in the processor's cache
_MOMENTUM, _MEMORY = 0.9, 0.998
_SHARED_WEIGHT = 2  # an error in the steps that all moves share counts as much as this many moves'


class Learner:
    def __init__(self, random: np.random.Generator) -> None:
        # The finer tables start at zero, so that a row which is never met adds nothing.
        layers = [np.zeros((ROWS, WIDTHS[0]))]
        layers[0][:OFFSET_ROWS] = random.normal(0, 0.05, (OFFSET_ROWS, WIDTHS[0]))
        layers += [random.normal(0, ins**-0.5, (ins + 1, outs)) for ins, outs in pairwise(WIDTHS)]
        self.network = Network(*(layer.astype(np.float32) for layer in layers))
        # Per layer: the gradient, its running mean, and that of its square.
        self._moments = [np.zeros((3, *layer.shape), np.float32) for layer in layers]
        self._updates = 0

    def steps(self, features: Ints) -> Singles:
        """[row, actual move in the row's frame] -> the steps to capture."""
        batches = np.split(features, range(_CHUNK, len(features), _CHUNK))
        outputs = np.concatenate([self._forward(batch)[-1] for batch in batches])
        return SHARED_STEPS * outputs[:, MOVES:] + MOVE_STEPS * outputs[:, :MOVES]

    def fit(self, features: Ints, steps: Singles, rate: float) -> None:
        """One update towards `steps`, by least squares."""
        *hidden, outputs = self._forward(features)
        error = _output_gradient(outputs, steps)
        for inputs, layer, moments in zip(hidden[::-1], self.network[::-1], self._moments[::-1]):
            np.matmul(inputs.T, error, out=moments[0, :-1])
            error.sum(axis=0, out=moments[0, -1])
            error = error @ layer[:-1].T
            error *= inputs > 0
        _spread(features, error, self._moments[0][0])
        self._descend(rate)

    def _descend(self, rate: float) -> None:
        self._updates += 1
        unbiased = rate * (1 - _MEMORY**self._updates) ** 0.5 / (1 - _MOMENTUM**self._updates)
        embedding, first, second, last = zip(self.network, self._moments)
        for (layer, moments), pace in (embedding, 2), (last, 1):
            _adam(layer.reshape(-1), moments.reshape(3, -1), np.float32(pace * unbiased))
        for layer, moments in first, second:
            _muon(layer, moments, 3 * rate)

    def _forward(self, features: Ints) -> list[Singles]:
        """Every layer's activity."""
        units = [np.empty((len(features), WIDTHS[0]), np.float32)]
        _embed_rows(self.network.embedding, features, units[0])
        for layer in self.network[1:]:
            units.append(units[-1] @ layer[:-1])
            _finish(units[-1], layer[-1], np.float32(-np.inf if layer is self.network.last else 0))
        return units


def _output_gradient(outputs: Singles, steps: Singles) -> Singles:
    # The five targets of a row share their luck, so their differences are the less noisy part.
    shared = steps.mean(axis=1, keepdims=True)
    of_moves = MOVE_STEPS * (MOVE_STEPS * outputs[:, :MOVES] - (steps - shared))
    of_shared = _SHARED_WEIGHT * SHARED_STEPS * (SHARED_STEPS * outputs[:, MOVES:] - shared)
    return np.hstack([of_moves, of_shared])


def _muon(layer: Singles, moments: Singles, rate: float) -> None:
    """Step along the mean gradient, with its singular values brought near 1 by Newton-Schulz."""
    gradient, mean, _ = moments
    mean += 0.05 * (gradient - mean)
    step = mean + 0.05 * (gradient - mean)
    step /= np.linalg.norm(step)
    for _ in range(5):
        gram = step.T @ step
        step = 3.4445 * step + step @ (2.0315 * gram @ gram - 4.775 * gram)
    layer -= rate * step


@kernel
def _embed_rows(embedding: Singles, features: Ints, out: Singles) -> None:
    for row in range(len(out)):
        embed(embedding, features[row], out[row])


@kernel
def _finish(units: Singles, bias: Singles, floor: np.float32) -> None:
    for row in range(len(units)):
        for unit in range(len(bias)):
            units[row, unit] = max(units[row, unit] + bias[unit], floor)


@kernel
def _spread(features: Ints, error: Singles, gradient: Singles) -> None:
    for row in range(len(error)):
        for feature in range(FEATURES):
            target = features[row, feature]
            for unit in range(error.shape[1]):
                gradient[target, unit] += error[row, unit]


@kernel
def _adam(weights: Singles, moments: Singles, rate: np.float32) -> None:
    """Uses up the gradient, and leaves it zero."""
    for index in range(len(weights)):
        gradient, mean, square = moments[0, index], moments[1, index], moments[2, index]
        mean += np.float32(1 - _MOMENTUM) * (gradient - mean)
        square += np.float32(1 - _MEMORY) * (gradient * gradient - square)
        weights[index] -= rate * mean / (np.sqrt(square) + np.float32(1))
        moments[0, index], moments[1, index], moments[2, index] = 0, mean, square
