"""A newcomer that tracks, speaks and plans, with or without a list. docs/adhoc.md explains it."""

import numpy as np

from pursuit.agents.batch import BatchAgent
from pursuit.agents.herding.beliefs import Readings, chances, with_language
from pursuit.agents.herding.deciding import decide
from pursuit.agents.herding.factored.habits import HABITS
from pursuit.agents.herding.factored.knowledge import knowledge_of, take_in
from pursuit.agents.herding.factored.lexicon import likeliest_values
from pursuit.agents.herding.factored.listening import Ear, book_of, symbol_to_say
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
        return [self._belief(match) for match in views.matches.tolist()]

    def _belief(self, match: int) -> Belief:
        known, seat = self.known, self.briefings.seats[match]
        plans = known.plans.chances[match]
        habits = np.delete(known.habits.counts[match, :, 0], seat, axis=0).sum(axis=0)
        belief = Belief(
            prey=chances(known.track.prey[match]),
            capture_cell=chances(plans.sum(axis=0)),
            role=chances(np.bincount(ROLE_SETS[:, seat], plans.sum(axis=1), ROLES)),
            team=dict(zip(HABITS, chances(habits))),
        )
        if not self.briefings.rules.messages:
            return belief
        ear = known.ear
        *protocols, absolute, relative, unknown = ear.languages[match]
        learned = [
            Readings(chance + unknown / 2, *likeliest_values(ear.lexicon, book_of(match, way)))
            for way, chance in enumerate((absolute, relative))
        ]
        return with_language(belief, ear.lists, match, np.array(protocols), learned)


@kernel
def _speak(ear: Ear, seats: Ints, views: Views, said: Ints) -> None:
    for row in range(len(said)):
        match, state = views.matches[row], views.states[row]
        # To have nothing to report is the same in every language.
        said[row] = NOTHING
        if state[SEATS] != NOWHERE:
            said[row] = symbol_to_say(ear, match, state[seats[match]], state[SEATS])
