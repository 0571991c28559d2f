"""Teammates that an ad hoc agent may model, beside the paper's four."""

from pursuit.agents.classic.arena import SEATS, Arena
from pursuit.agents.classic.models import teammate
from pursuit.agents.classic.teammates import assigned_side, greedy_target
from pursuit.agents.classic.teams.parts import (
    ANY_AXIS,
    FAR,
    cheapest_side,
    close_in,
    goal_of,
    nearest_side,
    sometimes,
    walk,
)
from pursuit.world.board import STAY
from pursuit.world.compiled import Floats, Ints, kernel


@kernel
def stationed(arena: Arena, state: Ints, seat: int, out: Floats) -> None:
    """Seat n always takes side n, wherever the others are."""
    close_in(arena, state, state[seat], seat, out)


@kernel
def thrifty(arena: Arena, state: Ints, seat: int, out: Floats) -> None:
    """Shares out the sides so that the team walks least in all."""
    close_in(arena, state, state[seat], cheapest_side(arena, state, seat, 1), out)


@kernel
def first_come(arena: Arena, state: Ints, seat: int, out: Floats) -> None:
    """The nearest predator chooses its side first, and walks there by any direct route."""
    placed = taken = side = 0
    while not placed >> seat & 1:
        nearest, chooser = FAR, 0
        for other in range(SEATS):
            wanted = nearest_side(arena, state[other], taken)
            if not placed >> other & 1 and arena.reach[state[other], wanted] < nearest:
                nearest, chooser, side = arena.reach[state[other], wanted], other, wanted
        placed, taken = placed | 1 << chooser, taken | 1 << side
    walk(arena, state, state[seat], goal_of(arena, state[seat], side), ANY_AXIS, out)


@kernel
def sluggish(arena: Arena, state: Ints, seat: int, out: Floats) -> None:
    """Takes the side that TA would, but stands still three steps in ten."""
    close_in(arena, state, state[seat], assigned_side(arena, state, seat), out)
    sometimes(STAY, 0.3, out)


@kernel
def erratic(arena: Arena, state: Ints, seat: int, out: Floats) -> None:
    """Walks round obstacles to the nearest free side, but one move in five is random."""
    walk(arena, state, state[seat], greedy_target(arena, state, state[seat]), ANY_AXIS, out)
    for move in range(STAY):
        out[move] = 0.8 * out[move] + 0.2 / STAY
    out[STAY] *= 0.8


Stationed = teammate(stationed)
Thrifty = teammate(thrifty)
FirstCome = teammate(first_come)
Sluggish = teammate(sluggish)
Erratic = teammate(erratic)
