"""Briefings and observations for many matches at once, and their forms on the wire."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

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
            teams = map(tuple, np.array(self.team_names, object)[self.teams].tolist())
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
        teams = [name for one in listed for name in one.team or ()]
        names = tuple(dict.fromkeys(teams))
        return cls(
            rules=listed[0].rules,
            seats=np.array([one.seat for one in listed]),
            keys=np.array([int(one.seed) for one in listed], np.uint64),
            teams=np.array([*map(names.index, teams)]).reshape(len(listed), -1) if teams else None,
            team_names=names,
            secrets=[one.secret for one in listed if one.secret] or None,
            candidates=[one.candidates for one in listed if one.candidates] or None,
            terms=listed[0].terms,
        )


class Views(NamedTuple):
    """One player's `Observation` of each match that is still running, with cells as numbers.

    The arrays may be shared between players: read them, and copy what must be kept.
    """

    step: int
    matches: Ints  # [row] -> the match's row in the briefings
    states: Ints  # [row, predators then prey]; the prey is NOWHERE out of sight
    heard: Ints  # [row, seat]; no columns before the speaking is over, or without messages
    before_reset: Ints  # as `states`, all NOWHERE without a reset; no columns in a game with none

    def listed(self, grid: Grid, seats: Ints, late: bool = False) -> list[Observation]:
        cells = _cell_objects(grid)
        *predators, prey = cells.take(self.states.T).tolist()
        resets: list[Positions | None] = [None] * len(prey)
        ended = (self.before_reset[:, 0] != NOWHERE).nonzero()[0] if self.before_reset.size else ()
        for row in ended:
            *stood, caught = cells[self.before_reset[row]].tolist()
            resets[row] = Positions(tuple(stood), caught)
        observation: Callable[..., Observation] = Observation
        return list(
            map(
                observation,
                self.matches.tolist(),
                repeat(self.step),
                seats.take(self.matches).tolist(),
                repeat(grid),
                zip(*predators),
                prey,
                map(tuple, self.heard.tolist()),
                resets,
                repeat(late),
            )
        )

    @classmethod
    def of(cls, rules: Rules, listed: Sequence[Observation]) -> Self:
        number = _cell_numbers(rules.grid)
        cells = [cell for seen in listed for cell in (*seen.predators, seen.prey)]
        heard = [symbol for seen in listed for symbol in seen.heard]
        shape = len(listed), rules.predators + 1
        before_reset = np.empty((len(listed), 0), np.int64)
        if rules.game == "herding":
            before_reset = np.full(shape, NOWHERE)
            for row, seen in enumerate(listed):
                if ended := seen.before_reset:
                    before_reset[row] = [number[cell] for cell in (*ended.predators, ended.prey)]
        return cls(
            listed[0].step,
            np.array([seen.match for seen in listed]),
            np.fromiter(map(number.__getitem__, cells), np.int64, len(cells)).reshape(shape),
            np.array(heard, np.int64).reshape(len(listed), -1),
            before_reset,
        )


@lru_cache(maxsize=16)
def _cell_objects(grid: Grid) -> NDArray[Any]:
    """Indexed by cell number. NOWHERE, being -1, finds the None at the end."""
    return np.fromiter([*grid.cells(), None], object)


@lru_cache(maxsize=16)
def _cell_numbers(grid: Grid) -> dict[Cell | None, int]:
    return {None: NOWHERE} | {cell: grid.number(cell) for cell in grid.cells()}
