"""Which language the team speaks, what its symbols say of the prey, and what to say back.

The languages in question are the listed protocols, then a vocabulary being learned under each
reference, then one of which nothing is known, in case the team has just changed its language.
"""

from typing import NamedTuple

import numpy as np

from pursuit.agents.herding.factored.lexicon import (
    Lexicon,
    add_symbols,
    forget,
    learn,
    lexicon_of,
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
    cells: Ints  # working space, as are the rest
    trial: Floats
    mixed: Floats
    values: Floats
    support: Floats


def ear_of(board: Board, lists: Lists, noise: float) -> Ear:
    matches, area, listed = len(lists.roles), len(board.x), lists.protocols
    unlisted = 1 - _LISTED if listed else 1
    prior = [*(_LISTED / listed for _ in range(listed)), unlisted / 2, unlisted / 2, 0.0]
    trial, mixed, values, support = np.empty((4, area))
    languages, lexicon = np.tile(prior, (matches, 1)), lexicon_of(2 * matches, area)
    return Ear(
        board, lists, noise, languages, lexicon, np.arange(area), trial, mixed, values, support
    )


@inner
def book_of(match: int, relative: int) -> int:
    return 2 * match + relative


@spliced
def listen(ear: Ear, match: int, speakers: Ints, symbols: Ints, prey: Floats) -> None:
    """Weigh the languages by one step's symbols, and leave in `prey` where they put it.

    `symbols` is negative for the seats that sent none, and `speakers` is where the seats stood.
    """
    languages, listed, count = ear.languages[match], ear.lists.protocols, 0
    _allow_for_change(ear, match)
    for cell in range(len(prey)):
        ear.cells[count] = cell
        count += prey[cell] > _FAINT
    cells, trial = ear.cells[:count], ear.trial[:count]
    fill(ear.mixed, 0.0)
    for language in range(len(languages)):
        for index in range(count):
            trial[index] = prey[cells[index]]
        for seat in range(SEATS):
            if symbols[seat] < 0:
                continue
            if language < listed:
                _hear_listed(ear, match, language, speakers[seat], symbols[seat], cells, trial)
            elif language < listed + 2:
                _hear_learned(ear, match, language - listed, speakers[seat], symbols[seat], trial)
            else:
                for index in range(count):
                    trial[index] /= len(prey)
        for index in range(count):
            ear.mixed[cells[index]] += languages[language] * trial[index]
        languages[language] *= total(trial)
    normalise(languages)
    copy(ear.mixed, prey)
    normalise(prey)


@spliced
def _allow_for_change(ear: Ear, match: int) -> None:
    languages, listed = ear.languages[match], ear.lists.protocols
    unknown = listed + 2
    for relative in range(2):
        if languages[listed + relative] * _OUTDONE < languages[unknown]:
            forget(ear.lexicon, book_of(match, relative))
            languages[listed + relative] = languages[unknown] / 2
        reconcile(ear.lexicon, book_of(match, relative))
    for language in range(listed):
        languages[language] += _CHANGE / listed
    languages[unknown] += _CHANGE


@spliced
def _hear_listed(
    ear: Ear, match: int, protocol: int, speaker: int, symbol: int, cells: Ints, trial: Floats
) -> None:
    language = language_of(ear.lists, match, protocol)
    named = meaning_of(ear.board, ear.lists.languages, language, speaker, symbol)
    for index in range(len(cells)):
        apart = distance(ear.board, cells[index], named)
        chance = (1 - ear.noise) * (apart == 0) + ear.noise / 4 * (apart == 1)
        trial[index] *= (1 - _GARBAGE) * chance + _GARBAGE / len(ear.cells)


@spliced
def _hear_learned(
    ear: Ear, match: int, relative: int, speaker: int, symbol: int, trial: Floats
) -> None:
    """The symbol's likely values weigh the prey's cells, and those cells weigh the values."""
    board, book, origin = ear.board, book_of(match, relative), speaker * relative
    meant, support = ear.values, ear.support
    floor, scale = _GARBAGE / len(meant), (1 - _GARBAGE) / total(trial)
    read(ear.lexicon, book, symbol, meant)
    fill(support, 0.0)
    for index in range(len(trial)):
        value, chance = seen_from(board, origin, ear.cells[index]), 0.0
        for move in range(MOVES):
            aired = board.moved[value, move]
            garbled = 1 - ear.noise if move == STAY else ear.noise / 4
            chance += garbled * meant[aired]
            support[aired] += garbled * trial[index] * scale / floor
        trial[index] *= (1 - _GARBAGE) * chance + floor
    learn(ear.lexicon, book, symbol, support)


@spliced
def symbol_to_say(ear: Ear, match: int, speaker: int, prey: int) -> int:
    """The team's symbol for the prey's cell, or OFF_AIR while it might well mislead."""
    lists, languages, votes = ear.lists, ear.languages[match], ear.values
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
