"""Episodes of one or two predators that each keep to a classic behaviour."""

import numpy as np
from msgspec import structs

from pursuit.agents.classic.arena import Arena, arena_of, recentre
from pursuit.agents.classic.models import address_of, consult, policy_named
from pursuit.protocols.briefing import Rules
from pursuit.world.board import MOVES
from pursuit.world.chance import Key, Keys, below, pick, subkey, uniform
from pursuit.world.compiled import Floats, Ints, kernel
from pursuit.world.physics import ANYWHERE, Physics, advance, captured, physics_of, scatter
from pursuit.world.repeated import Repeated


def episode_physics(rules: Rules) -> Physics:
    """In `leading` the noise is the predators' alone: it swaps any action for a uniform one."""
    if rules.game != "leading" or not rules.noise:
        return physics_of(rules)
    slip = np.eye(MOVES) * (1 - rules.noise) + rules.noise / MOVES
    return physics_of(structs.replace(rules, noise=0.0))._replace(slip=slip, noisy=True)


class Episodes:
    def __init__(self, scenario: Repeated) -> None:
        rules = scenario.rules
        self._world = episode_physics(rules), arena_of(rules.grid), rules.steps
        self._addresses = np.array([address_of(policy_named(n)) for n in scenario.behaviours])
        self._work = np.empty((2, rules.predators + 1), np.int64), np.empty(MOVES)

    def play(self, keys: Keys, number: int, *picks: Ints) -> Ints:
        """The steps of episode `number` of each key, given each predator's picks."""
        steps = np.empty(len(keys), np.int64)
        addresses = self._addresses[np.stack(picks, axis=1)]
        _play_all(self._world, addresses, keys, number, self._work, steps)
        return steps


@kernel
def _play_all(
    world: tuple[Physics, Arena, int],
    addresses: Ints,
    keys: Keys,
    number: int,
    work: tuple[Ints, Floats],
    steps: Ints,
) -> None:
    for row in range(len(keys)):
        steps[row] = _play(world, addresses[row], subkey(keys[row], number), work)


@kernel
def _play(
    world: tuple[Physics, Arena, int], addresses: Ints, key: Key, work: tuple[Ints, Floats]
) -> int:
    (physics, arena, cap), (cells, chances) = world, work
    state, moves = cells[0], cells[1]
    _start(physics, state, subkey(subkey(key, 0), 0))
    # Seats are drawn for each episode, because TA breaks its ties by seat.
    turned = below(subkey(key, 0), 1, len(addresses))
    for step in range(1, cap):
        step_key = subkey(key, step)
        recentre(arena, state, state)
        for seat in range(len(addresses)):
            consult(addresses[seat ^ turned], arena, state, seat, chances)
            moves[seat] = pick(chances, uniform(step_key, 1 + seat))
        advance(physics, state, moves, subkey(step_key, 0))
        if captured(physics, state, ANYWHERE):
            return step
    return cap


@kernel
def _start(physics: Physics, state: Ints, key: Key) -> None:
    """A uniform start, of those that are not already a capture."""
    attempt = 0
    while attempt == 0 or captured(physics, state, ANYWHERE):
        scatter(physics, state, subkey(key, attempt))
        attempt += 1
