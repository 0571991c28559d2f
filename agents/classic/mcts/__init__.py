"""The ad hoc agent of Barrett and Stone (2012): a belief over teammate models, and a search."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from pursuit.agents.batch import BatchAgent
from pursuit.agents.classic.arena import SEATS
from pursuit.agents.classic.belief import LastSteps, Unlikely, Update, likelihoods, updated
from pursuit.agents.classic.library import PAPERS_TEAMS, find_policy
from pursuit.agents.classic.mcts.search import Problem, search
from pursuit.agents.classic.mcts.table import empty_table
from pursuit.agents.classic.models import address_of
from pursuit.agents.classic.simulation import simulator_of
from pursuit.protocols.observation import Belief
from pursuit.world.batches import Briefings, Views
from pursuit.world.compiled import Ints


class Mcts(BatchAgent):
    """`models` joins teammates' names and users' `FILE.py:FUNCTION` policies with "+".

    By default they are the paper's four, or the team itself where the briefing names it.
    """

    batch = 4  # each match has a table of up to 64 MB

    def __init__(
        self,
        briefings: Briefings,
        rollouts: Annotated[int, Meta(ge=1, le=1_000_000)] = 1000,
        belief: Update = "bayes",
        unlikely: Unlikely = "drop",
        models: str = "",
    ) -> None:
        super().__init__(briefings)
        rules, matches = briefings.rules, range(len(briefings.seats))
        self._rollouts, self._update, self._unlikely = rollouts, belief, unlikely
        self._simulator = simulator_of(rules, rules.noise or 0.0)
        self._teams = [_candidates(briefings, match, models) for match in matches]
        self._models = [_addresses(teams) for teams in self._teams]
        self._weights = [np.full(len(teams), 1 / len(teams)) for teams in self._teams]
        self._tables = [empty_table(min(256 * rollouts, rules.grid.area**4 // 4)) for _ in matches]
        self._last = LastSteps()

    def act(self, views: Views) -> Ints:
        return np.array([self._decide(views, row) for row in range(len(views.matches))], np.int64)

    def beliefs(self, views: Views) -> list[Belief]:
        return [
            Belief(team=dict(zip(self._teams[match], self._weights[match].tolist())))
            for match in views.matches
        ]

    def _decide(self, views: Views, row: int) -> int:
        match, state = views.matches[row], views.states[row]
        seat, key = self.briefings.seats[match], self.briefings.keys[match]
        models, weights = self._models[match], self._weights[match]
        if last := self._last.before(views, row):
            chances = likelihoods(self._simulator, models, seat, last[1], last[0], state)
            weights = self._weights[match] = updated(weights, chances, self._update, self._unlikely)
        problem = Problem(state, seat, views.step, key, models, weights)
        move = search(self._simulator, self._tables[match], problem, self._rollouts)
        self._last.note(views, row, move)
        return move


def _candidates(briefings: Briefings, match: int, models: str) -> dict[str, list[str]]:
    """Each model's name, and the behaviour that it puts in each seat."""
    if models or briefings.teams is None:
        return {name: [name] * SEATS for name in (models.split("+") if models else PAPERS_TEAMS)}
    names = [briefings.team_names[kind] for kind in briefings.teams[match]]
    return {"+".join(names) if len(set(names)) > 1 else names[0]: names}


def _addresses(teams: dict[str, list[str]]) -> Ints:
    return np.array([[address_of(find_policy(name)) for name in team] for team in teams.values()])
