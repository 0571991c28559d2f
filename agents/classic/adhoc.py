"""A newcomer that needs no list of teams: it learns each teammate's style, and best-responds."""

import numpy as np

from pursuit.agents.batch import BatchAgent
from pursuit.agents.classic.arena import SEATS, arena_of
from pursuit.agents.classic.belief import LastSteps
from pursuit.agents.classic.futures import Futures
from pursuit.agents.classic.inference import TeamBelief
from pursuit.agents.classic.lookahead import expected_steps
from pursuit.agents.classic.network import network_for
from pursuit.agents.classic.simulation import simulator_of
from pursuit.protocols.observation import Belief
from pursuit.world.batches import Briefings, Views
from pursuit.world.compiled import Ints


class AdHoc(BatchAgent):
    batch = 16

    def __init__(self, briefings: Briefings, futures: int = 128, depth: int = 2) -> None:
        super().__init__(briefings)
        rules = briefings.rules
        self._futures, self._depth = futures, depth
        self._network, self._last = network_for(rules.grid), LastSteps()
        self._beliefs = [
            TeamBelief(arena_of(rules.grid), seat, rules.noise) for seat in briefings.seats.tolist()
        ]

    def act(self, views: Views) -> Ints:
        return np.array([self._decide(views, row) for row in range(len(views.matches))], np.int64)

    def beliefs(self, views: Views) -> list[Belief]:
        return [Belief(team=self._beliefs[match].teams()) for match in views.matches]

    def _decide(self, views: Views, row: int) -> int:
        match, state = views.matches[row], views.states[row]
        belief = self._beliefs[match]
        if last := self._last.before(views, row):
            belief.update(*last, state)
        simulator = simulator_of(self.briefings.rules, belief.noise)
        futures = self._imagine(match, state, views.step)
        move = int(expected_steps(simulator, self._network, futures, self._depth).argmin())
        self._last.note(views, row, move)
        return move

    def _imagine(self, match: int, state: Ints, step: int) -> Futures:
        rng, count = np.random.default_rng([self.briefings.keys[match], step]), self._futures
        draws = rng.random((count, SEATS))
        draws[:, 0] = (np.arange(count) + draws[:, 0]) / count  # each team gets its due share
        return Futures(
            states=np.tile(centred(self.briefings.rules.grid, state), (count, 1)),
            seats=np.full(count, self.briefings.seats[match]),
            styles=self._beliefs[match].sample(draws),
            keys=rng.integers(2**63, size=count, dtype=np.uint64),
        )


def centred(grid, state):
    from pursuit.agents.classic.arena import recentre
    out = np.empty_like(state)
    recentre(arena_of(grid), state, out)
    return out
