"""Cutting the runs that are still missing into parcels, and storing each as it comes back."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from pursuit.launching.specs import parse_agent
from pursuit.launching.warming import warm_up
from pursuit.launching.workers import tapered
from pursuit.protocols.errors import PursuitError
from pursuit.tournament.finding import is_built_in
from pursuit.tournament.fixtures import Program, Series
from pursuit.tournament.playing.troupe import Timed, play_parcel
from pursuit.tournament.playing.workers import Errand, Workers
from pursuit.tournament.store import Store
from pursuit.world.scenario import Scenario

Progress = Callable[[str, int, int], None]
"""Gets the name of a stage, how much of it is done, and its size."""

_SECONDS = 1.0
_GROWTH = 8
_MOST_RUNS = 8192


def play_schedule(
    stage: str, schedule: list[Series], store: Store, workers: Workers, progress: Progress
) -> int:
    """Play every run that `store` lacks. Returns how many that was."""
    store.enter(schedule)
    queues = [_Queue(series, store) for series in schedule]
    total = sum(series.size for series in schedule)

    def tell(left: int) -> None:
        progress(stage, total - left, total)

    tell(sum(queue.left for queue in queues))
    if unfinished := [queue.series for queue in queues if queue.left]:
        workers.start()
        _compile(unfinished)
        workers.run(_errands(queues, workers, tell))
        tell(0)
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


def _errands(
    queues: list["_Queue"], workers: Workers, tell: Callable[[int], None]
) -> Iterator[Errand | None]:
    """A free worker gets the first series that nobody is playing, which is mostly its own last.

    So an entrant is launched once, until there are fewer series left than workers.
    """
    while queues := [queue for queue in queues if queue.left or queue.flying]:
        tell(sum(queue.left + queue.flying for queue in queues))
        if waiting := [queue for queue in queues if queue.left]:
            chosen = min(waiting, key=lambda queue: queue.flying)
            yield chosen.errand(sum(queue.left for queue in waiting), workers.slots)
        else:
            yield None


class _Queue:
    """One series' missing runs, earliest first.

    Parcels grow until each takes a moment, which is all that a kill can lose, and one that takes
    too long comes back unfinished. After a forfeit they are single runs again, so that few are
    played beyond a withdrawal.
    """

    def __init__(self, series: Series, store: Store) -> None:
        self.series, self._store = series, store
        self.left = self.flying = self.played = 0  # runs
        self._sizes = defaultdict[str, int](lambda: 1)  # by scenario, as their speeds differ
        for index, fixture in enumerate(series.fixtures):
            for run, fault in store.faults(fixture, range(series.runs)):
                if fault.forfeit:
                    series.note_forfeit(index, run)
        self._gaps = [
            (gap.start, index, gap.stop)
            for index, fixture in enumerate(series.fixtures)
            for gap in store.missing(fixture, series.limit(index))
        ]
        self._trim()

    def errand(self, left_in_all: int, workers: int) -> Errand:
        start, index, stop = self._gaps.pop(0)
        size = tapered(self._sizes[self.series.labels[index].scenario], left_in_all, workers)
        runs = range(start, stop)[:size]
        self._gaps.append((runs.stop, index, stop))
        self.flying += len(runs)
        self._trim()
        done, refused = partial(self._keep, index, runs), partial(self._give_up, index, runs)
        return Errand(play_parcel, self.series.fixtures[index], (runs, 2 * _SECONDS), done, refused)

    def _keep(self, index: int, runs: range, timed: Timed) -> None:
        fixture, label = self.series.fixtures[index], self.series.labels[index]
        count, forfeits = len(timed.outcome.runs), timed.outcome.forfeits
        for run, forfeit in forfeits.items():
            if forfeit.player in fixture.hosts:
                raise PursuitError(
                    f"the team {label.team} keeps failing, as in run {run}: {forfeit}"
                )
            self.series.note_forfeit(index, run)
        self._store.add(fixture, timed.outcome)
        in_time = round(count * _SECONDS / timed.seconds)
        if forfeits:
            self._sizes.clear()
        elif count >= self._sizes[label.scenario] or in_time < count:
            self._sizes[label.scenario] = max(1, min(in_time, count * _GROWTH, _MOST_RUNS))
        self._take_back(index, runs, count)

    def _give_up(self, index: int, runs: range, problem: str) -> None:
        self.series.give_up(problem)
        self._take_back(index, runs, 0)

    def _take_back(self, index: int, runs: range, played: int) -> None:
        self._gaps.append((runs.start + played, index, runs.stop))
        self.played += played
        self.flying -= len(runs)
        self._trim()

    def _trim(self) -> None:
        """Put the gaps in order, without the runs that are withdrawn."""
        limit = self.series.limit
        gaps = ((start, index, min(stop, limit(index))) for start, index, stop in self._gaps)
        self._gaps = sorted((start, index, stop) for start, index, stop in gaps if start < stop)
        self.left = sum(stop - start for start, _, stop in self._gaps)
