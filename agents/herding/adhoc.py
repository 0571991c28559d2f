"""A newcomer that tracks, speaks and plans, with or without a list. docs/adhoc.md explains it."""

import numpy as np

from pursuit.agents.batch import BatchAgent
from pursuit.agents.herding.beliefs import published
from pursuit.agents.herding.deciding import decide
from pursuit.agents.herding.factored.knowledge import knowledge_of, take_in
from pursuit.agents.herding.factored.listening import Ear, readings_of, symbol_to_say
from pursuit.agents.herding.factored.plans import ROLE_SETS
from pursuit.agents.herding.member import ROLES, SEATS
from pursuit.agents.herding.planning.planner import planner_of
from pursuit.protocols.observation import Belief
from pursuit.world.batches import Briefings, Views
from pursuit.world.board import NOWHERE
from pursuit.world.compiled import Ints, kernel
from pursuit.world.speech import NOTHING


class AdHoc(BatchAgent):
    """Each option switches off one ability, to show what it adds.

    Without `tracking` it forgets the prey after every step. Without `speaking` it is off the air.
    Without `planning` it imitates the missing member. Without `reading`, a symbol tells it only
    that its sender sees the prey.
    """

    def __init__(
        self,
        briefings: Briefings,
        tracking: bool = True,
        speaking: bool = True,
        planning: bool = True,
        reading: bool = True,
    ) -> None:
        super().__init__(briefings)
        self._tracking, self._speaking, self._reading = tracking, speaking, reading
        self.known = knowledge_of(briefings)
        self._planner = planner_of(briefings.rules) if planning else None

    def speak(self, views: Views) -> Ints:
        said = super().speak(views)
        if self._speaking:
            _speak(self.known.ear, self.briefings.seats, views, said)
        return said

    def act(self, views: Views) -> Ints:
        take_in(self.known, views, self._tracking, self._reading)
        moves = decide(self.known, self._planner, self.briefings.keys, views)
        self.known.footing.moves[views.matches] = moves
        return moves

    def beliefs(self, views: Views) -> list[Belief]:
        known, matches = self.known, views.matches
        plans = known.plans.chances[matches]
        roles = np.eye(ROLES)[ROLE_SETS.T[self.briefings.seats[matches]]]
        return published(
            known.track.prey[matches],
            plans.sum(axis=1),
            (plans.sum(axis=2)[:, :, None] * roles).sum(axis=1),
            readings_of(known.ear, matches) if self.briefings.rules.messages else None,
        )


@kernel
def _speak(ear: Ear, seats: Ints, views: Views, said: Ints) -> None:
    for row in range(len(said)):
        match, state = views.matches[row], views.states[row]
        # To have nothing to report is the same in every language.
        said[row] = NOTHING
        if state[SEATS] != NOWHERE:
            said[row] = symbol_to_say(ear, match, state[seats[match]], state[SEATS])
