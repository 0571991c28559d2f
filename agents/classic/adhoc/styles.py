"""A family of teammates, for those of no known type. The paper's four belong to it.

A style is four traits: where a teammate aims, its gait on the way, what it does once it is beside
the prey, and how its moves lapse.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from pursuit.agents.classic.arena import Arena, certainly, predator
from pursuit.agents.classic.routes import route
from pursuit.agents.classic.teammates import (
    assigned_side,
    destinations,
    greedy_move,
    greedy_target,
    wander,
)
from pursuit.agents.classic.teams.parts import (
    ACROSS_FIRST,
    ALONG_FIRST,
    ANY_AXIS,
    cheapest_side,
    goal_of,
    walk,
)
from pursuit.world.board import MOVES, STAY
from pursuit.world.compiled import Floats, Ints, kernel


class Aim(IntEnum):
    RIGHT_SIDE = 0
    LEFT_SIDE = 1
    TOP_SIDE = 2
    BOTTOM_SIDE = 3
    PREY = 4
    NEAREST_FREE = 5
    FARTHEST_FIRST = 6
    NEAREST_FIRST = 7
    LEAST_IN_ALL = 8


class Gait(IntEnum):
    STRAIGHT = 0
    WANDERING = 1
    SHORTEST = 2
    RINGS = 3  # takes no notice of the aim
    EITHER_AXIS = 4
    ACROSS_FIRST = 5
    ALONG_FIRST = 6


class Style(NamedTuple):
    aim: int
    gait: int
    waits: int = 0  # 1 if it stands still on its side, where the paper's four press on the prey
    lapse: int = 0  # indexes LAPSES


def _lapse(idle: float, astray: float) -> Floats:
    lapse = np.eye(MOVES) * (1 - idle - astray) + astray / MOVES
    lapse[:, STAY] += idle
    return lapse


LAPSES = np.array(
    [
        _lapse(*shares)
        for shares in [(0, 0), (0, 0.06), (0, 0.2), (0, 0.5), (0.25, 0.02), (0.5, 0.05)]
    ]
)
"""[lapse, intended move, chosen move]"""

TRAITS = (len(Aim), len(Gait), 2, len(LAPSES))

PAPERS_STYLES = {
    "greedy": Style(Aim.NEAREST_FREE, Gait.STRAIGHT),
    "greedy-probabilistic": Style(Aim.NEAREST_FREE, Gait.WANDERING),
    "teammate-aware": Style(Aim.FARTHEST_FIRST, Gait.SHORTEST),
    "destinations": Style(Aim.PREY, Gait.RINGS),
}

_AXES = (ANY_AXIS, ACROSS_FIRST, ALONG_FIRST)


def style_prior() -> Floats:
    """[aim, gait, waits, lapse], for a teammate that is none of the paper's four."""
    aims = np.array([0.04, 0.04, 0.04, 0.04, 0.1, 0.26, 0.16, 0.16, 0.16])
    moving = np.outer(aims, [0.18, 0.12, 0.3, 0, 0.2, 0.08, 0.08])
    moving[Aim.PREY, Gait.RINGS] = 0.04
    prior: Floats = np.einsum(
        "ag,w,l->agwl", moving, [0.75, 0.25], [0.3, 0.3, 0.15, 0.05, 0.12, 0.08]
    )
    return prior


@kernel
def target_of(arena: Arena, state: Ints, seat: int, aim: int) -> int:
    """A capture cell or, once there, the prey's."""
    me, side = predator(state, seat), aim
    if aim == Aim.NEAREST_FREE:
        return greedy_target(arena, state, me)
    if aim == Aim.LEAST_IN_ALL:
        side = cheapest_side(arena, state, seat, 1)
    elif aim > Aim.PREY:
        side = assigned_side(arena, state, seat, aim == Aim.NEAREST_FIRST)
    return goal_of(arena, me, side)


@kernel
def intend(
    arena: Arena, state: Ints, seat: int, target: int, gait: int, waits: int, out: Floats
) -> None:
    """Write the chances of the moves that a gait makes towards a target, before any lapse."""
    me = predator(state, seat)
    if waits and target == arena.centre and arena.reach[me, STAY] == 1:
        certainly(STAY, out)
    elif gait == Gait.STRAIGHT:
        certainly(greedy_move(arena, state, me, target), out)
    elif gait == Gait.WANDERING:
        wander(arena, state, me, target, out)
    elif gait == Gait.SHORTEST:
        certainly(route(arena, state, me, target), out)
    elif gait == Gait.RINGS:
        destinations(arena, state, seat, out)
    else:
        walk(arena, state, me, target, _AXES[gait - Gait.EITHER_AXIS], out)
