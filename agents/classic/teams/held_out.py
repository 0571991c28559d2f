"""Teammates for the final test. No ad hoc agent may model them, import them or be tuned on them."""

from math import exp, hypot

import numpy as np

from pursuit.agents.classic.arena import SEATS, Arena, certainly, holds_predator, offset, side_cell
from pursuit.agents.classic.models import teammate
from pursuit.agents.classic.teammates import greedy_target, wander
from pursuit.agents.classic.teams.parts import (
    ALONG_FIRST,
    ANY_AXIS,
    FAR,
    SHARINGS,
    Switching,
    close_in,
    goal_of,
    nearest_side,
    normalise,
    walk,
)
from pursuit.world.batches import Views
from pursuit.world.board import MOVES, STAY, distance
from pursuit.world.chance import integers
from pursuit.world.compiled import Floats, Ints, inlined, kernel
from pursuit.world.physics import occupied


@inlined
def _bearing(arena: Arena, cell: int) -> tuple[float, float, float, float]:
    """Per side, the cosine of the angle at the prey between it and a cell."""
    dx, dy = offset(arena.board, arena.centre, cell)
    length = hypot(dx, dy)
    return dx / length, -dx / length, dy / length, -dy / length


@kernel
def compass(arena: Arena, state: Ints, seat: int, out: Floats) -> None:
    """Sides go by bearing from the prey, whatever the distance. It lines up, then comes in."""
    bearings = (
        _bearing(arena, state[0]),
        _bearing(arena, state[1]),
        _bearing(arena, state[2]),
        _bearing(arena, state[3]),
    )
    best, side = -np.inf, 0
    for sharing in range(len(SHARINGS)):
        fit = 0.0
        for other in range(SEATS):
            fit += bearings[other][SHARINGS[sharing, other]]
        if fit > best + 1e-9:
            best, side = fit, SHARINGS[sharing, seat]
    sideways = ALONG_FIRST if side < 2 else ANY_AXIS ^ ALONG_FIRST
    walk(arena, state, state[seat], goal_of(arena, state[seat], side), sideways, out)


@kernel
def magnetic(arena: Arena, state: Ints, seat: int, out: Floats) -> None:
    """Claims nothing: it drifts, drawn to the free sides and pushed away by its teammates."""
    me = state[seat]
    if arena.reach[me, STAY] == 1:
        walk(arena, state, me, arena.centre, ANY_AXIS, out)
        return
    here = _energy(arena, state, seat, me)
    for move in range(MOVES):
        cell = arena.board.moved[me, move]
        blocked = move != STAY and occupied(state, cell)
        out[move] = 0.0 if blocked else exp(2 * (here - _energy(arena, state, seat, cell)))
    normalise(out)


@inlined
def _energy(arena: Arena, state: Ints, seat: int, cell: int) -> float:
    pull, push = FAR, 0.0
    for side in range(STAY):
        if not holds_predator(state, side_cell(arena, side)):
            pull = min(pull, arena.reach[cell, side])
    for other in range(SEATS):
        if other != seat:
            push += 1 / distance(arena.board, cell, state[other])
    return pull + push


@kernel
def pincer(arena: Arena, state: Ints, seat: int, out: Floats) -> None:
    """Even seats pinch the prey from left and right, odd seats from above and below."""
    me, partner, side = state[seat], state[seat ^ 2], 2 * (seat & 1)
    kept = arena.reach[me, side] + arena.reach[partner, side + 1]
    swapped = arena.reach[me, side + 1] + arena.reach[partner, side]
    side += swapped < kept or (swapped == kept and seat >= 2)
    walk(arena, state, me, goal_of(arena, me, side), ALONG_FIRST, out)


@kernel
def blocker(arena: Arena, state: Ints, seat: int, out: Floats) -> None:
    """Cuts off the escape: it makes for the side where it is most ahead of every teammate."""
    me, best, chosen = state[seat], -FAR, 0
    for side in range(STAY):
        rival = FAR
        for other in range(SEATS):
            if other != seat:
                rival = min(rival, arena.reach[state[other], side])
        lead = 2 * rival - arena.reach[me, side] - (rival == 0) * (FAR >> 1)
        if lead > best:
            best, chosen = lead, side
    close_in(arena, state, me, chosen, out)


@kernel
def polite(arena: Arena, state: Ints, seat: int, out: Floats) -> None:
    """Higher seats choose first, and it waits rather than contest a cell with one of them."""
    me, taken, side = state[seat], 0, 0
    for other in range(SEATS):
        if arena.reach[state[other], STAY] == 1:
            taken |= 1 << nearest_side(arena, state[other], 0)
    if arena.reach[me, STAY] == 1:
        walk(arena, state, me, arena.centre, ANY_AXIS, out)
        return
    for other in range(SEATS - 1, seat - 1, -1):
        if arena.reach[state[other], STAY] > 1:
            side = nearest_side(arena, state[other], taken)
            taken |= 1 << side
    walk(arena, state, me, side_cell(arena, side), ANY_AXIS, out)
    left = 0.0
    for move in range(STAY):
        for other in range(seat + 1, SEATS):
            near = distance(arena.board, state[other], arena.board.moved[me, move]) == 1
            out[move] *= not (near and arena.reach[state[other], STAY] > 1)
        left += out[move]
    if left > 0:
        normalise(out)
    else:
        certainly(STAY, out)


@kernel
def dreamy(arena: Arena, state: Ints, seat: int, out: Floats) -> None:
    """Wanders towards the prey itself, and looks for a free side only from close by."""
    me = state[seat]
    if arena.reach[me, STAY] > 3:
        wander(arena, state, me, arena.centre, out)
    else:
        walk(arena, state, me, greedy_target(arena, state, me), ALONG_FIRST, out)


class Moody(Switching):
    """Every six steps, each predator draws a new style of its own."""

    styles = dreamy, pincer, magnetic

    def style(self, views: Views) -> Ints:
        # Draws from 0 up are the moves', so these count down.
        number = -2 - views.step // 6
        return integers(self.briefings.keys.take(views.matches), number, len(self.styles))


Compass = teammate(compass)
Magnetic = teammate(magnetic)
Pincer = teammate(pincer)
Blocker = teammate(blocker)
Polite = teammate(polite)
