"""The exact distribution of an episode's length, from its Markov chain."""

from collections.abc import Sequence
from itertools import permutations, product

import numpy as np
from scipy.sparse import csr_array

from pursuit.agents.classic.arena import Arena, arena_of, recentre
from pursuit.agents.classic.models import policy_named, probabilities
from pursuit.protocols.briefing import Rules
from pursuit.repeated.episodes import episode_physics
from pursuit.world.board import MOVES
from pursuit.world.compiled import Floats, Ints, allocating
from pursuit.world.physics import Physics, advance

_NEGLIGIBLE = 1e-12


class Chain:
    """Every placing of the predators round the prey, and where each joint move takes it."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._physics = rules, episode_physics(rules)
        arena, count = arena_of(rules.grid), rules.predators
        others = [cell for cell in range(rules.grid.area) if cell != arena.centre]
        states = np.array([(*cells, arena.centre) for cells in permutations(others, count)])
        self._states = states[(arena.reach[states[:, :-1], -1] > 1).any(axis=1) | (count == 1)]
        # A capture gets the number after the last state's, and so falls off the matrix's edge.
        size = len(self._states)
        numbers = np.full([rules.grid.area] * count, size)
        numbers[tuple(self._states[:, :-1].T)] = np.arange(size)
        moves = np.array(list(product(range(MOVES), repeat=count)))
        certain = np.repeat(np.eye(MOVES)[:, None], len(self._physics.prey_moves), axis=1)
        ends = _ends(self._physics, arena, self._states, moves, certain, numbers.ravel())
        chances = np.broadcast_to(self._physics.prey_moves[0, :, None] / ends.shape[2], ends.shape)
        rows = np.arange(0, ends.size + 1, ends[0].size)
        self._after = csr_array((chances.ravel(), ends.ravel(), rows), (len(ends), size + 1))
        self._after.sum_duplicates()

    def lengths(self, behaviours: Sequence[str]) -> Floats:
        """[steps] -> chance, for predators with these behaviours. The cap takes the whole tail."""
        size = len(self._states)
        joint = np.ones((size, 1))
        for seat, name in enumerate(behaviours):
            chosen = probabilities(policy_named(name), self._rules.grid, self._states, seat)
            joint = (joint[:, :, None] * (chosen @ self._physics.slip)[:, None]).reshape(size, -1)
        rows = np.arange(0, joint.size + 1, joint.shape[1])
        step = (csr_array((joint.ravel(), np.arange(joint.size), rows)) @ self._after).T
        running, chances = np.full(size, 1 / size), [0.0]
        while len(chances) < self._rules.steps and running.sum() > _NEGLIGIBLE:
            after = step @ running
            running = after[:-1]
            chances.append(after[-1])
        return np.array([*chances, running.sum()])

    def mean(self, behaviours: Sequence[str]) -> float:
        chances = self.lengths(behaviours)
        return float(chances @ np.arange(len(chances)))


@allocating
def _ends(
    physics: Physics, arena: Arena, states: Ints, moves: Ints, certain: Floats, numbers: Ints
) -> Ints:
    """[state and joint move, prey's move, order] -> the number of the next state."""
    ends = np.empty((len(states) * len(moves), MOVES, len(physics.orders)), np.int64)
    state = np.empty(states.shape[1], np.int64)
    for row, fled, order in np.ndindex(ends.shape):
        one_order = physics.orders[order : order + 1]
        fixed = Physics(
            physics.moved, physics.slip, certain[fled], one_order, False, physics.pounce
        )
        for mover in range(len(state)):
            state[mover] = states[row // len(moves), mover]
        advance(fixed, state, moves[row % len(moves)], np.uint64(0))
        recentre(arena, state, state)
        place = 0
        for cell in state[:-1]:
            place = place * len(physics.moved) + cell
        ends[row, fled, order] = numbers[place]
    return ends
