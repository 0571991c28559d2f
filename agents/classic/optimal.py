"""The ceiling: the exact best response to a team that the briefing names."""

import numpy as np

from pursuit.agents.batch import BatchAgent
from pursuit.agents.classic.exact import Solution, solve
from pursuit.agents.classic.models import policy_named
from pursuit.protocols.errors import PursuitError
from pursuit.world.batches import Briefings, Views
from pursuit.world.board import MOVES
from pursuit.world.compiled import Floats, Ints


class Optimal(BatchAgent):
    def __init__(self, briefings: Briefings) -> None:
        super().__init__(briefings)
        if briefings.teams is None:
            raise PursuitError("agent 'optimal' must be told its team: set reveal_team=true")
        setups = np.column_stack([briefings.teams, briefings.seats])
        setups, self._setup_of = np.unique(setups, axis=0, return_inverse=True)
        policies = [policy_named(name) for name in briefings.team_names]
        self._solutions: list[Solution] = [
            solve(briefings.rules, [policies[kind] for kind in team], seat)
            for *team, seat in setups.tolist()
        ]

    def steps(self, matches: Ints, states: Ints) -> Floats:
        """[row, move]: the expected steps after each move."""
        steps = np.empty((len(matches), MOVES))
        setups = self._setup_of.take(matches)
        for setup in np.unique(setups):
            steps[setups == setup] = self._solutions[setup].steps(states[setups == setup])
        return steps

    def act(self, views: Views) -> Ints:
        moves: Ints = self.steps(views.matches, views.states).argmin(axis=1)
        return moves
