"""A joint posterior over candidates and the prey's cell, which stores only what is still possible.

A plan is a candidate without its protocol: a task and a role set. A row holds the weights of the
plans for one protocol and one prey cell. Until evidence tells them apart, a single row stands for
every protocol, or for every cell.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pursuit.world.chance import Key, pick, uniform
from pursuit.world.compiled import Floats, Ints, allocating

ANY = -1
"""A row's protocol or prey cell, when all are equally likely."""

NEGLIGIBLE = 1e-12

Link = tuple[int, int, int, float]
"""A row, the protocol and the prey cell that it passes weight to, and the share that it passes."""


class Posterior(NamedTuple):
    plans: Ints  # [column]
    protocols: Ints  # [row]
    preys: Ints  # [row]
    weights: NDArray[np.float32]  # [row, column]


@allocating
def prior(plans: int) -> Posterior:
    weights = np.empty((1, plans), np.float32)
    posterior = Posterior(_integers(plans), _integers(1), _integers(1), weights)
    posterior.protocols[0] = posterior.preys[0] = ANY
    for plan in range(plans):
        posterior.plans[plan], weights[0, plan] = plan, 1 / plans
    return posterior


@allocating
def _integers(count: int) -> Ints:
    return np.empty(count, np.int64)


@allocating
def relinked(posterior: Posterior, links: list[Link], rows: Ints) -> Posterior:
    """Pass weight along `links`. `rows`, [protocol, prey cell], is working space full of -1."""
    protocols, preys, count = _integers(len(links)), _integers(len(links)), 0
    for _, protocol, prey, _ in links:
        if rows[protocol, prey] < 0:
            rows[protocol, prey], protocols[count], preys[count] = count, protocol, prey
            count += 1
    weights = np.zeros((count, len(posterior.plans)), np.float32)
    for source, protocol, prey, share in links:
        row = rows[protocol, prey]
        for column in range(len(posterior.plans)):
            weights[row, column] += share * posterior.weights[source, column]
    for row in range(count):
        rows[protocols[row], preys[row]] = -1
    return Posterior(posterior.plans, protocols[:count], preys[:count], weights)


@allocating
def margins(posterior: Posterior) -> tuple[Floats, Floats]:
    """The weight of each row, and of each column."""
    rows, columns = np.zeros(len(posterior.preys)), np.zeros(len(posterior.plans))
    for row in range(len(rows)):
        for column in range(len(columns)):
            rows[row] += posterior.weights[row, column]
            columns[column] += posterior.weights[row, column]
    return rows, columns


@allocating
def normalised(posterior: Posterior) -> Posterior:
    """Without its negligible rows and columns. Nothing is left if nothing was possible."""
    row_weights, column_weights = margins(posterior)
    total = 0.0
    for weight in row_weights:
        total += weight
    rows, columns = _above(row_weights, total), _above(column_weights, total)
    weights = np.empty((len(rows), len(columns)), np.float32)
    for row in range(len(rows)):
        for column in range(len(columns)):
            weights[row, column] = posterior.weights[rows[row], columns[column]] / total
    return Posterior(
        _taken(posterior.plans, columns),
        _taken(posterior.protocols, rows),
        _taken(posterior.preys, rows),
        weights,
    )


@allocating
def _above(weights: Floats, total: float) -> Ints:
    kept, count = _integers(len(weights)), 0
    for index in range(len(weights)):
        kept[count] = index
        count += weights[index] > NEGLIGIBLE * total
    return kept[:count]


@allocating
def _taken(entries: Ints, kept: Ints) -> Ints:
    taken = _integers(len(kept))
    for index in range(len(kept)):
        taken[index] = entries[kept[index]]
    return taken


@allocating
def sample(posterior: Posterior, key: Key) -> tuple[int, int]:
    """A plan and a protocol, which may be ANY."""
    row = pick(margins(posterior)[0], uniform(key, 0))
    column = pick(posterior.weights[row], uniform(key, 1))
    return posterior.plans[column], posterior.protocols[row]
