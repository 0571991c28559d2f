"""Fits a network by gradient descent: Muon for its hidden layers, and Adam for the rest."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pursuit.agents.networks import Network, Singles, activations
from pursuit.world.compiled import Ints, kernel

BATCH = 2048
_CHUNK = 512  # rows whose activity fits in the processor's cache
_MOMENTUM, _MEMORY = 0.9, 0.998


class Paces(NamedTuple):
    """Multiples of the last layer's learning rate."""

    embedding: float
    hidden: float
    decay: float = 0  # of the hidden layers' weights


class Learner:
    """With `likeness`, [row, trait], the embedding's first rows also learn by shared traits."""

    def __init__(self, network: Network, paces: Paces, likeness: Singles | None = None) -> None:
        self.network, self._paces = network, paces
        self._likeness = np.empty((0, 0), np.float32) if likeness is None else likeness
        self._traits = np.zeros((self._likeness.shape[1], network.embedding.shape[1]), np.float32)
        # Per layer: the gradient, its running mean, and that of its square.
        *self._moments, self._trait_moments = (
            np.zeros((3, *layer.shape), np.float32) for layer in (*network, self._traits)
        )
        self._updates = 0

    def outputs(self, features: Ints) -> Singles:
        batches = np.split(features, range(_CHUNK, len(features), _CHUNK))
        return np.concatenate([activations(self.network, batch)[-1] for batch in batches])

    def fit(
        self, features: Ints, gradient_of: Callable[[Singles], Singles], rate: float
    ) -> Singles:
        """One update, given the loss's gradient by the outputs. Returns those from before it."""
        *hidden, outputs = activations(self.network, features)
        error = gradient_of(outputs)
        for inputs, layer, moments in zip(hidden[::-1], self.network[::-1], self._moments[::-1]):
            np.matmul(inputs.T, error, out=moments[0, :-1])
            error.sum(axis=0, out=moments[0, -1])
            error = error @ layer[:-1].T
            error *= inputs > 0
        _spread(features, error, self._moments[0][0])
        self._descend(rate)
        return outputs

    def _descend(self, rate: float) -> None:
        self._updates += 1
        unbiased = rate * (1 - _MEMORY**self._updates) ** 0.5 / (1 - _MOMENTUM**self._updates)
        embedding, first, second, last = zip(self.network, self._moments)
        self._share(self._paces.embedding * unbiased)
        _adam(*embedding, self._paces.embedding * unbiased)
        _adam(*last, unbiased)
        for layer, moments in first, second:
            _muon(layer, moments, self._paces.hidden * rate)
            layer *= 1 - self._paces.decay * rate

    def _share(self, rate: float) -> None:
        rows = slice(len(self._likeness))
        self._trait_moments[0], self._traits[:] = self._likeness.T @ self._moments[0][0, rows], 0
        _adam(self._traits, self._trait_moments, rate)
        self.network.embedding[rows] += self._likeness @ self._traits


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


def _adam(layer: Singles, moments: Singles, rate: float) -> None:
    """Kingma and Ba (2015). It uses up the gradient, and leaves it zero."""
    _adam_steps(layer.reshape(-1), moments.reshape(3, layer.size), np.float32(rate))


@kernel
def _adam_steps(weights: Singles, moments: Singles, rate: np.float32) -> None:
    for index in range(len(weights)):
        # The small addition keeps an idle weight's moments out of the slow subnormal range.
        gradient = moments[0, index] + np.float32(1e-12)
        mean, square = moments[1, index], moments[2, index]
        mean += np.float32(1 - _MOMENTUM) * (gradient - mean)
        square += np.float32(1 - _MEMORY) * (gradient * gradient - square)
        weights[index] -= rate * mean / (np.sqrt(square) + np.float32(1))
        moments[0, index], moments[1, index], moments[2, index] = 0, mean, square


@kernel
def _spread(features: Ints, error: Singles, gradient: Singles) -> None:
    for row in range(len(error)):
        for target in features[row]:
            for unit in range(error.shape[1]):
                gradient[target, unit] += error[row, unit]
