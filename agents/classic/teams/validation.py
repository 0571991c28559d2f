"""Teammates to tune an ad hoc agent on. It may not model or import them."""

import numpy as np

from pursuit.agents.classic.arena import DOWN, LEFT, RIGHT, SEATS, UP, Arena, certainly, side_cell
from pursuit.agents.classic.models import teammate
from pursuit.agents.classic.routes import route
from pursuit.agents.classic.teammates import destinations
from pursuit.agents.classic.teams.parts import (
    ACROSS_FIRST,
    ANY_AXIS,
    Switching,
    cheapest_side,
    close_in,
    goal_of,
    nearest_side,
    walk,
)
from pursuit.world.batches import Views
from pursuit.world.board import STAY
from pursuit.world.compiled import Floats, Ints, kernel


@kernel
def ranked(arena: Arena, state: Ints, seat: int, out: Floats) -> None:
    """Lower seats choose their sides first. It walks across, and only then up or down."""
    taken = side = 0
    for other in range(seat + 1):
        side = nearest_side(arena, state[other], taken)
        taken |= 1 << side
    walk(arena, state, state[seat], goal_of(arena, state[seat], side), ACROSS_FIRST, out)


@kernel
def patient(arena: Arena, state: Ints, seat: int, out: Floats) -> None:
    """Waits one cell short of its side, until the whole team is within two of theirs."""
    me, side, last = state[seat], cheapest_side(arena, state, seat, 2), 0
    for other in range(SEATS):
        last = max(last, arena.reach[state[other], STAY])
    if last <= 3:
        close_in(arena, state, me, side, out)
    else:
        certainly(route(arena, state, me, arena.board.moved[side_cell(arena, side), side]), out)


@kernel
def clumsy(arena: Arena, state: Ints, seat: int, out: Floats) -> None:
    """Keeps the longest walk short, but one move in five veers to its left."""
    me = state[seat]
    walk(arena, state, me, goal_of(arena, me, cheapest_side(arena, state, seat, 4)), ANY_AXIS, out)
    right, left, up, down = out[RIGHT], out[LEFT], out[UP], out[DOWN]
    out[RIGHT], out[LEFT] = 0.8 * right + 0.2 * down, 0.8 * left + 0.2 * up
    out[UP], out[DOWN] = 0.8 * up + 0.2 * right, 0.8 * down + 0.2 * left


@kernel
def mirrored(arena: Arena, state: Ints, seat: int, out: Floats) -> None:
    """Fixed sides, from the last seat to the first."""
    close_in(arena, state, state[seat], SEATS - 1 - seat, out)


class Fickle(Switching):
    """The whole team plays PD for four steps, then fixed sides for eight, and so on."""

    styles = destinations, mirrored

    def style(self, views: Views) -> Ints:
        return np.full(len(views.matches), int(views.step % 12 >= 4))


Ranked = teammate(ranked)
Patient = teammate(patient)
Clumsy = teammate(clumsy)
