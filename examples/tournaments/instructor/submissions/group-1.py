"""Chase the prey."""

from pursuit import Move


class Chaser:
    def act(self, seen):
        return min(
            Move, key=lambda move: seen.grid.distance(seen.grid.moved(seen.me, move), seen.prey)
        )
