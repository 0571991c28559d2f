"""Steps to capture. The paper prints none, so the published values are those of its simulator.

They were measured on Samuel Barrett's rl_pursuit (Barrett, Stone, Kraus and Rosenfeld 2013).
"""

from collections.abc import Callable

from pursuit.agents.classic.exact import optimum
from pursuit.analysis import Estimate
from pursuit.evaluation import evaluate
from pursuit.regret import measure_regret
from pursuit.reproduce import Row, Table
from pursuit.reproduce.classic_rows import SHORT, compared
from pursuit.world.scenario import Classic

# Each list is in the order GR, GP, TA, PD, and holds means with their standard errors.
TEAMS = {
    5: [(7.77, 0.05), (13.28, 0.11), (7.31, 0.05), (9.21, 0.07)],
    10: [(49.9, 0.6), (63.4, 0.6), (14.78, 0.10), (123.5, 1.4)],
    20: [(63.8, 0.7), (76.7, 0.7), (21.92, 0.10), (175.7, 1.9)],
}
MCTS = {
    (5, "known"): [(5.33, 0.08), (7.90, 0.08), (5.97, 0.08), (5.94, 0.08)],
    (5, "unknown"): [(5.47, 0.08), (7.86, 0.08), (6.00, 0.08), (5.98, 0.08)],
    (20, "unknown"): [(26.3, 1.9), (27.3, 2.2), (17.6, 0.7), (34.5, 3.4)],
}
OPTIMA = [5.214, 7.555, 5.652, 5.781]


def team_means(runs: int, seed: str) -> Table:
    rows = []
    for size, published in TEAMS.items():
        for team, theirs in zip(SHORT, published):
            (result,) = evaluate(Classic(size=size, team=(team,)), "member", runs, seed).results
            ours = Estimate(result.mean, result.stderr)
            rows.append(compared(f"{SHORT[team]}, {size}x{size}", ours, Estimate(*theirs)))
    return Table("team-means", "Intact teams: steps to capture, beside rl_pursuit's", rows)


def ad_hoc_means(runs: int, seed: str, workers: int, progress: Callable[[str], None]) -> Table:
    progress("Solving 5x5 exactly")
    rows = [
        compared(f"optimum, {short}, 5x5", Estimate(optimum(Classic().rules, team)), Estimate(best))
        for (team, short), best in zip(SHORT.items(), OPTIMA)
    ]
    for size, told in MCTS:
        progress(f"Playing mcts on {size}x{size}, with the team {told}")
        rows += _mcts_rows(size, told, runs if size == 5 else max(2, runs // 5), seed, workers)
    return Table("ad-hoc-means", "One seat replaced: steps to capture, beside rl_pursuit's", rows)


def _mcts_rows(size: int, told: str, runs: int, seed: str, workers: int) -> list[Row]:
    scenarios = [Classic(size=size, team=(team,), reveal_team=told == "known") for team in SHORT]
    ours = [_mcts_mean(one, runs, f"{seed}/{n}", workers) for n, one in enumerate(scenarios)]
    theirs = [Estimate(*pair) for pair in MCTS[size, told]]
    ours.append(Estimate.pooled(ours))
    theirs.append(Estimate.pooled(theirs))
    note = "the optimum plus the regret" if size == 5 else ""
    return [
        compared(f"mcts, {team} {told}, {size}x{size}", mine, published, note)
        for team, mine, published in zip([*SHORT.values(), "all"], ours, theirs)
    ]


def _mcts_mean(scenario: Classic, runs: int, seed: str, workers: int) -> Estimate:
    if scenario.size == 5:
        judged = measure_regret(scenario, "mcts", runs, seed, workers=workers)
        return Estimate(judged.mean, judged.stderr)
    (result,) = evaluate(scenario, "mcts", runs, seed, workers=workers, inference=False).results
    return Estimate(result.mean, result.stderr)
