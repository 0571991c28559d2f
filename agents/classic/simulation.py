"""The planners' world: the real rules, with models in the teammates' seats."""

from typing import NamedTuple

import numpy as np
from msgspec import structs

from pursuit.agents.classic.arena import SEATS, Arena, arena_of, recentre, taken_sides
from pursuit.protocols.briefing import Rules
from pursuit.world.board import MOVES
from pursuit.world.chance import Key, pick, uniform
from pursuit.world.compiled import Floats, Ints, inlined
from pursuit.world.physics import Physics, advance, physics_of

ALL_SIDES = 0b1111
SPARE_DRAW = 8
"""A step's key has draws from this number on that `advance` does not use."""


class Simulator(NamedTuple):
    arena: Arena
    physics: Physics
    chances: Floats  # [move]: room for a policy's answer
    moves: Ints  # [seat]: what `step` plays


def simulator_of(rules: Rules, noise: float) -> Simulator:
    physics = physics_of(structs.replace(rules, noise=noise))
    return Simulator(arena_of(rules.grid), physics, np.empty(MOVES), np.empty(SEATS, np.int64))


@inlined
def draw_move(simulator: Simulator, seat: int, key: Key) -> None:
    """Give a seat a move from the chances that its policy has just written."""
    assert len(simulator.chances) == MOVES
    simulator.moves[seat] = pick(simulator.chances, uniform(key, SPARE_DRAW + seat))


@inlined
def step(simulator: Simulator, state: Ints, key: Key) -> bool:
    """Play the simulator's moves on a state, in place, and centre it. True for a capture."""
    physics = simulator.physics
    # With the lengths known, the compiler unrolls the loops of a step.
    assert len(state) == physics.orders.shape[1] == SEATS + 1
    assert physics.slip.shape[1] == physics.prey_moves.shape[1] == physics.moved.shape[1] == MOVES
    advance(physics, state, simulator.moves, key)
    recentre(simulator.arena, state, state)
    return taken_sides(simulator.arena, state) == ALL_SIDES
