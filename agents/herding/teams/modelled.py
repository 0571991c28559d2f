"""Teams that an ad hoc agent may model, beside the paper's."""

import numpy as np

from pursuit.agents.herding.routes import distances
from pursuit.agents.herding.teams.parts import Herder, Sighting, Tracker
from pursuit.world.batches import Views
from pursuit.world.board import STAY
from pursuit.world.compiled import Floats


class Hesitant(Herder):
    """Stands still in 15% of its steps."""

    def chances(self, views: Views) -> Floats:
        chances = 0.85 * super().chances(views)
        chances[:, STAY] += 0.15
        return chances


class Direct(Tracker):
    """Plans nothing: it takes whichever free step brings it nearest to its post."""

    def chase(self, seen: Sighting) -> Floats:
        rows = np.arange(len(seen.seats))
        posts = self.posts(seen, self.gaps(seen))[rows, seen.roles]
        onward = self.mind.board.moved[seen.me]
        away = distances(self.briefings.rules.grid)[onward, posts[:, None]]
        # Its own cell counts as taken, so it never waits anywhere but on its post.
        taken = (onward[:, :, None] == seen.states[:, None]).any(axis=2) & (away > 0)
        cost = away + 3 * taken
        best = cost == cost.min(axis=1, keepdims=True)
        return np.asarray(best / best.sum(axis=1, keepdims=True))
