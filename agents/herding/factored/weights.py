"""Small operations on vectors of weights, which allocate nothing and compile quickly."""

from pursuit.world.compiled import Floats, inner


@inner
def fill(weights: Floats, value: float) -> None:
    for index in range(len(weights)):
        weights[index] = value


@inner
def copy(source: Floats, weights: Floats) -> None:
    for index in range(len(weights)):
        weights[index] = source[index]


@inner
def total(weights: Floats) -> float:
    summed = 0.0
    for index in range(len(weights)):
        summed += weights[index]
    return summed


@inner
def normalise(weights: Floats) -> None:
    """Scale to a sum of 1. Weights that are all zero become equal."""
    summed = total(weights)
    if summed == 0:
        fill(weights, 1.0)
        summed = len(weights)
    scale = 1 / summed
    for index in range(len(weights)):
        weights[index] *= scale


@inner
def heaviest(weights: Floats) -> int:
    best = 0
    for index in range(len(weights)):
        if weights[index] > weights[best]:
            best = index
    return best
