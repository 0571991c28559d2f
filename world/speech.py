"""Team languages as tables for kernels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pursuit.protocols.language import Air, Protocol
from pursuit.world.board import Board, counted_from, seen_from
from pursuit.world.compiled import Bools, Ints, inlined

NOTHING = int(Air.NOTHING)
OFF_AIR = int(Air.OFF)


class Languages(NamedTuple):
    relative: Bools  # [language]
    symbols: Ints  # [language, value]
    values: Ints  # [language, symbol]


def languages_of(protocols: Sequence[Protocol]) -> Languages:
    symbols = np.array([protocol.vocabulary for protocol in protocols])
    relative = np.array([protocol.reference == "relative" for protocol in protocols])
    return Languages(relative, symbols, symbols.argsort(axis=1))


@inlined
def symbol_for(board: Board, languages: Languages, language: int, speaker: int, cell: int) -> int:
    origin = speaker if languages.relative[language] else 0
    return int(languages.symbols[language, seen_from(board, origin, cell)])


@inlined
def meaning_of(board: Board, languages: Languages, language: int, speaker: int, symbol: int) -> int:
    origin = speaker if languages.relative[language] else 0
    return counted_from(board, origin, languages.values[language, symbol])
