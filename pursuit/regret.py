"""An agent's mean steps on a small classic grid, as the optimum plus its exact regret.

A move's regret is the expected steps that it costs, by the exact solver. Their sum over a run has
the same mean as the steps lost, and a small fraction of the variance.
"""

from collections.abc import Callable, Sequence

import numpy as np
from msgspec import Struct

from pursuit.agents.classic.exact import optimum
from pursuit.agents.classic.optimal import Optimal
from pursuit.evaluation import check_runs, seed_text
from pursuit.evaluation.jobs import Job, run_jobs
from pursuit.launching.arena import lineup_for
from pursuit.launching.specs import agent_for
from pursuit.protocols.errors import PursuitError
from pursuit.scenarios import load_scenario
from pursuit.world.loop import Outcome, Step
from pursuit.world.scenario import Classic, Scenario


class Regret(Struct, frozen=True):
    """`mean` is `optimum` plus `regret`. `counted` is the plain mean of the same runs."""

    agent: str
    seed: str
    runs: int
    optimum: float
    regret: float
    mean: float
    stderr: float
    counted: float


class _Judge:
    """Watches runs, and adds up the regrets of the seat under test."""

    def __init__(self) -> None:
        self.regrets: dict[int, float] = {}

    def __call__(self, step: Step) -> None:
        drawn, rows = step.drawn, np.arange(len(step.matches))
        steps = Optimal(drawn.briefings(0, member=True)).steps(step.matches, step.before)
        lost = steps[rows, step.moves[rows, drawn.seats[0, step.matches]]] - steps.min(axis=1)
        for run, regret in zip(drawn.runs[step.matches].tolist(), lost.tolist()):
            self.regrets[run] = regret + (self.regrets[run] if step.step else 0)


def measure_regret(
    scenario: Scenario | str,
    agent: str | type,
    runs: int,
    seed: int | str | None = None,
    *,
    workers: int = 1,
    progress: Callable[[int], None] | None = None,
) -> Regret:
    """Play the runs that `evaluate` would. A run that is forfeited or capped counts as the cap."""
    scenario, seed = load_scenario(scenario), seed_text(seed)
    if not isinstance(scenario, Classic) or scenario.mixed or scenario.change_at:
        raise PursuitError("regret needs a classic scenario, without `mixed` or `change_at`")
    check_runs(runs, least=2)
    spec = agent_for("classic", agent)
    best = float(np.mean([optimum(scenario.rules, team, scenario.seat) for team in scenario.team]))
    job = Job(scenario, lineup_for(scenario, spec), seed, range(runs), watch=_Judge)
    [(outcome, judges)] = run_jobs([job], workers, progress)
    regrets = np.where(
        outcome.scores < scenario.steps, _by_run(outcome, judges), scenario.steps - best
    )
    regret, stderr = float(regrets.mean()), float(regrets.std(ddof=1) / runs**0.5)
    return Regret(
        spec.label, seed, runs, best, regret, best + regret, stderr, float(outcome.scores.mean())
    )


def _by_run(outcome: Outcome, judges: Sequence[_Judge]) -> list[float]:
    regrets = {run: regret for judge in judges for run, regret in judge.regrets.items()}
    return [regrets.get(run, 0.0) for run in outcome.runs.tolist()]
