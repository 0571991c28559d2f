"""Teams that an ad hoc agent may model, beside the paper's."""

from pursuit.agents.herding.teams.parts import Herder
from pursuit.world.batches import Views
from pursuit.world.board import STAY
from pursuit.world.compiled import Floats


class Hesitant(Herder):
    """Stands still in 15% of its steps."""

    def chances(self, views: Views) -> Floats:
        chances = 0.85 * super().chances(views)
        chances[:, STAY] += 0.15
        return chances
