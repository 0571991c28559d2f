"""Which language the team speaks, what its symbols say of the prey, and what to say back.

The languages in question are the listed protocols, then a vocabulary being learned under each
reference, then one of which nothing is known, in case the team has just changed its language.
"""

from typing import NamedTuple

import numpy as np

from pursuit.agents.herding.beliefs import Readings, listed_readings
from pursuit.agents.herding.factored.lexicon import (
    Lexicon,
    add_symbols,
    forget,
    learn,
    lexicon_of,
    likeliest_values,
    read,
    reconcile,
)
from pursuit.agents.herding.factored.weights import copy, fill, heaviest, normalise, total
from pursuit.agents.herding.lists import Lists, language_of
from pursuit.agents.herding.member import SEATS
from pursuit.world.board import MOVES, STAY, Board, distance, seen_from
from pursuit.world.compiled import Floats, Ints, inner, spliced
from pursuit.world.speech import OFF_AIR, meaning_of, symbol_for

_LISTED = 0.9  # the chance that a list holds the truth
_CHANGE = 0.002  # the chance a step that the language changes
_GARBAGE = 0.03  # the chance that a symbol has nothing to do with the prey
_OUTDONE = 20.0  # the odds against a learned vocabulary at which it is begun again
_FAINT = 1e-5  # prey cells that are less likely than this are left out
_SURE = 0.8  # the chance of a symbol being right at which it is worth saying


class Ear(NamedTuple):
    board: Board
    lists: Lists
    noise: float
    languages: Floats  # [match, language]
    lexicon: Lexicon  # its books are numbered by `book_of`
    cells: Ints  # working space, as is the next
    spare: Floats  # [4, cell]


class _Trial(NamedTuple):
    """The prey's likely cells, as one language would have them."""

    noise: float
    cells: Ints
    weights: Floats  # for each of `cells`
    meant: Floats  # [value]: working space, as is the next
    support: Floats


def ear_of(board: Board, lists: Lists, noise: float) -> Ear:
    matches, area, listed = len(lists.roles), len(board.x), lists.protocols
    unlisted = 1 - _LISTED if listed else 1
    prior = [*(_LISTED / listed for _ in range(listed)), unlisted / 2, unlisted / 2, 0.0]
    languages, lexicon = np.tile(prior, (matches, 1)), lexicon_of(2 * matches, area)
    return Ear(board, lists, noise, languages, lexicon, np.arange(area), np.empty((4, area)))


def readings_of(ear: Ear, matches: Ints) -> Readings:
    """The unknown language counts as either learned one, with nothing to say of its symbols."""
    chances, rows = ear.languages[matches], len(matches)
    listed = listed_readings(ear.lists, matches, chances[:, :-3])
    learned = chances[:, -3:-1] + chances[:, -1:] / 2
    books = np.array([book_of(match, way) for match in matches.tolist() for way in range(2)])
    values, sureness = (part.reshape(rows, 2, -1) for part in likeliest_values(ear.lexicon, books))
    return Readings(
        np.hstack([listed.chances, learned]),
        np.hstack([listed.relative, np.tile([False, True], (rows, 1))]),
        np.hstack([listed.values, values]),
        np.hstack([listed.sureness, sureness * (chances[:, -3:-1] / learned)[:, :, None]]),
        listed.listed,
    )


@inner
def book_of(match: int, relative: int) -> int:
    return 2 * match + relative


