"""What chance decides before a run: who sits where, which team plays, and its secret."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import permutations as all_permutations

import numpy as np
from msgspec import structs

from pursuit.protocols.briefing import Candidates, Secret
from pursuit.protocols.language import REFERENCES, Protocol
from pursuit.world.batches import Briefings
from pursuit.world.chance import Keys, integers, permutations, run_keys
from pursuit.world.compiled import Ints
from pursuit.world.scenario import Herding, TeamScenario

_ROLE_SETS = list(all_permutations(range(4)))
_SEATINGS = (np.arange(4)[:, None] + np.arange(4)) % 4  # [player, the seat of player 0]
_REDRAWN = {"task": "capture_cell", "roles": "roles", "protocol": "protocol"}


@dataclass(frozen=True)
class Draw:
    """The hidden set-up of a batch of runs. It is the same whichever agents play them."""

    scenario: TeamScenario
    seed: str
    runs: Ints
    seats: Ints  # [player, match]
    teams: Ints  # [match, seat], indexing the scenario's `team_names`
    secrets: Sequence[Secret] | None = None
    candidates: Sequence[Candidates] | None = None

    def briefings(self, player: int, member: bool) -> Briefings:
        """All that `player` is told. A newcomer's part holds nothing drawn in secret."""
        scenario, rules = self.scenario, self.scenario.rules
        if not (member or scenario.reveal_noise):
            rules = structs.replace(rules, noise=None, message_noise=None)
        knows_team = member or scenario.reveal_team
        return Briefings(
            rules=rules,
            seats=self.seats[player].copy(),
            keys=run_keys(self.seed, f"player {player}", self.runs),
            teams=self.teams.copy() if knows_team else None,
            team_names=scenario.team_names if knows_team else (),
            secrets=self.secrets if member else None,
            candidates=None if member else self.candidates,
        )

    def changed(self) -> "Draw":
        """The set-up from step `change_at` on, with the parts in `change` drawn again."""
        change = self.scenario.change
        fresh = draw(self.scenario, self.seed, self.runs, again=True)
        parts = [_REDRAWN[part] for part in change if part in _REDRAWN]
        secrets = [
            structs.replace(old, **{part: getattr(new, part) for part in parts})
            for old, new in zip(self.secrets or (), fresh.secrets or ())
        ]
        teams = fresh.teams if "team" in change else self.teams
        return replace(self, teams=teams, secrets=secrets or None)


def draw(scenario: TeamScenario, seed: str, runs: Ints, again: bool = False) -> Draw:
    keys = run_keys(seed, "team again" if again else "team", runs)
    tested = integers(keys, 0, 4) if scenario.seat is None else np.full(len(runs), scenario.seat)
    seats = _SEATINGS.take(tested, axis=1)
    drawn = Draw(scenario, seed, runs, seats, _teams(scenario, keys))
    if not isinstance(scenario, Herding):
        return drawn
    list_keys = run_keys(seed, "candidates", runs)
    lists = _lists(scenario, list_keys, second=False)
    shown = _lists(scenario, list_keys, second=True) if scenario.candidates == "wrong" else lists
    secrets = _secrets(lists, run_keys(seed, "secret again" if again else "secret", runs))
    return replace(drawn, secrets=secrets, candidates=shown if scenario.candidates else None)


def _teams(scenario: TeamScenario, keys: Keys) -> Ints:
    pool = _pool(scenario)
    if scenario.mixed:
        seats = [pool[integers(keys, 1 + seat, len(pool)), seat] for seat in range(4)]
        return np.stack(seats, axis=1)
    return pool.take(integers(keys, 1, len(pool)), axis=0)


@lru_cache(maxsize=64)
def _pool(scenario: TeamScenario) -> Ints:
    """[team, seat], indexing the scenario's `team_names`."""
    numbers = [list(map(scenario.team_names.index, team.split("+"))) for team in scenario.team]
    return np.array([np.resize(team, 4) for team in numbers])


def _lists(scenario: Herding, keys: Keys, second: bool) -> list[Candidates]:
    """Lists of distinct entries. The second set goes on where the first stops."""
    grid = scenario.grid

    def span(count: int) -> slice:
        return slice(second * count, (second + 1) * count)

    cells = permutations(keys, 0, grid.area)[:, span(scenario.tasks)].tolist()
    roles = permutations(keys, 1, len(_ROLE_SETS))[:, span(scenario.role_sets)].tolist()
    vocabularies = [
        map(tuple, permutations(keys, 2 + 2 * number + second, grid.area).tolist())
        for number in range(scenario.vocabularies)
    ]
    references = REFERENCES if scenario.reference == "any" else (scenario.reference,)
    return [
        Candidates(
            tuple(map(grid.cell, run_cells)),
            tuple(_ROLE_SETS[number] for number in run_roles),
            tuple(Protocol(way, words) for words in run_vocabularies for way in references),
        )
        for run_cells, run_roles, *run_vocabularies in zip(cells, roles, *vocabularies)
    ]


def _secrets(lists: Sequence[Candidates], keys: Keys) -> list[Secret]:
    tasks, roles, protocols = (
        integers(keys, number, len(entries)).tolist()
        for number, entries in enumerate(structs.astuple(lists[0]))
    )
    return [
        Secret(run.capture_cells[task], run.roles[role_set], run.protocols[protocol])
        for run, task, role_set, protocol in zip(lists, tasks, roles, protocols)
    ]
