"""One step of any of the games, as a pure function. The world and the planners share it.

A state is a row of cell numbers: the predators in seat order, then the prey.
"""

from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from pursuit.protocols.briefing import Rules
from pursuit.world.board import NOWHERE, STAY, board_of, natural
from pursuit.world.chance import Key, below, pick, uniform
from pursuit.world.compiled import Floats, Ints, inlined, kernel
from pursuit.world.motion import fumbling, prey_policies, slipping

ANYWHERE = NOWHERE
"""The capture cell of a game that has none."""


class Physics(NamedTuple):
    moved: Ints  # [cell, move]
    slip: Floats  # [chosen move, actual move]
    prey_moves: Floats  # [blocked sides, actual move]
    orders: Ints  # [order, turn] -> mover; each order is equally likely
    noisy: bool
    pounce: bool  # capture is by entering the prey's cell, not by surrounding it


@lru_cache(maxsize=64)
def physics_of(rules: Rules) -> Physics:
    if rules.noise is None:
        raise ValueError("these rules withhold the noise: put an estimate in first")
    prey = rules.predators
    if rules.game == "herding":
        slip = slipping(rules.noise)
        orders = [(*order, prey) for order in permutations(range(prey))]
    else:
        slip = fumbling(rules.noise)
        orders = list(permutations(range(prey + 1)))
    return Physics(
        moved=board_of(rules.grid).moved,
        slip=slip,
        prey_moves=prey_policies(rules.prey, slip) @ slip,
        orders=np.array(orders),
        noisy=rules.noise > 0,
        pounce=rules.game == "teaching",
    )


@inlined
def occupied(cells: Ints, cell: int) -> bool:
    found = False
    for index in range(len(cells)):
        found |= cells[index] == cell
    return found


@inlined
def blocked_sides(moved: Ints, state: Ints) -> int:
    """A bit for each side of the prey that holds a predator."""
    prey = natural(state[len(state) - 1])
    sides = 0
    for side in range(STAY):
        sides |= occupied(state, moved[prey, side]) << side
    return sides


@inlined
def captured(physics: Physics, state: Ints, capture_cell: int) -> bool:
    predators = len(state) - 1
    prey = state[predators]
    if physics.pounce:
        return occupied(state[:predators], prey)
    sides = blocked_sides(physics.moved, state)
    beside = (sides & 1) + (sides >> 1 & 1) + (sides >> 2 & 1) + (sides >> 3)
    return beside == predators and capture_cell in (ANYWHERE, prey)


@inlined
def advance(physics: Physics, state: Ints, moves: Ints, key: Key) -> None:
    """Move everyone once, in place. `moves` are the predators' choices; `key` is this step's."""
    prey = len(state) - 1
    sides = blocked_sides(physics.moved, state)
    prey_move = pick(physics.prey_moves[sides], uniform(key, prey))
    order = natural(below(key, prey + 1, len(physics.orders)))
    for turn in range(prey + 1):
        mover = natural(physics.orders[order, turn])
        move = prey_move if mover == prey else moves[mover]
        if physics.noisy and mover != prey:
            move = pick(physics.slip[move], uniform(key, mover))
        target = physics.moved[natural(state[mover]), natural(move)]
        if physics.pounce and mover != prey and target == state[prey]:
            state[mover] = target
            return
        take_turn(state, mover, target)


@inlined
def take_turn(state: Ints, mover: int, target: int) -> None:
    """A move succeeds if its target is empty at that moment."""
    state[mover] = state[mover] if occupied(state, target) else target


@kernel
def scatter(physics: Physics, state: Ints, key: Key) -> None:
    """Put everyone on distinct cells, uniformly at random."""
    placed = draws = 0
    while placed < len(state):
        state[placed] = below(key, draws, len(physics.moved))
        placed += not occupied(state[:placed], state[placed])
        draws += 1
