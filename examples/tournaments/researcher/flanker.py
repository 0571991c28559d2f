"""The agent under study. Put your own here."""

from itertools import permutations

from pursuit import Move, Observation


class Flanker:
    """Share out the prey's sides so that the longest walk is short, and take what is left to me."""

    def act(self, seen: Observation) -> Move:
        grid, prey = seen.grid, seen.prey
        if prey is None:
            return Move.STAY

        def walks(sides):
            return sum(grid.distance(*walk) ** 2 for walk in zip(seen.predators, sides))

        mine = min(permutations(grid.neighbours(prey)), key=walks)[seen.seat]
        # From its side, pressing against the prey follows it if it moves away.
        goal = prey if seen.me == mine else mine

        def cost(move: Move) -> int:
            cell = grid.moved(seen.me, move)
            return grid.distance(cell, goal) + 100 * (
                cell != goal and cell in (prey, *seen.teammates)
            )

        return min(Move, key=cost)
