"""A newcomer's candidate lists, as arrays."""

from typing import NamedTuple

import numpy as np

from pursuit.agents.herding.member import SEATS
from pursuit.world.batches import Briefings
from pursuit.world.compiled import Ints, inlined
from pursuit.world.speech import Languages, languages_of


class Lists(NamedTuple):
    capture_cells: Ints  # [match, task]
    roles: Ints  # [match, role set, seat]
    protocols: int  # per match
    languages: Languages  # indexed by `language_of`


def lists_of(briefings: Briefings) -> Lists:
    """Empty lists if the briefings have none."""
    grid, listed = briefings.rules.grid, briefings.candidates
    if listed is None:
        words = np.empty((0, grid.area), np.int64)
        nothing = Languages(np.empty(0, bool), words, words)
        matches = len(briefings.seats)
        return Lists(
            np.empty((matches, 0), np.int64), np.empty((matches, 0, SEATS), np.int64), 0, nothing
        )
    return Lists(
        np.array([list(map(grid.number, lists.capture_cells)) for lists in listed]),
        np.array([lists.roles for lists in listed]),
        len(listed[0].protocols),
        languages_of([protocol for lists in listed for protocol in lists.protocols]),
    )


@inlined
def language_of(lists: Lists, match: int, protocol: int) -> int:
    return match * lists.protocols + protocol
