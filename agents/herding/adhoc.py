"""A newcomer that tracks, speaks and plans, with or without a list. docs/adhoc.md explains it."""

import numpy as np

from pursuit.agents.batch import BatchAgent
from pursuit.agents.herding.beliefs import Readings, chances, with_language
from pursuit.agents.herding.deciding import chooser_of, decide
from pursuit.agents.herding.factored.habits import HABITS
from pursuit.agents.herding.factored.knowledge import equipment_of, hear, watch
from pursuit.agents.herding.factored.lexicon import likeliest_values
from pursuit.agents.herding.factored.listening import Ear, book_of, symbol_to_say
from pursuit.agents.herding.factored.plans import ROLE_SETS
from pursuit.agents.herding.member import ROLES, SEATS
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
        search: float = 0.0,
    ) -> None:
        super().__init__(briefings)
        self._tracking, self._speaking, self._reading = tracking, speaking, reading
        self._mind, self._ear, self._known = equipment_of(briefings)
        self._chooser = chooser_of(briefings, planning, search)

    def speak(self, views: Views) -> Ints:
        said = super().speak(views)
        if self._speaking:
            _speak(self._ear, self.briefings.seats, views, said)
        return said

    def act(self, views: Views) -> Ints:
        moves = np.empty(len(views.matches), np.int64)
        watch(self._mind, self._known, views, self._tracking)
        if self.briefings.rules.messages:
            hear(self._mind, self._ear, self._known, views, self._reading)
        decide(self._mind, self._known, self._chooser, views, moves)
        return moves

    def beliefs(self, views: Views) -> list[Belief]:
        return [self._belief(match) for match in views.matches.tolist()]

    def _belief(self, match: int) -> Belief:
        known, seat = self._known, self.briefings.seats[match]
        plans = known.plans.chances[match]
        habits = np.delete(known.habits.counts[match, :, 0], seat, axis=0).sum(axis=0)
        belief = Belief(
            prey=chances(known.prey[match]),
            capture_cell=chances(plans.sum(axis=0)),
            role=chances(np.bincount(ROLE_SETS[:, seat], plans.sum(axis=1), ROLES)),
            team=dict(zip(HABITS, chances(habits))),
        )
        if not self.briefings.rules.messages:
            return belief
        ear = self._ear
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
