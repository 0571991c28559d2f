"""What the newcomers publish of their minds."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from pursuit.agents.herding.lists import Lists
from pursuit.protocols.observation import Belief
from pursuit.world.compiled import Floats, Ints


class Readings(NamedTuple):
    """Guesses at what the symbols mean under one reference."""

    chance: float  # that one of these is how the team speaks
    values: Ints  # [guess, symbol]
    weights: Floats  # [guess, symbol]


def chances(weights: NDArray[Any]) -> list[float]:
    scaled: list[float] = (weights / weights.sum()).tolist()
    return scaled


def with_language(
    belief: Belief, lists: Lists, match: int, protocols: Floats, learned: Sequence[Readings] = ()
) -> Belief:
    """Add what follows from the listed protocols' chances, and from any learned readings."""
    own = slice(match * lists.protocols, (match + 1) * lists.protocols)
    relative, values = lists.languages.relative[own], lists.languages.values[own]
    references = np.bincount(relative, protocols, 2) + ([one.chance for one in learned] or 0.0)
    likelier = int(references.argmax())
    values = values[relative == likelier]
    weights = np.broadcast_to(protocols[relative == likelier, None], values.shape)
    if learned:
        values = np.concatenate([values, learned[likelier].values])
        weights = np.concatenate([weights, learned[likelier].chance * learned[likelier].weights])
    meanings, confidence = _likeliest(values, weights)
    return structs.replace(
        belief,
        reference=chances(references),
        protocol=protocols.clip(0, 1).tolist() or None,
        meanings=meanings.tolist(),
        confidence=confidence.clip(0, 1).tolist(),
    )


def _likeliest(values: Ints, weights: Floats) -> tuple[Ints, Floats]:
    symbols = values.shape[1]
    pairs, pair_of = np.unique(np.arange(symbols) * symbols + values, return_inverse=True)
    support = np.bincount(pair_of.ravel(), weights.ravel())
    confidence, meanings = np.zeros(symbols), np.full(symbols, -1)
    np.maximum.at(confidence, pairs // symbols, support)
    best = pairs[(support == confidence[pairs // symbols]) & (support > 0)]
    meanings[best // symbols] = best % symbols
    return meanings, confidence
