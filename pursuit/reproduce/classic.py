"""Barrett and Stone (2012) run again, beside their paper and their simulator, rl_pursuit."""

import os
from collections.abc import Callable
from pathlib import Path

from pursuit.evaluation import check_runs
from pursuit.reproduce import Reproduction
from pursuit.reproduce.classic_paper import leading, table_1, table_2, teaching
from pursuit.reproduce.classic_scores import ad_hoc_means, team_means

RUNS = 100


def reproduce(
    out: Path,
    *,
    seed: str,
    runs: int = RUNS,
    workers: int | None = 1,
    progress: Callable[[str], None] = lambda line: None,
) -> Reproduction:
    """`runs` is the episodes of `mcts` for each team on 5x5, and the other samples scale with it.

    The paper plots no results, so nothing is drawn into `out`. None `workers` is one a core.
    """
    check_runs(runs, least=2)
    workers = workers or os.cpu_count() or 1
    progress("Playing the intact teams")
    teams = team_means(100 * runs, seed)
    ad_hoc = ad_hoc_means(runs, seed, workers, progress)
    progress("Solving the two-predator games")
    games = [table_1(), leading(), teaching()]
    progress("Measuring knowledge and reactivity")
    tables = [teams, ad_hoc, *games, table_2(20 * runs, seed)]
    return Reproduction(paper="classic", seed=seed, tables=tables, figures=[])
