"""The values printed in sections 4 and 5 of Barrett and Stone (2012)."""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from math import sqrt

import numpy as np

from pursuit.analysis import Estimate, measure
from pursuit.analysis.repeated import leading_domain, teaching_domain
from pursuit.analysis.scenarios import analyze_suites
from pursuit.analysis.teams import team_k, team_reactivity
from pursuit.repeated import best_plan, loss_of, solution_of
from pursuit.repeated.lengths import Chain
from pursuit.repeated.terms import follower_of, novice_of
from pursuit.reproduce import Row, Table
from pursuit.reproduce.classic_rows import SHORT, compared
from pursuit.world.repeated import TABLE_1, Leading, Teaching
from pursuit.world.scenario import Classic

EPISODES = 1000
"""Behind each cell of Table 1. The paper gives no number for its other means: we assume this."""

ALONE = 4.204, 4.272, 4.911
TEAM_K = {5: 0.720, 20: 0.807}
STUDENTS_TEAM_K = {5: 0.155, 20: 0.237}
REACTIVITY = {
    ("greedy-probabilistic", 5): 0.0635,
    ("teammate-aware", 5): 0.501,
    ("greedy-probabilistic", 20): 0.00105,
    ("teammate-aware", 20): 0.0809,
}
TEACHING_REACTIVITY = {10: 0.128, 100: 0.0342}


def _papers_error(chain: Chain, behaviours: Sequence[str]) -> float:
    chances = chain.lengths(behaviours)
    return sqrt(np.cov(np.arange(len(chances)), aweights=chances, ddof=0) / EPISODES)


def table_1() -> Table:
    scenario, rows = Leading(), []
    chain, payoffs = Chain(scenario.rules), follower_of(scenario).payoffs
    for row, column in combinations_with_replacement(range(len(payoffs)), 2):
        pair = scenario.behaviours[row], scenario.behaviours[column]
        printed = Estimate(TABLE_1[row][column], _papers_error(chain, pair))
        name = "/".join(map(SHORT.__getitem__, pair))
        rows.append(compared(name, Estimate(payoffs[row][column]), printed))
    return Table("table-1", "Table 1: payoffs, ours exact and the paper's sampled", rows)


def leading() -> Table:
    rows, rounds = [], Leading().rounds
    names = [SHORT[name] for name in Leading().behaviours]
    for matrix, scenario, printed in (
        ("printed", Leading(payoffs="paper"), (Estimate(0.744), Estimate(0.773))),
        ("exact", Leading(opening="teammate-aware"), (None, None)),
    ):
        follower = follower_of(scenario)
        plan = best_plan(follower, rounds)
        straight = loss_of(follower, [names.index("GR")] * rounds)
        route = " then ".join(names[pick] for pick in dict.fromkeys(plan.picks))
        rows += [
            compared(f"best plan, {matrix} matrix", Estimate(plan.loss), printed[0], route),
            compared(f"straight to GR, {matrix} matrix", Estimate(straight), printed[1]),
        ]
    return Table("leading", f"Leading from TA/TA: the loss over {rounds} rounds", rows)


def teaching() -> Table:
    scenario = Teaching()
    chain, solution = Chain(scenario.rules), solution_of(scenario)
    rows = [
        compared(f"{SHORT[name]} alone", Estimate(-ours), Estimate(theirs, error))
        for name, (ours,), theirs in zip(scenario.behaviours, solution.payoffs, ALONE)
        for error in [_papers_error(chain, [name])]
    ]
    for teacher, payoff in ("optimal", solution.optimal), ("myopic", solution.myopic):
        rows.append(
            compared(f"{teacher} teacher, {scenario.rounds} rounds", Estimate(-payoff), None)
        )
    return Table("teaching", "Teaching: steps, ours exact and the paper's sampled", rows)


def table_2(samples: int, seed: str) -> Table:
    rows = _knowledge(samples, seed) + _reactivity(samples, seed)
    title = "Table 2: the measures. EnvK is (1, 1) throughout, and TeamK is 1 outside 4PUB"
    return Table("table-2", title, rows)


def _knowledge(samples: int, seed: str) -> list[Row]:
    rows = []
    for size, printed in TEAM_K.items():
        ours = team_k(Classic(size=size), Classic().team, 10 * samples, seed)
        rows.append(compared(f"4PUB TeamK, {size}x{size}", ours, Estimate(printed)))
    for size, printed in STUDENTS_TEAM_K.items():
        suites = analyze_suites(Classic(size=size), samples=samples, seed=seed)
        unseen = suites["classic-held-out-v1"].team_k
        assert unseen
        note = "the paper's are its students' agents; ours are the held-out suite"
        name = f"4PUB TeamK, unseen teams, {size}x{size}"
        rows.append(compared(name, unseen, Estimate(printed), note))
    return rows


def _reactivity(samples: int, seed: str) -> list[Row]:
    rows = []
    for (team, size), printed in REACTIVITY.items():
        ours = team_reactivity(Classic(size=size, team=(team,)), samples, seed)
        name = f"4PKB and 4PUB reactivity, {SHORT[team]}, {size}x{size}"
        rows.append(compared(name, ours, Estimate(printed), "over uniform states"))
    for memory, note in (1, "the paper says k = 1"), (5, "the printed value is that of k = 5"):
        domain = leading_domain(follower_of(Leading(payoffs="paper", memory=memory)))
        exact = measure(domain).reactivity
        assert exact
        rows.append(compared(f"2PS reactivity, k = {memory}", exact, Estimate(0.198), note))
    novice = novice_of(Teaching(bins=100))
    for length, printed in TEACHING_REACTIVITY.items():
        found = measure(
            teaching_domain(novice, range(length, length + 1)), samples, seed
        ).reactivity
        assert found
        note = "over uniform picks; the paper does not say how it draws a history"
        rows.append(compared(f"2PT reactivity, history {length}", found, Estimate(printed), note))
    return rows
