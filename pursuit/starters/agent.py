"""A predator that takes the side of the prey which its teammates leave free."""

from pursuit import Cell, Move, Observation


class Flanker:
    """Each run gets a new object, so keep what you learn on `self`.

    You may add `start(self, briefing)`, `speak(self, seen)` and `belief(self)`.
    """

    def act(self, seen: Observation) -> Move:
        grid, prey, team = seen.grid, seen.prey, seen.teammates
        if prey is None:
            return towards(seen, team)  # they are likely to be near it
        sides = grid.neighbours(prey)

        def room(side: Cell) -> tuple[int, int]:
            return min(grid.distance(side, mate) for mate in team), -grid.distance(side, seen.me)

        mine = max(sides, key=room)
        if all(side in seen.predators for side in sides):
            return Move(sides.index(mine))  # surrounded but not caught: it belongs elsewhere
        return towards(seen, (mine,))


def towards(seen: Observation, goals: tuple[Cell, ...]) -> Move:
    def cost(move: Move) -> int:
        cell = seen.grid.moved(seen.me, move)
        blocked = cell == seen.prey or cell in seen.teammates
        return 1000 * blocked + sum(seen.grid.distance(cell, goal) for goal in goals)

    return min(Move, key=cost)
