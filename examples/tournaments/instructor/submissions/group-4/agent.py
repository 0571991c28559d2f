"""Learn from captures where the prey belongs, and leave it room to go there."""

from geometry import step_towards, vacant_side


class Learner:
    def __init__(self):
        self.capture_cell = None

    def act(self, seen):
        grid, prey = seen.grid, seen.prey
        if seen.before_reset:
            self.capture_cell = seen.before_reset.prey
        side = vacant_side(seen)
        home = self.capture_cell
        if home and grid.distance(side, home) < grid.distance(prey, home):
            side = grid.shifted(side, *grid.offset(prey, side))  # do not stand in its way
        if not home and all(cell in seen.predators for cell in grid.neighbours(prey)):
            return grid.neighbours(prey).index(side)  # surrounded in vain: step back
        return step_towards(seen, side)
