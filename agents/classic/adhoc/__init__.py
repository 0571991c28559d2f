"""A newcomer that needs no list of teams: it learns each teammate's style, and best-responds."""

from collections import deque
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from pursuit.agents.batch import BatchAgent
from pursuit.agents.classic.adhoc.futures import Futures
from pursuit.agents.classic.adhoc.inference import TeamBelief
from pursuit.agents.classic.adhoc.judge import judge_for
from pursuit.agents.classic.adhoc.lookahead import best_move
from pursuit.agents.classic.arena import SEATS, arena_of, centred
from pursuit.agents.classic.belief import LastSteps
from pursuit.agents.classic.simulation import simulator_of
from pursuit.protocols.grid import Move
from pursuit.protocols.observation import Belief
from pursuit.world.batches import Briefings, Views
from pursuit.world.board import MOVES
from pursuit.world.chance import integers
from pursuit.world.compiled import Ints

_FUTURES_PER_SIDE = 80  # the paper's agent, whose time is our budget, also slows with the side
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
        futures: Annotated[int, Meta(ge=4, le=8192)] | None = None,
        depth: Annotated[int, Meta(ge=0, le=100)] = 3,
        learn: Literal["styles", "papers", "nothing"] = "styles",
    ) -> None:
        super().__init__(briefings)
        rules = briefings.rules
        self._arena, self._judge = arena_of(rules.grid), judge_for(rules.grid)
        self._futures = futures or _FUTURES_PER_SIDE * self._judge.side
        self._depth, self._learning, self._last = depth, learn != "nothing", LastSteps()
        self._beliefs = [
            TeamBelief(self._arena, seat, rules.noise, open_minded=learn != "papers")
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
        else:
            belief.begin(state)
        move = self._break_loop(match, state, views.step)
        if move is None:
            move = self._approach(match, state)
        if move is None:
            simulator = simulator_of(self.briefings.rules, belief.noise)
            futures = self._imagine(match, state, views.step)
            move = best_move(simulator, self._judge, futures, self._depth)
        self._last.note(views, row, move)
        return move

    def _break_loop(self, match: int, state: Ints, step: int) -> int | None:
        """A random move, if a prey that leaves nothing to chance keeps us in the same positions.

        The networks learned on the random prey, where waiting always pays in the end.
        """
        if self.briefings.rules.prey == "random":
            return None
        recent = self._recent[match]
        recent.append(centred(self._arena, state).tobytes())
        if recent.count(recent[-1]) < _REPEATS:
            return None
        recent.clear()
        return int(integers(self.briefings.keys[match : match + 1], step, MOVES)[0])

    def _approach(self, match: int, state: Ints) -> int | None:
        """Towards the prey, from beyond the network's square, where all moves look alike to it."""
        grid, side = self.briefings.rules.grid, self._judge.side
        dx, dy = grid.offset(grid.cell(state[self.briefings.seats[match]]), grid.cell(state[SEATS]))
        if max(grid) <= side or 2 * max(abs(dx), abs(dy)) < side - 2:
            return None
        return Move.RIGHT + int(dx < 0) if abs(dx) > abs(dy) else Move.UP + int(dy < 0)

    def _imagine(self, match: int, state: Ints, step: int) -> Futures:
        rng, count = np.random.default_rng([int(self.briefings.keys[match]), step]), self._futures
        draws = rng.random((count, SEATS))
        draws[:, 0] = (np.arange(count) + draws[:, 0]) / count  # each team gets its due share
        return Futures(
            states=np.tile(centred(self._arena, state), (count, 1)),
            seats=np.full(count, self.briefings.seats[match]),
            styles=self._beliefs[match].sample(draws),
            keys=rng.integers(2**63, size=count, dtype=np.uint64),
        )
