"""The agents that the papers compare with: the intact team, its impaired members, and chance."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from msgspec import structs

from pursuit.agents.batch import BatchAgent
from pursuit.agents.catalogue import teammate_class
from pursuit.protocols.errors import PursuitError
from pursuit.protocols.repeated import History
from pursuit.world.batches import Briefings, Views, no_columns
from pursuit.world.board import MOVES
from pursuit.world.chance import integers
from pursuit.world.compiled import Ints


class Member(BatchAgent):
    """Whoever was taken out: it plays the behaviour that the briefing names for its seat."""

    def __init__(self, briefings: Briefings) -> None:
        if briefings.teams is None:
            raise PursuitError("this agent plays as a member, but was briefed as a newcomer")
        names, game = briefings.team_names, briefings.rules.game
        kinds = [0]
        if len(names) > 1:
            self._kinds = briefings.teams[np.arange(len(briefings.seats)), briefings.seats]
            kinds = np.bincount(self._kinds).nonzero()[0].tolist()
        self._teammates = {kind: teammate_class(names[kind], game)(briefings) for kind in kinds}
        self._only = self._teammates[kinds[0]] if len(kinds) == 1 else None

    def speak(self, views: Views) -> Ints:
        return self._only.speak(views) if self._only else self._share(views, "speak")

    def act(self, views: Views) -> Ints:
        return self._only.act(views) if self._only else self._share(views, "act")

    def _share(self, views: Views, method: Literal["speak", "act"]) -> Ints:
        answers = np.empty(len(views.matches), np.int64)
        kinds = self._kinds.take(views.matches)
        for kind, teammate in self._teammates.items():
            if len(rows := np.flatnonzero(kinds == kind)):
                share = Views(views.step, *(array.take(rows, axis=0) for array in views[1:]))
                answers[rows] = getattr(teammate, method)(share)
        return answers


class Mute(Member):
    """A member that listens but is off the air."""

    def speak(self, views: Views) -> Ints:
        return BatchAgent.speak(self, views)


class Deaf(Mute):
    """A member that is off the air, and plays as if there were no messages."""

    def __init__(self, briefings: Briefings) -> None:
        super().__init__(replace(briefings, rules=structs.replace(briefings.rules, messages=False)))

    def act(self, views: Views) -> Ints:
        return super().act(views._replace(heard=no_columns(len(views.matches))))


class Random(BatchAgent):
    def act(self, views: Views) -> Ints:
        return integers(self.briefings.keys.take(views.matches), views.step, MOVES)

    def choose(self, histories: Sequence[History]) -> Ints:
        keys = self.briefings.keys.take([history.match for history in histories])
        return integers(keys, histories[0].round, len(histories[0].behaviours))
