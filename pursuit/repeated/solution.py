"""What the solvers make of a scenario."""

import numpy as np
from msgspec import Struct

from pursuit.agents.repeated.leading import best_plan, loss_of, myopic_picks
from pursuit.agents.repeated.teaching import Lessons, mean_of
from pursuit.protocols.errors import PursuitError
from pursuit.protocols.repeated import Matrix
from pursuit.repeated.terms import terms_of
from pursuit.world.repeated import Repeated
from pursuit.world.scenario import Scenario


class Solution(Struct, frozen=True, kw_only=True):
    """`optimal` and `myopic` are those agents' expected payoffs over all rounds.

    In teaching, `payoffs` has one column, and there is no fixed plan: picks depend on the results.
    """

    behaviours: tuple[str, ...]
    payoffs: Matrix
    optimal: float
    myopic: float
    opening: str | None = None
    plan: tuple[str, ...] | None = None


def solution_of(scenario: Scenario) -> Solution:
    if not isinstance(scenario, Repeated):
        raise PursuitError(f"only leading and teaching can be solved, not {scenario.rules.game}")
    terms, names, rounds = terms_of(scenario), scenario.behaviours, scenario.rounds
    if terms.novice:
        arms = terms.novice.arms
        return Solution(
            behaviours=names,
            payoffs=tuple((mean_of(arm),) for arm in arms),
            optimal=Lessons(arms, rounds).value,
            myopic=Lessons(arms, rounds, teach=False).value,
        )
    follower, myopic = terms.follower, list[int]()
    assert follower
    for _ in range(rounds):
        myopic.append(myopic_picks(follower, [myopic]).item())
    plan, ceiling = best_plan(follower, rounds), rounds * float(np.max(follower.payoffs))
    return Solution(
        behaviours=names,
        payoffs=follower.payoffs,
        optimal=ceiling - plan.loss,
        myopic=ceiling - loss_of(follower, myopic),
        opening=names[follower.opening],
        plan=tuple(names[pick] for pick in plan.picks),
    )
