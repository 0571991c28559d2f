"""The four teammates of Barrett and Stone (2012), for one to four predators."""

from math import exp

import numpy as np

from pursuit.agents.classic.arena import (
    DOWN,
    LEFT,
    RIGHT,
    SEATS,
    UP,
    Arena,
    certainly,
    holds_predator,
    offset,
    predator,
    side_cell,
    step_along,
    taken_sides,
)
from pursuit.agents.classic.models import teammate
from pursuit.agents.classic.routes import NO_ROUTE, route
from pursuit.world.board import MOVES, STAY, natural, shifted
from pursuit.world.compiled import Floats, Ints, inlined, inner

_DECAY = np.exp(-np.arange(320.0))
_SURE = 20
_LOGISTIC = 1 / (1 + np.exp(-2.0 * np.arange(-_SURE, _SURE + 1)))


@inlined
def greedy_target(arena: Arena, state: Ints, me: int) -> int:
    """The prey, from beside it. Otherwise the nearest capture cell that is free."""
    side = arena.nearest[me, taken_sides(arena, state)] & 3
    return side_cell(arena, max(side, STAY * (arena.reach[me, STAY] == 1)))


@inlined
def greedy_move(arena: Arena, state: Ints, me: int, target: int) -> int:
    """A step along the longer axis, or the other if a predator is in the way, or NO_ROUTE."""
    dx, dy = offset(arena.board, me, target)
    across = (dx != 0) & (not holds_predator(state, arena.board.moved[me, RIGHT + (dx < 0)]))
    along = (dy != 0) & (not holds_predator(state, arena.board.moved[me, UP + (dy < 0)]))
    return step_along(dx * across, dy * along) | NO_ROUTE * (not (across | along))


@inlined
def greedy(arena: Arena, state: Ints, seat: int, out: Floats) -> None:
    """GR: straight for the nearest free capture cell."""
    me = predator(state, seat)
    certainly(greedy_move(arena, state, me, greedy_target(arena, state, me)), out)


@inlined
def greedy_probabilistic(arena: Arena, state: Ints, seat: int, out: Floats) -> None:
    """GP: the same target as GR, by a route that only tends to be the shortest."""
    me = predator(state, seat)
    wander(arena, state, me, greedy_target(arena, state, me), out)


@inlined
def wander(arena: Arena, state: Ints, me: int, target: int, out: Floats) -> None:
    """GP's way towards a target."""
    dx, dy = offset(arena.board, me, target)
    across = _logistic(abs(dx) - abs(dy))
    right = _logistic(_saving(arena, state, me, RIGHT, dx, arena.board.width))
    up = _logistic(_saving(arena, state, me, UP, dy, arena.board.height))
    out[RIGHT], out[LEFT] = across * right, across * (1 - right)
    out[UP], out[DOWN] = (1 - across) * up, (1 - across) * (1 - up)
    out[STAY] = 0.0


@inlined
def _saving(arena: Arena, state: Ints, me: int, forward: int, ahead: int, lap: int) -> int:
    """How much shorter one axis is forwards than backwards. A predator in the way adds 3."""
    front = holds_predator(state, arena.board.moved[me, forward])
    back = holds_predator(state, arena.board.moved[me, forward + 1])
    return lap * ((ahead > 0) - (ahead < 0)) - 2 * ahead + 3 * (back - front)


@inlined
def _logistic(lead: int) -> float:
    return float(_LOGISTIC[natural(min(max(lead, -_SURE), _SURE) + _SURE)])


@inlined
def teammate_aware(arena: Arena, state: Ints, seat: int, out: Floats) -> None:
    """TA: the farthest predator chooses its capture cell first, and each takes a shortest path."""
    goal = side_cell(arena, assigned_side(arena, state, seat))
    me = predator(state, seat)
    certainly(route(arena, state, me, arena.centre if me == goal else goal), out)


@inlined
def assigned_side(arena: Arena, state: Ints, seat: int, nearest_first: bool = False) -> int:
    """The seat's side if the predators take turns to choose their nearest, the farthest first."""
    placed, taken = -1 << len(state) - 1, 0
    while True:
        # Distance, seat and side share one number, so that the largest breaks the ties too.
        farthest = -1
        for other in range(SEATS):
            nearest = arena.nearest[predator(state, other), natural(taken)] | (3 - other) << 2
            farthest = max(farthest, nearest ^ 0xFFF0 * nearest_first | -(placed >> other & 1))
        chooser, side = 3 - (farthest >> 2 & 3), farthest & 3
        if chooser == seat:
            return side
        placed, taken = placed | 1 << chooser, taken | 1 << side


@inlined
def destinations(arena: Arena, state: Ints, seat: int, out: Floats) -> None:
    """PD: towards a cell that is nearer to the prey, and the nearer to both of us the likelier."""
    me = predator(state, seat)
    rings = min(arena.reach[me, STAY] - 1, arena.rings.shape[1] - 1)
    if rings == 0:
        dx, dy = offset(arena.board, me, arena.centre)
        certainly(step_along(dx, dy), out)
        return
    if not arena.rings[me, 0, 0]:
        _weigh_rings(arena, me, rings)
    free = (
        not holds_predator(state, arena.board.moved[me, RIGHT]),
        not holds_predator(state, arena.board.moved[me, LEFT]),
        not holds_predator(state, arena.board.moved[me, UP]),
        not holds_predator(state, arena.board.moved[me, DOWN]),
    )
    for move in range(MOVES):
        out[move] = 0.0
    for ring in range(1, rings + 1):
        _share_ring(arena, state, me, ring, free, out)


@inner
def _weigh_rings(arena: Arena, me: int, rings: int) -> None:
    """Sum each ring's cells by their first step, as if all were free. Ring 0 holds the total."""
    for ring in range(1, rings + 1):
        for i in range(-ring, ring + 1):
            for j in range(abs(i) - ring, ring - abs(i) + 1, max(2 * (ring - abs(i)), 1)):
                dx, dy = offset(arena.board, me, shifted(arena.board, arena.centre, i, j))
                arena.rings[me, ring, step_along(dx, dy)] += _DECAY[abs(dx) + abs(dy)]
        arena.rings[me, 0, 0] += exp(-ring)


@inlined
def _share_ring(
    arena: Arena, state: Ints, me: int, ring: int, free: tuple[bool, ...], out: Floats
) -> None:
    board, weights, left = arena.board, arena.rings[me, ring], arena.rings[arena.centre, 0]
    for move in range(STAY):
        left[move] = weights[move] * free[move]
    for other in state:
        if arena.reach[other, STAY] == ring:
            dx, dy = offset(board, me, other)
            move = step_along(dx, dy)
            # Half way round the torus, a ring meets itself and lists the cell twice.
            across, along = offset(board, arena.centre, other)
            listed = 1 + (2 * abs(across) == board.width or 2 * abs(along) == board.height)
            left[move] -= listed * _DECAY[abs(dx) + abs(dy)]
            left[move] *= left[move] > 1e-13 * weights[move]
    total, share = left[0] + left[1] + left[2] + left[3], _DECAY[ring] / arena.rings[me, 0, 0]
    if total > 0:
        for move in range(STAY):
            out[move] += left[move] * (share / total)
    else:
        for move in range(MOVES):
            out[move] += share / MOVES


Greedy = teammate(greedy)
GreedyProbabilistic = teammate(greedy_probabilistic)
TeammateAware = teammate(teammate_aware)
Destinations = teammate(destinations)
