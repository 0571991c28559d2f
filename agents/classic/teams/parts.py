"""Ways to share out the prey's sides, to walk to one, and to change style."""

from itertools import permutations
from typing import ClassVar

import numpy as np

from pursuit.agents.batch import BatchAgent
from pursuit.agents.classic.arena import SEATS, Arena, certainly, side_cell
from pursuit.agents.classic.models import Policy, teammate
from pursuit.agents.classic.routes import route
from pursuit.world.batches import Briefings, Views
from pursuit.world.board import MOVES, STAY, distance
from pursuit.world.compiled import Floats, Ints, inlined, kernel
from pursuit.world.physics import occupied

FAR = 1 << 30
SHARINGS = np.array(list(permutations(range(STAY))))
"""[sharing, seat] -> side"""

ANY_AXIS, ACROSS_FIRST, ALONG_FIRST = 0b1111, 0b0011, 0b1100


@kernel
def cheapest_side(arena: Arena, state: Ints, seat: int, power: int) -> int:
    """The seat's side in the sharing with the least sum of distances, each raised to `power`."""
    least, side = np.inf, 0
    for sharing in range(len(SHARINGS)):
        cost = 0.0
        for other in range(SEATS):
            cost += float(arena.reach[state[other], SHARINGS[sharing, other]]) ** power
        if cost < least:
            least, side = cost, SHARINGS[sharing, seat]
    return side


@inlined
def nearest_side(arena: Arena, cell: int, taken: int) -> int:
    """Of the sides whose bits are not set in `taken`."""
    nearest = FAR << 3
    for side in range(STAY):
        nearest = min(nearest, (arena.reach[cell, side] + (taken >> side & 1) * FAR) << 2 | side)
    return nearest & 3


@inlined
def goal_of(arena: Arena, me: int, side: int) -> int:
    """A side's cell, or the prey's once there: pressing on it follows the prey if it leaves."""
    return arena.centre if me == side_cell(arena, side) else side_cell(arena, side)


@kernel
def close_in(arena: Arena, state: Ints, me: int, side: int, out: Floats) -> None:
    """To a side, by a shortest path."""
    certainly(route(arena, state, me, goal_of(arena, me, side)), out)


@kernel
def walk(arena: Arena, state: Ints, me: int, goal: int, preferred: int, out: Floats) -> None:
    """Any free step that gains ground, `preferred` ones first. Failing that, a shortest path."""
    board, gaining = arena.board, 0
    for move in range(STAY):
        onward = board.moved[me, move]
        nearer = distance(board, onward, goal) < distance(board, me, goal)
        gaining |= (nearer and not occupied(state, onward)) << move
    if gaining == 0:
        certainly(route(arena, state, me, goal), out)
        return
    chosen = gaining & preferred if gaining & preferred else gaining
    for move in range(MOVES):
        out[move] = chosen >> move & 1
    normalise(out)


@inlined
def normalise(out: Floats) -> None:
    total = out[0] + out[1] + out[2] + out[3] + out[4]
    for move in range(MOVES):
        out[move] /= total


@inlined
def sometimes(move: int, chance: float, out: Floats) -> None:
    """Change a policy so that it makes `move` instead, with some chance."""
    for other in range(MOVES):
        out[other] *= 1 - chance
    out[move] += chance


class Switching(BatchAgent):
    """Plays one of `styles` at a time. No one policy describes it."""

    styles: ClassVar[tuple[Policy, ...]]

    def __init__(self, briefings: Briefings) -> None:
        super().__init__(briefings)
        self._players = [teammate(style)(briefings) for style in self.styles]

    def style(self, views: Views) -> Ints:
        """Per row, an index into `styles`. It depends on the step and the seed alone."""
        raise NotImplementedError

    def act(self, views: Views) -> Ints:
        return np.asarray(self.style(views).choose([one.act(views) for one in self._players]))
