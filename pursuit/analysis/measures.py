"""The formulas of section 3. The last axis of every array runs over the outcomes."""

import hashlib
from collections.abc import Sequence
from math import hypot, log, sqrt
from statistics import fmean
from typing import Self

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

from pursuit.protocols.errors import PursuitError

Floats = NDArray[np.float64]

SAMPLES = 1000
MAX_SAMPLES = 10**7

_ROUNDING = 1e-12


class Estimate(Struct, frozen=True):
    """A mean over states. `stderr` is None if it is exact."""

    mean: float
    stderr: float | None = None

    @classmethod
    def sampled(cls, values: ArrayLike) -> Self:
        drawn = np.asarray(values)
        return cls(float(drawn.mean()), float(drawn.std(ddof=1)) / sqrt(len(drawn)))

    @classmethod
    def pooled(cls, parts: Sequence["Estimate"], weights: Sequence[float] | None = None) -> Self:
        """The mean of independent estimates."""
        weights = weights or [1] * len(parts)
        mean = fmean([part.mean for part in parts], weights)
        if all(part.stderr is None for part in parts):
            return cls(mean)
        errors = ((part.stderr or 0) * weight for part, weight in zip(parts, weights))
        return cls(mean, hypot(*errors) / sum(weights))

    def __str__(self) -> str:
        if self.stderr is None:
            return f"{self.mean:.4g}"
        digits = next((n for n in range(3, 9) if self.stderr * 10**n >= 1), 3)
        return f"{self.mean:.{digits}f} ± {self.stderr:.{digits}f}"


class Measures(Struct, frozen=True, kw_only=True):
    """Where a problem lies. A measure is None if the domain does not describe what it needs."""

    team_k: Estimate | None = None
    trans_k: Estimate | None = None
    reward_k: Estimate | None = None
    reactivity: Estimate | None = None


def divergence(one: ArrayLike, other: ArrayLike) -> Floats:
    """The Jensen-Shannon divergence, in nats: from 0 to log 2."""
    return _divergence(*_alike(one, other))


def knowledge(truth: ArrayLike, predicted: ArrayLike, outcomes: int | None = None) -> Floats:
    """K of equation 1: 1 for a perfect prediction, 0 for the uniform one, below 0 for a worse one.

    Give the number of `outcomes` if the arrays leave out some that neither distribution has.
    """
    truth, predicted = _alike(truth, predicted)
    listed = truth.shape[-1]
    if (outcomes := listed if outcomes is None else outcomes) < listed:
        raise PursuitError(f"the distributions have {listed} outcomes, which is over {outcomes}")
    # The outcomes left out count as one, which changes no divergence.
    last = np.zeros((*truth.shape[:-1], 1))
    truth, predicted = np.concatenate([truth, last], -1), np.concatenate([predicted, last], -1)
    uniform = np.array([1 / outcomes] * listed + [1 - listed / outcomes])
    error, ignorance = _divergence(truth, predicted), _divergence(truth, uniform)
    widest = _divergence(np.array([1 / outcomes, 1 - 1 / outcomes]), np.array([1.0, 0.0]))
    better = 1 - error / np.maximum(ignorance, _ROUNDING)
    worse = 0 - _divergence(predicted, uniform) / np.maximum(widest, _ROUNDING)
    return np.select([error < _ROUNDING, error < ignorance - _ROUNDING], [1.0, better], worse)


def reactivity(reactions: ArrayLike) -> Floats:
    """Of one state, from `reactions[..., the agent's action, the teammates' joint action]`.

    The sum is over m(m - 1) ordered pairs. The paper prints (m - 1)^2, which would make its own
    example 2 instead of 1.
    """
    rows = _checked(reactions)
    if rows.ndim < 2:
        raise PursuitError("reactions must hold a distribution for each of the agent's actions")
    actions, total = rows.shape[-2], np.zeros(rows.shape[:-2])
    for action in range(1, actions):
        total += _divergence(rows[..., :action, :], rows[..., action, None, :]).sum(axis=-1)
    return 2 * total / (max(actions * (actions - 1), 1) * log(2))


def sampler(seed: str, samples: int) -> np.random.Generator:
    """The generator with which to draw so many states."""
    if not 2 <= samples <= MAX_SAMPLES:
        raise PursuitError(f"samples must be from 2 to {MAX_SAMPLES:,}, not {samples}")
    return np.random.default_rng(list(hashlib.sha256(str(seed).encode()).digest()))


def _divergence(one: Floats, other: Floats) -> Floats:
    gained: Floats = _entropy((one + other) / 2) - (_entropy(one) + _entropy(other)) / 2
    return np.maximum(gained, 0)


def _entropy(chances: Floats) -> Floats:
    return np.asarray(-(chances * np.log(np.where(chances > 0, chances, 1))).sum(axis=-1))


def _alike(one: ArrayLike, other: ArrayLike) -> tuple[Floats, ...]:
    one, other = _checked(one), _checked(other)
    if one.shape[-1] != other.shape[-1]:
        raise PursuitError(f"one distribution has {one.shape[-1]} outcomes, one {other.shape[-1]}")
    return np.broadcast_arrays(one, other)


def _checked(distributions: ArrayLike) -> Floats:
    chances = np.atleast_1d(np.asarray(distributions, float))
    totals = chances.sum(axis=-1, keepdims=True)
    wrong = ~(abs(totals[..., 0] - 1) < 1e-5) | (chances < 0).any(axis=-1)
    if wrong.any():
        example = np.array2string(chances[wrong][0], threshold=12)
        raise PursuitError(f"chances must be 0 or more and add up to 1, unlike {example}")
    return np.asarray(chances / totals)
