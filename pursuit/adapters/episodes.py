"""One match at a time, driven by a learner instead of by the match loop."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete, MultiDiscrete, Space

from pursuit.adapters.encoding import Encoder, move_of, pair_of, symbol_of, vector_sizes
from pursuit.agents.baselines import Member
from pursuit.evaluation import seed_text
from pursuit.protocols.briefing import Briefing
from pursuit.protocols.errors import PursuitError
from pursuit.scenarios import load_scenario
from pursuit.world.batches import Briefings
from pursuit.world.board import MOVES
from pursuit.world.compiled import Ints
from pursuit.world.draw import draw
from pursuit.world.matches import Matches
from pursuit.world.scenario import Scenario, TeamScenario
from pursuit.world.speech import OFF_AIR


class Episodes:
    """The runs of `pursuit evaluate` in order. The first `learners` players are the caller's.

    If they speak, a step of the game takes two calls: one for the symbols, one for the moves.
    """

    def __init__(
        self,
        scenario: Scenario | str,
        settings: Mapping[str, Any] | None,
        learners: int,
        member: bool,
        speaks: bool,
    ) -> None:
        loaded = load_scenario(scenario, settings)
        if not isinstance(loaded, TeamScenario):
            raise PursuitError(f"{loaded.rules.game} is played by picks, and has no environment")
        if not 1 <= learners <= loaded.players:
            raise PursuitError(f"learners must be from 1 to {loaded.players}, not {learners}")
        self._scenario, self._rules = loaded, loaded.rules
        self._learners, self._others = slice(0, learners), slice(learners, loaded.players)
        self._members = [member or player >= learners for player in range(loaded.players)]
        self._speaks = speaks and self._rules.messages
        self._seed, self._run = seed_text(None), -1
        self._matches: Matches | None = None
        self._answers = np.empty((loaded.players, 1), np.int64)
        self._learners_answers, self._teams_answers = np.split(self._answers[:, 0], [learners])
        self.briefings: list[Briefing] = []

    def observation_space(self) -> MultiDiscrete:
        return MultiDiscrete(vector_sizes(self._rules))

    def action_space(self) -> Space[Any]:
        if self._speaks:
            return MultiDiscrete([MOVES, self._rules.grid.area - OFF_AIR])
        return Discrete(MOVES)

    def reset(self, seed: int | None) -> Ints:
        """A seed goes back to its run 0. Runs that start captured have nothing to learn from."""
        if seed is not None:
            self._seed, self._run = str(seed), -1
        while True:
            self._run += 1
            matches = self._matches = Matches(
                draw(self._scenario, self._seed, np.array([self._run]))
            )
            if not matches.done:
                self._brief(matches)
                return self._open_step(matches)

    def step(self, actions: Sequence[Any]) -> tuple[Ints, float, bool, bool]:
        """The learners' next vectors, their shared reward, and `terminated` and `truncated`."""
        matches = self._matches
        if matches is None or matches.done:
            raise RuntimeError("no episode is under way: call reset")
        if self._speaks:
            actions = [pair_of(action)[self._speaking] for action in actions]
        if self._speaking:
            self._broadcast(matches, [symbol_of(self._rules, action) for action in actions])
            return self._vectors(matches, speaking=False), 0.0, False, False
        for number, action in enumerate(actions):
            self._learners_answers[number] = move_of(action)
        if self._team:
            self._teams_answers[:] = self._team.act(matches.observe_together(self._others))
        captured = bool(matches.move(self._answers)[0])
        herding = self._rules.game == "herding"
        reward = float(captured) if herding else -1.0
        if matches.done:
            terminated = captured and not herding
            return self._vectors(matches, speaking=False), reward, terminated, not terminated
        if matches.step == self._scenario.change_at:
            self._brief(matches)
        return self._open_step(matches), reward, False, False

    def _brief(self, matches: Matches) -> None:
        """The teammates play as one batch, in which each has a match of its own."""
        told = [matches.drawn.briefings(*player).listed()[0] for player in enumerate(self._members)]
        self.briefings = told[self._learners]
        self._encoder = Encoder(self.briefings)
        self._team = Member(Briefings.of(others)) if (others := told[self._others]) else None

    def _open_step(self, matches: Matches) -> Ints:
        if self._rules.messages and not self._speaks:
            self._broadcast(matches, OFF_AIR)
        return self._vectors(matches, self._speaks)

    def _broadcast(self, matches: Matches, said: int | list[int]) -> None:
        self._learners_answers[:] = said
        if self._team:
            self._teams_answers[:] = self._team.speak(matches.observe_together(self._others))
        matches.broadcast(self._answers)

    def _vectors(self, matches: Matches, speaking: bool) -> Ints:
        self._speaking = speaking
        return self._encoder(matches.observe_together(self._learners), speaking)
