"""Teams for the final test. No ad hoc agent may model them, import them or be tuned on them."""

from itertools import permutations

import numpy as np

from pursuit.agents.herding.member import SEATS
from pursuit.agents.herding.routes import distances
from pursuit.agents.herding.teams.parts import Herder, Sighting, Tracker
from pursuit.world.batches import Views
from pursuit.world.board import MOVES, STAY
from pursuit.world.compiled import Floats, Ints

_SHARINGS = np.array(list(permutations(range(SEATS))))
_CLOCKWISE = np.array([3, 2, 0, 1])


class Opportunist(Tracker):
    """Sets the agreed roles aside, and shares out the sides afresh at every step."""

    def chase(self, seen: Sighting) -> Floats:
        gaps = self.gaps(seen)
        posts = self.posts(seen, gaps)
        apart = distances(self.briefings.rules.grid)[seen.states[:, :SEATS, None], posts[:, None]]
        walks = apart[:, np.arange(SEATS), _SHARINGS].sum(axis=2)
        roles = _SHARINGS[walks.argmin(axis=1), seen.seats]
        return self.planned(seen._replace(roles=roles), gaps)


class Rotating(Herder):
    """Every 40 steps, each member moves on to the next side clockwise."""

    def roles(self, views: Views) -> Ints:
        roles = super().roles(views)
        for _ in range(views.step // 40 % STAY):
            roles = _CLOCKWISE[roles]
        return roles


class Shadowing(Tracker):
    """Does not wait on its post: it steps the way that the prey is being driven."""

    def chase(self, seen: Sighting) -> Floats:
        rows, gaps = np.arange(len(seen.seats)), self.gaps(seen)
        chances = self.planned(seen, gaps)
        posted = self.posts(seen, gaps)[rows, seen.roles] == seen.me
        driving = posted & gaps.any(axis=1) & ~gaps[rows, seen.roles]
        ways = gaps[driving] @ np.eye(STAY, MOVES)
        chances[driving] = ways / ways.sum(axis=1, keepdims=True)
        return chances
