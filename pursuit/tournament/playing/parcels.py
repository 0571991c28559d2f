"""Cutting the runs that are still missing into parcels, and storing each as it comes back."""

import heapq
from collections.abc import Callable, Iterator
from functools import partial

from pursuit.launching.specs import parse_agent
from pursuit.launching.warming import warm_up
from pursuit.tournament.finding import is_built_in
from pursuit.tournament.fixtures import Program, Series
from pursuit.tournament.playing.bench import Timed, play_parcel
from pursuit.tournament.playing.workers import Errand, Workers
from pursuit.tournament.store import Store
from pursuit.world.scenario import Scenario

Progress = Callable[[str, int, int], None]
"""Gets the name of a stage, how much of it is done, and its size."""

_SECONDS = 2.0
_GROWTH = 8
_MOST_RUNS = 8192


def play_schedule(
    stage: str, schedule: list[Series], store: Store, workers: Workers, progress: Progress
) -> int:
    """Play every run that `store` lacks. Returns how many that was."""
    store.enter(schedule)
    total, done = sum(series.size for series in schedule), 0

    def advance(runs: int) -> None:
        nonlocal done
        progress(stage, done := done + runs, total)

    queues = [_Queue(series, store, advance) for series in schedule]
    _compile([queue.series for queue in queues if queue.gaps])
    workers.run(errand for queue in queues for errand in queue.errands())
    return sum(queue.played for queue in queues)


def _compile(schedule: list[Series]) -> None:
    """Once, before the workers fan out. It also finds any mistake in a built-in's options."""
    built_in: dict[Scenario, dict[Program, None]] = {}
    for series in schedule:
        for fixture in series.fixtures:
            ours = [one for one in fixture.lineup if is_built_in(one.agent)]
            built_in.setdefault(fixture.scenario, {}).update(dict.fromkeys(ours))
    for scenario, programs in built_in.items():
        warm_up(scenario, [parse_agent(program.agent) for program in programs])


class _Queue:
    """One series' missing runs, earliest first.

    Parcels grow until each takes a moment, which is all that a kill can lose. After a forfeit they
    are single runs again, so that few are played beyond a withdrawal.
    """

    def __init__(self, series: Series, store: Store, advance: Callable[[int], None]) -> None:
        self.series, self.played = series, 0
        self._store, self._advance, self._size = store, advance, 1
        for index, fixture in enumerate(series.fixtures):
            for run, fault in store.faults(fixture, range(series.runs)):
                if fault.forfeit:
                    series.note_forfeit(index, run)
        self.gaps = sorted(
            (gap.start, index, gap.stop)
            for index, fixture in enumerate(series.fixtures)
            for gap in store.missing(fixture, series.limit(index))
        )
        advance(series.size - sum(stop - start for start, _, stop in self.gaps))

    def errands(self) -> Iterator[Errand]:
        while self.gaps:
            start, index, stop = heapq.heappop(self.gaps)
            runs = range(start, min(stop, start + self._size, self.series.limit(index)))
            if not runs:
                self._advance(stop - start)
                continue
            if runs.stop < stop:
                heapq.heappush(self.gaps, (runs.stop, index, stop))
            fixture, done = self.series.fixtures[index], partial(self._keep, index)
            yield Errand(play_parcel, fixture, (runs,), done, self.series.give_up)

    def _keep(self, index: int, timed: Timed) -> None:
        outcome, count = timed.outcome, len(timed.outcome.runs)
        self._store.add(self.series.fixtures[index], outcome)
        for run in (forfeits := outcome.forfeits):
            self.series.note_forfeit(index, run)
        in_time = round(count * _SECONDS / timed.seconds)
        if count >= self._size or in_time < count:
            self._size = max(1, min(in_time, count * _GROWTH, _MOST_RUNS))
        if forfeits:
            self._size = 1
        self.played += count
        self._advance(count)
