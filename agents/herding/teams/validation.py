"""Teams to tune an ad hoc agent on. It may not model or import them."""

import numpy as np

from pursuit.agents.herding.routes import distances
from pursuit.agents.herding.teams.parts import Sighting, Tracker
from pursuit.world.batches import Views
from pursuit.world.compiled import Floats, Ints
from pursuit.world.speech import NOTHING, OFF_AIR


class Stepwise(Tracker):
    """Drives the prey to the right column first, and only then up or down."""

    def chase(self, seen: Sighting) -> Floats:
        gaps = self.gaps(seen)
        gaps[gaps[:, :2].any(axis=1), 2:] = False
        return self.planned(seen, gaps)

    def speak(self, views: Views) -> Ints:
        """It stays off the air unless it has something to report."""
        said = super().speak(views)
        return np.where(said == NOTHING, OFF_AIR, said)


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
