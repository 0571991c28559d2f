"""A newcomer that needs no list of teams: it learns each teammate's style, and best-responds."""

from collections import deque
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from pursuit.agents.batch import BatchAgent
from pursuit.agents.classic.adhoc.futures import Futures
from pursuit.agents.classic.adhoc.inference import TeamBelief
from pursuit.agents.classic.adhoc.lookahead import best_move
from pursuit.agents.classic.adhoc.network import network_for
from pursuit.agents.classic.arena import SEATS, arena_of, recentre
from pursuit.agents.classic.belief import LastSteps
from pursuit.agents.classic.simulation import simulator_of
from pursuit.protocols.grid import Move
from pursuit.protocols.observation import Belief
from pursuit.world.batches import Briefings, Views
from pursuit.world.board import MOVES
from pursuit.world.chance import integers
from pursuit.world.compiled import Ints

_MEMORY = 40
_REPEATS = 4


class AdHoc(BatchAgent):
    """Imagines `futures` teams from its belief, and plays `depth` steps ahead with each.

    `learn` is for ablations: "papers" allows only the paper's four teams, as `mcts` does.
    """

    batch = 16

    def __init__(
        self,
        briefings: Briefings,
        futures: Annotated[int, Meta(ge=4, le=4096)] = 256,
        depth: Annotated[int, Meta(ge=0, le=100)] = 2,
        learn: Literal["styles", "papers", "nothing"] = "styles",
    ) -> None:
        super().__init__(briefings)
        rules = briefings.rules
        self._futures, self._depth, self._learning = futures, depth, learn != "nothing"
        self._network, self._last = network_for(rules.grid), LastSteps()
        self._beliefs = [
            TeamBelief(arena_of(rules.grid), seat, rules.noise, open_minded=learn != "papers")
            for seat in briefings.seats.tolist()
        ]
        self._recent = [deque[bytes](maxlen=_MEMORY) for _ in self._beliefs]
        if briefings.teams is not None:
            for belief, team in zip(self._beliefs, briefings.teams.tolist()):
                belief.hear([briefings.team_names[kind] for kind in team])

    def act(self, views: Views) -> Ints:
        return np.array([self._decide(views, row) for row in range(len(views.matches))], np.int64)

    def beliefs(self, views: Views) -> list[Belief]:
        return [Belief(team=self._beliefs[match].teams()) for match in views.matches]

    def _decide(self, views: Views, row: int) -> int:
        match, state = views.matches[row], views.states[row]
        belief = self._beliefs[match]
        if self._learning and (last := self._last.before(views, row)):
            belief.update(*last, state)
        move = self._break_loop(match, state, views.step)
        if move is None:
            move = self._approach(match, state)
        if move is None:
            simulator = simulator_of(self.briefings.rules, belief.noise)
            futures = self._imagine(match, state, views.step)
            move = best_move(simulator, self._network, futures, self._depth)
        self._last.note(views, row, move)
        return move

    def _break_loop(self, match: int, state: Ints, step: int) -> int | None:
        """A random move, if a prey that leaves nothing to chance keeps us in the same positions.

        The networks learned on the random prey, where waiting always pays in the end.
        """
        if self.briefings.rules.prey == "random":
            return None
        recent = self._recent[match]
        recent.append(self._centred(state).tobytes())
        if recent.count(recent[-1]) < _REPEATS:
            return None
        recent.clear()
        return int(integers(self.briefings.keys[match : match + 1], step, MOVES)[0])

    def _centred(self, state: Ints) -> Ints:
        centred = np.empty_like(state)
        recentre(arena_of(self.briefings.rules.grid), state, centred)
        return centred

    def _approach(self, match: int, state: Ints) -> int | None:
        """Towards the prey, from beyond the network's square, where all moves look alike to it."""
        grid, side = self.briefings.rules.grid, self._network.side
        dx, dy = grid.offset(grid.cell(state[self.briefings.seats[match]]), grid.cell(state[SEATS]))
        if max(grid) <= side or 2 * max(abs(dx), abs(dy)) < side - 2:
            return None
        return Move.RIGHT + int(dx < 0) if abs(dx) > abs(dy) else Move.UP + int(dy < 0)

    def _imagine(self, match: int, state: Ints, step: int) -> Futures:
        rng, count = np.random.default_rng([int(self.briefings.keys[match]), step]), self._futures
        draws = rng.random((count, SEATS))
        draws[:, 0] = (np.arange(count) + draws[:, 0]) / count  # each team gets its due share
        return Futures(
            states=np.tile(self._centred(state), (count, 1)),
            seats=np.full(count, self.briefings.seats[match]),
            styles=self._beliefs[match].sample(draws),
            keys=rng.integers(2**63, size=count, dtype=np.uint64),
        )