@spliced
def listen(ear: Ear, match: int, speakers: Ints, symbols: Ints, prey: Floats) -> None:
    """Weigh the languages by one step's symbols, and leave in `prey` where they put it.

    `symbols` is negative for the seats that sent none, and `speakers` is where the seats stood.
    """
    board, lists, noise, all_languages, lexicon, spare_cells, spare = ear
    languages, listed, mixed = all_languages[match], lists.protocols, spare[0]
    _allow_for_change(languages, lexicon, match)
    cells = spare_cells[: _list_likely(prey, spare_cells)]
    trial = _Trial(noise, cells, spare[1, : len(cells)], spare[2], spare[3])
    fill(mixed, 0.0)
    for language in range(len(languages)):
        for index in range(len(cells)):
            trial.weights[index] = prey[cells[index]]
        for seat in range(SEATS):
            speaker, symbol, relative = speakers[seat], symbols[seat], language - listed
            if symbol >= 0 and language < listed:
                protocol = language_of(lists, match, language)
                named = meaning_of(board, lists.languages, protocol, speaker, symbol)
                _hear_listed(board, named, trial)
            elif symbol >= 0 and relative < 2:
                book = book_of(match, relative)
                _hear_learned(board, lexicon, book, speaker * relative, symbol, trial)
            elif symbol >= 0:
                languages[language] /= len(prey)
        for index in range(len(cells)):
            mixed[cells[index]] += languages[language] * trial.weights[index]
        languages[language] *= total(trial.weights)
    normalise(languages)
    normalise(mixed)
    copy(mixed, prey)


@inner
def _list_likely(prey: Floats, cells: Ints) -> int:
    count = 0
    for cell in range(len(prey)):
        cells[count] = cell
        count += prey[cell] > _FAINT
    return count


@inner
def _allow_for_change(languages: Floats, lexicon: Lexicon, match: int) -> None:
    unknown = len(languages) - 1
    listed = unknown - 2
    for relative in range(2):
        if languages[listed + relative] * _OUTDONE < languages[unknown]:
            forget(lexicon, book_of(match, relative))
            languages[listed + relative] = languages[unknown] / 2
        reconcile(lexicon, book_of(match, relative))
    for language in range(listed):
        languages[language] += _CHANGE / listed
    languages[unknown] += _CHANGE


@inner
def _hear_listed(board: Board, named: int, trial: _Trial) -> None:
    noise, cells, weights, _, _ = trial
    for index in range(len(cells)):
        apart = distance(board, cells[index], named)
        chance = (1 - noise) * (apart == 0) + noise / 4 * (apart == 1)
        weights[index] *= (1 - _GARBAGE) * chance + _GARBAGE / len(board.x)


@inner
def _hear_learned(
    board: Board, lexicon: Lexicon, book: int, origin: int, symbol: int, trial: _Trial
) -> None:
    """The symbol's likely values weigh the prey's cells, and those cells weigh the values."""
    noise, cells, weights, meant, support = trial
    floor, scale = _GARBAGE / len(meant), (1 - _GARBAGE) / total(weights)
    read(lexicon, book, symbol, meant)
    fill(support, 0.0)
    for index in range(len(cells)):
        value, chance = seen_from(board, origin, cells[index]), 0.0
        for move in range(MOVES):
            aired, garbled = board.moved[value, move], 1 - noise if move == STAY else noise / 4
            chance += garbled * meant[aired]
            support[aired] += garbled * weights[index] * scale / floor
        weights[index] *= (1 - _GARBAGE) * chance + floor
    learn(lexicon, book, symbol, support)


@spliced
def symbol_to_say(ear: Ear, match: int, speaker: int, prey: int) -> int:
    """The team's symbol for the prey's cell, or OFF_AIR while it might well mislead."""
    lists, languages, votes = ear.lists, ear.languages[match], ear.spare[0]
    fill(votes, 0.0)
    for protocol in range(lists.protocols):
        language = language_of(lists, match, protocol)
        votes[symbol_for(ear.board, lists.languages, language, speaker, prey)] += languages[
            protocol
        ]
    for relative in range(2):
        value, weight = (
            seen_from(ear.board, speaker * relative, prey),
            languages[lists.protocols + relative],
        )
        add_symbols(ear.lexicon, book_of(match, relative), value, weight, votes)
    symbol = heaviest(votes)
    return symbol if votes[symbol] >= _SURE else OFF_AIR
