"""A line-up's runs, cut into parcels for any number of workers."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from math import ceil
from typing import Any

import numpy as np

from pursuit.agents.built_in import Recipe
from pursuit.launching.arena import Arena, Transport
from pursuit.launching.bench import kept_alive
from pursuit.launching.specs import AgentSpec, BuiltInSpec, ClassSpec
from pursuit.launching.warming import warm_up
from pursuit.launching.workers import shared_out, tapered
from pursuit.protocols.errors import PursuitError
from pursuit.protocols.messages import MAX_BATCH
from pursuit.world.loop import Outcome, Watcher
from pursuit.world.scenario import Scenario


@dataclass(frozen=True)
class Job:
    """`watch` makes a watcher for each parcel, which comes back with the parcel's outcome."""

    scenario: Scenario
    lineup: tuple[AgentSpec, ...]
    seed: str
    runs: range
    transport: Transport = "auto"
    members: tuple[int, ...] = ()
    watch: Callable[[], Watcher] | None = None

    def parcels(self, workers: int) -> Iterator["Job"]:
        """A user's agent may be slow, so its parcels start small, and progress shows early."""
        spec, size, most = self.lineup[0], 1, MAX_BATCH
        if isinstance(spec, BuiltInSpec):
            size = most = Recipe(spec.name, {}).batch(self.scenario.rules.game)
        left, most = self.runs, min(most, ceil(len(self.runs) / workers))
        while left:
            size = tapered(min(size, most), len(left), workers)
            yield replace(self, runs=left[:size])
            left, size = left[size:], 8 * size


def run_jobs(
    jobs: Sequence[Job], workers: int = 1, progress: Callable[[int], None] | None = None
) -> list[tuple[Outcome, list[Any]]]:
    """Each job's outcome, and its parcels' watchers in run order. `progress` gets run counts."""

    def warm_all() -> None:
        for job in jobs:
            warm_up(job.scenario, job.lineup)

    for job in jobs if workers > 1 else ():
        _check_importable(job.lineup[0])
    for job in jobs[1:]:
        _try_out(job)
    parcels, results = [list(job.parcels(max(1, workers))) for job in jobs], []
    with shared_out(_play, [one for some in parcels for one in some], workers, warm_all) as played:
        for some in parcels:
            outcomes, watchers = [], []
            for outcome, watcher in islice(played, len(some)):
                outcomes.append(outcome)
                watchers.append(watcher)
                if progress:
                    progress(len(outcome.runs))
            results.append((Outcome.joined(outcomes), watchers))
    return results


def _check_importable(spec: AgentSpec) -> None:
    if isinstance(spec, ClassSpec):
        home = sys.modules.get(spec.agent_class.__module__)
        if "<locals>" in spec.agent_class.__qualname__ or not hasattr(home, "__file__"):
            raise PursuitError(
                f"workers cannot import {spec.label}, which is defined in a function or a "
                "notebook: move it to the top level of a file, or use workers=1"
            )


def _try_out(job: Job) -> None:
    """An agent that cannot start is an error now, and not after all the runs of those before it."""
    if isinstance(job.lineup[0], BuiltInSpec):
        warm_up(job.scenario, job.lineup[:1])
    else:
        with _launched(job, echo=False):
            pass


@contextmanager
def _launched(job: Job, echo: bool = True) -> Iterator[Arena]:
    with Arena(job.lineup, job.transport, job.members, echo) as arena:
        arena.muster(job.scenario)
        yield arena


def _play(job: Job) -> tuple[Outcome, Watcher | None]:
    watcher, runs = job.watch() if job.watch else None, np.arange(job.runs.start, job.runs.stop)
    with kept_alive((job.lineup, job.transport, job.members), partial(_launched, job)) as arena:
        return arena.play(job.scenario, job.seed, runs, watcher), watcher
