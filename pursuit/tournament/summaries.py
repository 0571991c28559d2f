"""From stored runs and estimates to the parts of the results."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import ceil, isfinite

import numpy as np

from pursuit.tournament.fixtures import Series
from pursuit.tournament.results import Incident, Interval, Pair, Rank, Ratio, Record, Run
from pursuit.tournament.statistics import ALPHA, Comparison, Estimates
from pursuit.tournament.store import Store
from pursuit.world.compiled import Floats
from pursuit.world.faults import FaultKind

_BLOCK = 2**18

Part = tuple[Series, int]
"""A series, and which of its players the entrant is."""


def blocks(runs: int, width: int) -> Iterator[range]:
    """Spans of runs whose scores, `width` to a run, fit in a bounded array."""
    size = max(64, _BLOCK // width)
    return (range(start, min(start + size, runs)) for start in range(0, runs, size))


def fixture_means(store: Store, series: Series) -> list[float]:
    return [
        sum(int(store.scores(series, index, runs).sum()) for runs in blocks(series.runs, 1))
        / series.runs
        for index in range(len(series.fixtures))
    ]


def record_of(store: Store, parts: Sequence[Part]) -> Record:
    scenario = parts[0][0].fixtures[0].scenario
    withdrawn = sum(series.withdrawn for series, _ in parts)
    histogram = +Counter({scenario.forfeit_score: withdrawn})
    finished = []
    for series, _ in parts:
        for index, fixture in enumerate(series.fixtures):
            for score, forfeit, count, first in store.score_counts(fixture, series.limit(index)):
                histogram[score] += count
                if not forfeit:
                    finished.append((score, series, index, first))
    low, high = (pick(finished, key=lambda row: row[0], default=None) for pick in (min, max))
    best, worst = (high, low) if scenario.higher_is_better else (low, high)
    forfeits, incidents = _incidents(store, parts)
    return Record(
        runs=histogram.total(),
        forfeits=forfeits,
        withdrawn=withdrawn,
        problem=next((series.problem for series, _ in parts if series.problem), None),
        histogram=dict(sorted(histogram.items())),
        best=_run(store, *best[1:]) if best else None,
        worst=_run(store, *worst[1:]) if worst else None,
        incidents=incidents,
    )


def _incidents(store: Store, parts: Iterable[Part]) -> tuple[int, list[Incident]]:
    """The entrant's own forfeits and faults. Withdrawn runs count against each that forfeited."""
    forfeits, counts, examples = 0, Counter[tuple[FaultKind, bool]](), {}
    for series, player in parts:
        to_blame = bool(series.problem)
        for index, fixture in enumerate(series.fixtures):
            for run, fault in store.faults(fixture, range(series.limit(index))):
                if fault.player == player:
                    counts[kind := (fault.kind, fault.forfeit)] += 1
                    forfeits += fault.forfeit
                    to_blame |= fault.forfeit
                    if kind not in examples:
                        examples[kind] = fault, _run(store, series, index, run)
        forfeits += series.withdrawn * to_blame
    return forfeits, [Incident(runs, *examples[kind]) for kind, runs in counts.most_common()]


def _run(store: Store, series: Series, index: int, run: int) -> Run:
    [score] = store.scores(series, index, range(run, run + 1)).tolist()
    return Run(series.fixtures[index].run_id(run), score, *series.labels[index][1:])


def intervals(means: Floats, margins: Floats) -> list[Interval]:
    return [Interval(*_around(*pair)) for pair in zip(means.tolist(), margins.tolist())]


def _around(value: float, margin: float) -> tuple[float, float | None, float | None]:
    return (value, value - margin, value + margin) if isfinite(margin) else (value, None, None)


def ratios(estimates: Estimates, reference: int) -> list[Ratio | None]:
    """A denominator under one capture or step, or under four standard errors, is flagged."""
    if not (denominator := estimates.means[reference]):
        return [None] * len(estimates.means)
    tiny = bool(denominator < max(1, 4 * estimates.errors[reference]))
    values, margins = estimates.ratios(reference)
    return [Ratio(*_around(*pair), tiny) for pair in zip(values.tolist(), margins.tolist())]


def ranks(comparison: Comparison, higher_is_better: bool) -> list[Rank]:
    return [Rank(*row) for row in comparison.ranks(higher_is_better).T.tolist()]


def pairs(
    names: Sequence[str],
    places: Sequence[Rank],
    comparison: Comparison,
    runs: int | None,
    unseen: Comparison | None = None,
) -> list[Pair]:
    """Every pair, in the order of the standings."""
    order = np.array(sorted(range(len(names)), key=lambda n: (places[n].place, names[n])), int)
    ahead, behind = (order[side] for side in np.triu_indices(len(names), 1))
    p_values = comparison.p_values[ahead, behind]
    needed = np.where(p_values > ALPHA, comparison.growth_needed()[ahead, behind], np.nan)
    return list(
        map(
            Pair,
            [names[n] for n in ahead.tolist()],
            [names[n] for n in behind.tolist()],
            comparison.differences[ahead, behind].tolist(),
            [m if isfinite(m) else None for m in comparison.margins[ahead, behind].tolist()],
            p_values.tolist(),
            [max(runs + 1, ceil(runs * n)) if runs and 0 < n < 1e9 else None for n in needed],
            unseen.p_values[ahead, behind].tolist() if unseen else [None] * len(ahead),
        )
    )
