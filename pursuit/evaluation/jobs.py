"""Runs in parcels, played here or by worker processes that keep their agents alive."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import ceil
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

from pursuit.agents.built_in import Recipe
from pursuit.launching.arena import Arena, Transport
from pursuit.launching.specs import AgentSpec, BuiltInSpec
from pursuit.launching.warming import warm_up
from pursuit.protocols.errors import HostFault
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

    def parcels(self, workers: int) -> list["Job"]:
        spec, game = self.lineup[0], self.scenario.rules.game
        most = Recipe(spec.name, {}).batch(game) if isinstance(spec, BuiltInSpec) else 1024
        size = min(most, ceil(len(self.runs) / (4 * workers if workers > 1 else 1)))
        return [replace(self, runs=self.runs[i : i + size]) for i in range(0, len(self.runs), size)]


class Bench:
    """Plays jobs, and keeps the last line-up alive for the next."""

    def __init__(self) -> None:
        self._arena: Arena | None = None
        self._cast: object = None

    def play(self, job: Job) -> tuple[Outcome, Any]:
        if not self._arena or self._cast != (job.lineup, job.transport, job.members):
            self.close()
            self._arena = Arena(job.lineup, job.transport, job.members, echo=True)
            self._cast = job.lineup, job.transport, job.members
            self._arena.muster(job.scenario)
        watcher = job.watch() if job.watch else None
        runs = np.arange(job.runs.start, job.runs.stop)
        return self._arena.play(job.scenario, job.seed, runs, watcher), watcher

    def close(self) -> None:
        if self._arena:
            self._arena.close()
        self._arena = None


def run_jobs(
    jobs: Sequence[Job], workers: int = 1, progress: Callable[[int], None] | None = None
) -> list[tuple[Outcome, list[Any]]]:
    """Each job's outcome, and its parcels' watchers in run order. `progress` gets run counts."""
    parcels = [job.parcels(workers) for job in jobs]
    results = []
    with _playing([parcel for some in parcels for parcel in some], workers) as played:
        for some in parcels:
            outcomes, watchers = [], []
            for parcel, (outcome, watcher) in zip(some, played):
                outcomes.append(outcome)
                watchers.append(watcher)
                if progress:
                    progress(len(parcel.runs))
            results.append((Outcome.joined(outcomes), watchers))
    return results


@contextmanager
def worker_pool(workers: int) -> Iterator[ProcessPoolExecutor]:
    """Workers that end, mid-task if need be, when the block is left or this process dies."""
    context = multiprocessing.get_context("spawn")
    watched, lifeline = context.Pipe(duplex=False)
    with watched, ProcessPoolExecutor(workers, context, _hold, (watched,)) as pool, lifeline:
        try:
            yield pool
        except BrokenExecutor:
            raise HostFault("a worker process died") from None


def _hold(lifeline: Connection) -> None:
    def leave_when_cut() -> None:
        lifeline.poll(None)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # what inline agents print is not the command's output
    threading.Thread(target=leave_when_cut, daemon=True).start()


_workers_bench = Bench()


def _play_in_worker(job: Job) -> tuple[Outcome, Any]:
    return _workers_bench.play(job)


@contextmanager
def _playing(parcels: Sequence[Job], workers: int) -> Iterator[Iterator[tuple[Outcome, Any]]]:
    if workers > 1:
        with worker_pool(workers) as pool:
            for _ in range(workers):
                pool.submit(
                    int
                )  # starts them, so that they import while this process compiles or loads
            for scenario, lineup in dict.fromkeys((one.scenario, one.lineup) for one in parcels):
                warm_up(scenario, lineup)
            futures = [pool.submit(_play_in_worker, parcel) for parcel in parcels]
            yield (future.result() for future in futures)
        return
    bench = Bench()
    try:
        yield map(bench.play, parcels)
    finally:
        bench.close()
