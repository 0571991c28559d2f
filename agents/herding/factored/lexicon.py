"""Learning a vocabulary that is on no list, symbol by symbol.

Each symbol keeps the few values that what was heard favours most. No two symbols share a value, and
belief propagation over matchings (Williams and Lau 2014) passes that on: once one symbol claims a
value, the others are read without it. A book is one such vocabulary in the making.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pursuit.agents.herding.factored.weights import fill, heaviest, normalise
from pursuit.world.compiled import Floats, Ints, inner, kernel, spliced

GUESSES = 12
_SUREST = 1e6  # the odds beyond which a mistake would take too long to undo


class Lexicon(NamedTuple):
    sizes: NDArray[np.int16]  # [book, symbol]: how many guesses it has
    values: NDArray[np.int16]  # [book, symbol, guess]
    support: Floats  # [book, symbol, guess]: its likelihood ratio to any other value, less 1
    claims: Floats  # [book, symbol, guess]: its odds if no other symbol wanted the value
    claimed: Floats  # [book, value]: the sum of the claims on it
    ratios: Floats  # [value]: working space


def lexicon_of(books: int, area: int) -> Lexicon:
    shape = books, area, GUESSES
    return Lexicon(
        np.zeros((books, area), np.int16),
        np.zeros(shape, np.int16),
        np.zeros(shape),
        np.zeros(shape),
        np.zeros((books, area)),
        np.empty(area),
    )


def likeliest_values(lexicon: Lexicon, books: Ints) -> tuple[Ints, Floats]:
    """[book, symbol]: the likeliest value, and its chance, or 0 for a symbol never heard."""
    shape = len(books), len(lexicon.ratios)
    values, chances = np.zeros(shape, np.int64), np.zeros(shape)
    _read_all(lexicon, books, values, chances)
    return values, chances


@kernel
def _read_all(lexicon: Lexicon, books: Ints, values: Ints, chances: Floats) -> None:
    for row, book in enumerate(books):
        for symbol in range(values.shape[1]):
            if lexicon.sizes[book, symbol] > 0:
                read(lexicon, book, symbol, lexicon.ratios)
                values[row, symbol] = heaviest(lexicon.ratios)
                chances[row, symbol] = lexicon.ratios[values[row, symbol]]


@spliced
def forget(lexicon: Lexicon, book: int) -> None:
    for symbol in range(lexicon.sizes.shape[1]):
        lexicon.sizes[book, symbol] = 0
    fill(lexicon.claimed[book], 0.0)


@inner
def read(lexicon: Lexicon, book: int, symbol: int, chances: Floats) -> None:
    """Set `chances` to that of each value being the symbol's."""
    claimed = lexicon.claimed[book]
    for value in range(len(chances)):
        chances[value] = 1 / (1 + claimed[value])
    for guess in range(lexicon.sizes[book, symbol]):
        value = lexicon.values[book, symbol, guess]
        rivals = claimed[value] - lexicon.claims[book, symbol, guess]
        chances[value] = (1 + lexicon.support[book, symbol, guess]) / (1 + rivals)
    normalise(chances)


@spliced
def add_symbols(lexicon: Lexicon, book: int, value: int, weight: float, votes: Floats) -> None:
    """Add to `votes` the chance of each symbol being the value's, times `weight`."""
    share = weight / (1 + lexicon.claimed[book, value])
    for symbol in range(len(votes)):
        for guess in range(lexicon.sizes[book, symbol]):
            if lexicon.values[book, symbol, guess] == value:
                votes[symbol] += share * lexicon.claims[book, symbol, guess]


@spliced
def learn(lexicon: Lexicon, book: int, symbol: int, support: Floats) -> None:
    """Take in one hearing, which makes each value `1 + support` times as likely."""
    values, kept = lexicon.values[book, symbol], lexicon.support[book, symbol]
    merged, size = lexicon.ratios, 0
    for value in range(len(support)):
        merged[value] = support[value]
    for guess in range(lexicon.sizes[book, symbol]):
        value = values[guess]
        merged[value] += kept[guess] * (1 + support[value])
        lexicon.claimed[book, value] -= lexicon.claims[book, symbol, guess]
    for value in range(len(merged)):
        if merged[value] > 0:
            size = _insert(values, kept, size, value, merged[value])
    scale = min(1.0, _SUREST / kept[0])
    for guess in range(size):
        kept[guess] *= scale
        lexicon.claims[book, symbol, guess] = 0.0
    lexicon.sizes[book, symbol] = size
    _claim(lexicon, book, symbol, _unclaimed(lexicon.claimed[book]))


@spliced
def _insert(values: NDArray[np.int16], kept: Floats, size: int, value: int, support: float) -> int:
    """Keep the best guesses, best first. Returns how many there are."""
    place = size
    while place > 0 and kept[place - 1] < support:
        if place < GUESSES:
            values[place], kept[place] = values[place - 1], kept[place - 1]
        place -= 1
    if place < GUESSES:
        values[place], kept[place] = value, support
    return min(size + 1, GUESSES)


@spliced
def reconcile(lexicon: Lexicon, book: int) -> None:
    """One round of belief propagation."""
    unclaimed = _unclaimed(lexicon.claimed[book])
    for symbol in range(lexicon.sizes.shape[1]):
        if lexicon.sizes[book, symbol] > 0:
            _claim(lexicon, book, symbol, unclaimed)


@inner
def _unclaimed(claimed: Floats) -> float:
    """About how many values are still free. At least 1, which keeps the claims finite."""
    free = 1.0
    for value in range(len(claimed)):
        free += 1 / (1 + claimed[value])
    return free


@inner
def _claim(lexicon: Lexicon, book: int, symbol: int, unclaimed: float) -> None:
    values, support = lexicon.values[book, symbol], lexicon.support[book, symbol]
    claims, claimed, open_to_it = (
        lexicon.claims[book, symbol],
        lexicon.claimed[book],
        lexicon.ratios,
    )
    choices = unclaimed
    for guess in range(lexicon.sizes[book, symbol]):
        claimed[values[guess]] -= claims[guess]
        open_to_it[guess] = support[guess] / (1 + claimed[values[guess]])
        choices += open_to_it[guess]
    for guess in range(lexicon.sizes[book, symbol]):
        claims[guess] = support[guess] / (choices - open_to_it[guess])
        claimed[values[guess]] += claims[guess]
