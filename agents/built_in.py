"""Making built-in agents, with their options, inline or behind the wire."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any, get_type_hints

import msgspec
import numpy as np

from pursuit.agents.batch import BatchAgent
from pursuit.agents.catalogue import built_in_class
from pursuit.agents.unpacking import Unpacker
from pursuit.protocols.briefing import Briefing, Game, Rules
from pursuit.protocols.errors import PursuitError, unknown
from pursuit.protocols.messages import MAX_BATCH, Answer
from pursuit.protocols.observation import Belief, Observation
from pursuit.protocols.repeated import History
from pursuit.world.batches import Briefings, Views, no_columns
from pursuit.world.board import NOWHERE
from pursuit.world.speech import NOTHING


class Recipe:
    """A built-in agent's name and options. Calling it makes the agent for a batch."""

    def __init__(self, name: str, options: Mapping[str, str]) -> None:
        self.name, self._options = name, options

    def __call__(self, briefings: Briefings) -> BatchAgent:
        agent_class = built_in_class(self.name, briefings.rules.game)
        return agent_class(briefings, **self._keywords(agent_class))

    def batch(self, game: Game) -> int:
        agent_class = built_in_class(self.name, game)
        return agent_class.batch or (16_384 if game == "classic" else 256)

    def rehearse(self, briefings: Briefings) -> None:
        """Show a throwaway agent a few made-up steps, so that no kernel loads under a deadline."""
        agent, rules = self(briefings), briefings.rules
        if briefings.terms:
            return
        matches = np.arange(len(briefings.seats))
        height = rules.grid.height
        states = np.tile([0, 1, height, height + 1, 2], (len(matches), 1))
        if rules.sight is not None:
            states[:, -1] = NOWHERE
        unheard = no_columns(len(matches))
        heard = np.full((len(matches), 4), NOTHING) if rules.messages else unheard
        no_reset = np.full_like(states, NOWHERE) if rules.game == "herding" else unheard
        for step in range(2):
            agent.speak(Views(step, matches, states, unheard, no_reset))
            agent.act(views := Views(step, matches, states, heard, no_reset))
            agent.beliefs(views)

    def _keywords(self, agent_class: type[BatchAgent]) -> dict[str, Any]:
        if not self._options:
            return {}
        _, *known = inspect.signature(agent_class).parameters
        types = get_type_hints(agent_class.__init__, include_extras=True)
        keywords = {}
        for option, text in self._options.items():
            if option not in known:
                raise unknown(f"option of {self.name}", option, known)
            try:
                keywords[option] = msgspec.convert(text, types[option], strict=False)
            except msgspec.ValidationError as error:
                raise PursuitError(f"{self.name}'s option {option}={text}: {error}") from None
        return keywords


class Batched:
    """A built-in agent as a `Crew`: lists of observations become arrays again."""

    batch = MAX_BATCH  # the launcher knows the game, and caps it by `Recipe.batch`
    speaks, finishes = True, False

    def __init__(self, recipe: Recipe) -> None:
        self.name, self._recipe = recipe.name, recipe
        self._rules: Rules | None = None
        self._rehearsed: set[object] = set()

    def start(self, briefings: list[Briefing]) -> None:
        if (rules := briefings[0].rules) != self._rules:
            self._rules, self._unpack = rules, Unpacker(rules)
        for briefing in briefings:
            if (part := (rules.game, briefing.team)) not in self._rehearsed:
                self._recipe.rehearse(Briefings.of([briefing]))
                self._rehearsed.add(part)
        self._agent = self._recipe(Briefings.of(briefings))

    def speak(self, observations: list[Observation]) -> list[Answer]:
        symbols: list[Answer] = self._agent.speak(self._unpack(observations)).tolist()
        return symbols

    def act(self, observations: list[Observation]) -> list[Answer]:
        self._views = self._unpack(observations)
        moves: list[Answer] = self._agent.act(self._views).tolist()
        return moves

    def choose(self, histories: list[History]) -> list[Answer]:
        picks: list[Answer] = self._agent.choose(histories).tolist()
        return picks

    def beliefs(self, observations: list[Observation]) -> Sequence[Belief | None] | None:
        return self._agent.beliefs(self._views)

    def finish(self, observations: list[Observation]) -> None:
        pass
