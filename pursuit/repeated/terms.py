"""The terms of a scenario: what its behaviours are worth, and how its teammate thinks."""

from functools import lru_cache

import numpy as np

from pursuit.agents.repeated.teaching import payoffs_of
from pursuit.protocols.repeated import Arm, Follower, Matrix, Novice, Terms
from pursuit.repeated.lengths import Chain
from pursuit.world.repeated import TABLE_1, TABLE_1_BEHAVIOURS, Leading, Repeated, Teaching


@lru_cache(maxsize=16)
def terms_of(scenario: Repeated) -> Terms:
    return Terms(
        behaviours=scenario.behaviours,
        rounds=scenario.rounds,
        follower=follower_of(scenario) if isinstance(scenario, Leading) else None,
        novice=novice_of(scenario) if isinstance(scenario, Teaching) else None,
    )


def follower_of(scenario: Leading) -> Follower:
    payoffs, opening = _payoffs(scenario), scenario.opening
    return Follower(
        payoffs=payoffs,
        memory=scenario.memory,
        epsilon=scenario.epsilon,
        opening=scenario.behaviours.index(opening) if opening else _worst_equilibrium(payoffs),
    )


def _payoffs(scenario: Leading) -> Matrix:
    names = scenario.behaviours
    if not isinstance(scenario.payoffs, str):
        return scenario.payoffs
    if scenario.payoffs == "paper":
        places = [TABLE_1_BEHAVIOURS.index(name) for name in names]
        return tuple(tuple(TABLE_1[row][column] for column in places) for row in places)
    chain = Chain(scenario.rules)
    seated = np.array([[-chain.mean((first, second)) for second in names] for first in names])
    return tuple(map(tuple, ((seated + seated.T) / 2).tolist()))


def _worst_equilibrium(matrix: Matrix) -> int:
    """The agent's pick in the worst cell that neither player would leave alone."""
    payoffs = np.array(matrix)
    stable = (payoffs == payoffs.max(axis=0)) & (payoffs == payoffs.max(axis=1, keepdims=True))
    return int(np.where(stable, payoffs, np.inf).min(axis=1).argmin())


def novice_of(scenario: Teaching) -> Novice:
    chain, width, arms = Chain(scenario.rules), scenario.bin_width, []
    for number, name in enumerate(scenario.behaviours):
        chances = chain.lengths([name])
        steps = np.arange(len(chances))
        payoffs, bins = np.unique(payoffs_of(steps[1:], scenario.bins, width), return_inverse=True)
        seen = np.array((scenario.estimates or ())[number : number + 1], np.int64)
        arm = Arm(
            payoffs=tuple(payoffs.tolist()),
            chances=tuple(np.bincount(bins, chances[1:]).tolist()),
            mean=-float(chances @ steps),
            teacher_only=name in scenario.teacher_only,
            seen=tuple(payoffs_of(seen, scenario.bins, width).tolist()),
        )
        arms.append(arm)
    return Novice(arms=tuple(arms), bins=scenario.bins, bin_width=width)
