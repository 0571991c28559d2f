"""Teams to tune an ad hoc agent on. It may not model or import them."""

import numpy as np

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
