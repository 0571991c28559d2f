"""Briefings and observations for many matches at once, and their forms on the wire.

The conversions run for every message. With one match in it, each call to NumPy counts.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, repeat
from operator import itemgetter
from typing import NamedTuple, Self

import numpy as np

from pursuit.protocols.briefing import Briefing, Candidates, Rules, Secret
from pursuit.protocols.grid import Cell, Grid
from pursuit.protocols.observation import Observation, Positions
from pursuit.protocols.repeated import Terms
from pursuit.world.board import NOWHERE
from pursuit.world.chance import Keys
from pursuit.world.compiled import Ints


@dataclass(frozen=True)
class Briefings:
    """One player's `Briefing` for each match of a batch. A match's id is its row here."""

    rules: Rules
    seats: Ints  # [match]
    keys: Keys  # [match]: the player's own seed
    teams: Ints | None = None  # [match, seat], indexing `team_names`
    team_names: tuple[str, ...] = ()
    secrets: Sequence[Secret] | None = None
    candidates: Sequence[Candidates] | None = None
    terms: Terms | None = None

    def listed(self) -> list[Briefing]:
        teams: Iterable[tuple[str, ...] | None] = repeat(None)
        if self.teams is not None:
            teams = [itemgetter(*team)(self.team_names) for team in self.teams.tolist()]
        rows = zip(self.seats.tolist(), self.keys.tolist(), teams)
        return [
            Briefing(
                match=match,
                seat=seat,
                seed=str(key),
                rules=self.rules,
                team=team,
                secret=None if self.secrets is None else self.secrets[match],
                candidates=None if self.candidates is None else self.candidates[match],
                terms=self.terms,
            )
            for match, (seat, key, team) in enumerate(rows)
        ]

    @classmethod
    def of(cls, listed: Sequence[Briefing]) -> Self:
        numbers: dict[str, int] = {}
        teams = [
            numbers.setdefault(name, len(numbers)) for one in listed for name in one.team or ()
        ]
        return cls(
            rules=listed[0].rules,
            seats=np.array([one.seat for one in listed]),
            keys=np.array([int(one.seed) for one in listed], np.uint64),
            teams=np.array(teams).reshape(len(listed), -1) if teams else None,
            team_names=tuple(numbers),
            secrets=[one.secret for one in listed if one.secret] or None,
            candidates=[one.candidates for one in listed if one.candidates] or None,
            terms=listed[0].terms,
        )


class Views(NamedTuple):
    """One player's `Observation` of each match that is still running, with cells as numbers.

    The arrays may be shared between players, and written over at the next request: read them, and
    copy what must be kept.
    """

    step: int
    matches: Ints  # [row] -> the match's row in the briefings
    states: Ints  # [row, predators then prey]; the prey is NOWHERE out of sight
    heard: Ints  # [row, seat]; no columns before the speaking is over, or without messages
    before_reset: Ints  # as `states`, all NOWHERE without a reset; no columns in a game with none

    def listed(self, grid: Grid, seats: Sequence[int], late: bool = False) -> list[Observation]:
        """`seats` has an entry for each match of the batch."""
        step, matches, states, heard, before_reset = self
        named, width = _cell_objects(grid), states.shape[1]
        cells = itemgetter(*states.ravel().tolist())(named)
        symbols = map(tuple, heard.tolist()) if heard.size else repeat(())
        resets: Iterable[Positions | None] = repeat(None)
        if before_reset.size:
            resets = [
                None if row[0] == NOWHERE else _positions(named, row)
                for row in before_reset.tolist()
            ]
        return [
            Observation(
                match, step, seats[match], grid, cells[at:prey], cells[prey], said, reset, late
            )
            for match, at, prey, said, reset in zip(
                matches.tolist(), count(0, width), count(width - 1, width), symbols, resets
            )
        ]


@lru_cache(maxsize=64)
def no_columns(rows: int) -> Ints:
    return np.empty((rows, 0), np.int64)


def _positions(named: Sequence[Cell | None], state: list[int]) -> Positions:
    cells = itemgetter(*state)(named)
    return Positions(cells[:-1], cells[-1])


@lru_cache(maxsize=16)
def _cell_objects(grid: Grid) -> tuple[Cell | None, ...]:
    """Indexed by cell number. NOWHERE, being -1, finds the None at the end."""
    return *grid.cells(), None
