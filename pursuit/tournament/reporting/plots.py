"""Where the report's marks go, as percentages, so that its plots fit any screen."""

from collections.abc import Iterable, Mapping
from itertools import count, takewhile
from math import ceil, floor, log, log10

from pursuit.tournament.reporting.columns import is_withdrawn
from pursuit.tournament.results import Interval, Results, Standing

BINS = 24


class Axis:
    """Spans `values` with a little room. Steps have long tails, so may get a log scale."""

    def __init__(self, values: Iterable[float | None], may_be_log: bool) -> None:
        known = [value for value in values if value is not None] or [0.0]
        low, high = min(known), max(known)
        self.is_log = may_be_log and low > 0 and high > 6 * low
        if self.is_log:
            self.low, self.high = low / 1.15, high * 1.15
        else:
            room = (high - low) * 0.06 or 1.0
            self.low, self.high = low - room, high + room

    def at(self, value: float) -> float:
        value = min(max(value, self.low), self.high)
        if self.is_log:
            return round(100 * log(value / self.low) / log(self.high / self.low), 2)
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def ticks(self) -> list[float]:
        if self.is_log:
            steps = (1, 2, 5) if self.high < 40 * self.low else (1,)
            powers = range(floor(log10(self.low)), ceil(log10(self.high)))
            return list(filter(self.holds, (step * 10.0**n for n in powers for step in steps)))
        least = (self.high - self.low) / 5
        unit = 10.0 ** floor(log10(least))
        step = next(unit * size for size in (1, 2, 5, 10) if unit * size >= least)
        return list(takewhile(self.holds, (step * n for n in count(ceil(self.low / step)))))


def plotted(standing: Standing) -> Interval | None:
    return standing.contribution or (standing.mean if standing.by_team else None)


def _in_play(results: Results) -> list[Standing]:
    """A withdrawn entrant's 10,000 steps would squeeze all the others into one dot."""
    playing = [one for one in results.standings if not is_withdrawn(one.record)]
    return playing or results.standings


def standings_axis(results: Results) -> Axis:
    intervals = [one for s in _in_play(results) for one in (plotted(s), s.unseen) if one]
    values = [one.value for one in (*intervals, results.intact) if one]
    values += [0.0] if results.format == "drop-in" else filter(None, [results.best_response])
    ends = [end for one in intervals for end in (one.low, one.high) if end is not None]
    if results.format == "drop-in":
        return Axis([*values, *ends], False)
    is_log = Axis(values, not results.higher_is_better).is_log
    least = min(values) / 2 if is_log else 0
    return Axis([*values, *(max(end, least) for end in ends)], is_log)


def teams_axis(results: Results) -> Axis:
    means = [mean for one in _in_play(results) for mean in one.by_team]
    references = [value for team in results.teams for value in (team.intact, team.best_response)]
    return Axis([*means, *references], not results.higher_is_better)


class Bins:
    """The same bins for every entrant. The last also takes the top hundredth of a long tail."""

    def __init__(self, results: Results) -> None:
        tails = sorted(_percentile(one.record.histogram, 0.99) for one in _in_play(results))
        top = tails[-1] if results.higher_is_better else tails[len(tails) // 2]
        self.width = max(1, ceil((top + 1) / BINS))
        self.count = top // self.width + 1
        self.last = (self.count - 1) * self.width

    def heights(self, histogram: Mapping[int, int]) -> list[tuple[int, int]]:
        """Each bin's runs, and its height in percent."""
        runs = [0] * self.count
        for score, times in histogram.items():
            runs[min(score // self.width, self.count - 1)] += times
        return [(times, ceil(100 * times / max(runs))) for times in runs]


def _percentile(histogram: Mapping[int, int], share: float) -> int:
    left = share * sum(histogram.values())
    return next(score for score, times in histogram.items() if (left := left - times) <= 0)
