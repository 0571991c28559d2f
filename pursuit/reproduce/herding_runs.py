"""What the herding paper plots step by step: captures so far, and the newcomer's time."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from time import thread_time
from typing import NamedTuple

import numpy as np

from pursuit.agents.built_in import Recipe
from pursuit.evaluation.jobs import Job, run_jobs
from pursuit.launching.arena import lineup_for, play_scenario
from pursuit.launching.specs import parse_agent
from pursuit.scenarios import load_scenario
from pursuit.world.batches import Views
from pursuit.world.compiled import Floats, Ints
from pursuit.world.inline import InlinePlayer
from pursuit.world.loop import Step


class Curve(NamedTuple):
    scores: Ints  # [run]
    mean: Floats  # [steps played]: the captures so far
    stderr: Floats


class _Tally:
    """Per step, sums over runs of the captures so far and of their squares."""

    def __init__(self) -> None:
        self.sums: Counter[tuple[int, int]] = Counter()

    def __call__(self, step: Step) -> None:
        self._captures: Ints = step.captured + (self._captures if step.step else 0)
        for power in 1, 2:
            self.sums[power, step.step + 1] += int((self._captures**power).sum())


def capture_curves(
    seated: Mapping[str, tuple[str, str]],
    seed: str,
    runs: int,
    workers: int,
    progress: Callable[[str], None],
) -> dict[str, Curve]:
    """The curve of each (scenario, built-in agent), on the runs that `evaluate` would play."""
    jobs = []
    for name, agent in seated.values():
        scenario = load_scenario(name)
        lineup = lineup_for(scenario, parse_agent(agent))
        jobs.append(Job(scenario, lineup, seed, range(runs), watch=_Tally))
    labels, played = list(seated), 0

    def advance(done: int) -> None:
        nonlocal played
        played += done
        if played % runs == 0:
            progress(f"Played {labels[played // runs - 1]} ({played // runs} of {len(labels)})")

    results = zip(labels, jobs, run_jobs(jobs, workers, advance))
    return {
        label: _curve(outcome.scores, tallies, job.scenario.steps)
        for label, job, (outcome, tallies) in results
    }


def _curve(scores: Ints, tallies: Sequence[_Tally], steps: int) -> Curve:
    sums = sum((tally.sums for tally in tallies), Counter[tuple[int, int]]())
    mean, square = (
        np.array([sums[power, step] for step in range(steps + 1)]) / len(scores) for power in (1, 2)
    )
    return Curve(scores, mean, np.sqrt((square - mean**2).clip(0) / (len(scores) - 1)))


class _Timed(InlinePlayer):
    def __init__(self, agent: str, runs: int) -> None:
        super().__init__(Recipe(agent, {}), member=False, batch=runs)
        self.seconds: list[float] = []

    def act(self, views: Views, watching: bool) -> Callable[[], Ints]:
        started = thread_time()
        moves = super().act(views, watching)()
        self.seconds.append((thread_time() - started) / len(moves))
        return lambda: moves


def step_times(scenario: str, agent: str, seed: str, runs: int) -> Floats:
    """Per step, the mean CPU seconds that a newcomer, already compiled, takes to learn and move."""
    timed = _Timed(agent, runs)
    members = [InlinePlayer(Recipe("member", {}), member=True, batch=runs) for _ in range(3)]
    play_scenario(load_scenario(scenario), seed, np.arange(runs), [timed, *members])
    return np.array(timed.seconds)
