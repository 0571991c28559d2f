"""The standings as text, for the terminal, LaTeX and the report alike."""

from collections.abc import Callable
from typing import NamedTuple

from pursuit.tournament.results import Interval, Rank, Ratio, Record, Results, Standing

NOTHING = "\N{EN DASH}"
UNRELIABLE = "* The denominator is close to zero or poorly known: go by the raw scores."


class Column(NamedTuple):
    heading: str
    cells: list[str]
    numeric: bool = True


def number(value: float | None) -> str:
    if value is None:
        return NOTHING
    return f"{round(value, 2) + 0.0:,.{2 if abs(value) < 100 else 1 if abs(value) < 1000 else 0}f}"


def margin(interval: Interval) -> str:
    return "" if interval.high is None else f" ± {number(interval.high - interval.value)}"


def estimate(interval: Interval | None) -> str:
    return number(interval.value) + margin(interval) if interval else NOTHING


def span(interval: Interval | None) -> str:
    """Of a score or a ratio, which cannot be negative."""
    if not interval or interval.low is None:
        return NOTHING
    return f"{number(max(0, interval.low))} to {number(interval.high)}"


def places(rank: Rank | None) -> str:
    if not rank:
        return NOTHING
    return str(rank.best) if rank.best == rank.worst else f"{rank.best}{NOTHING}{rank.worst}"


def ratio(value: Ratio | None) -> str:
    return number(value.value) + "*" * value.unreliable if value else NOTHING


def forfeits(record: Record) -> str:
    return f"{record.forfeits:,}" + " (withdrawn)" * is_withdrawn(record)


def is_withdrawn(record: Record) -> bool:
    """In a league, runs are also withdrawn through a teammate's fault."""
    return 0 < record.withdrawn <= record.forfeits


def is_unreliable(results: Results) -> bool:
    return any(one.of_intact and one.of_intact.unreliable for one in results.standings)


def columns(results: Results) -> list[Column]:
    """Those that have anything to say."""

    def column(heading: str, cell: Callable[[Standing], str], numeric: bool = True) -> Column:
        return Column(heading, list(map(cell, results.standings)), numeric)

    def worst(one: Standing) -> str:
        several = len({team.name for team in results.teams}) > 1
        return number(one.worst_team[1]) if one.worst_team and several else NOTHING

    every = [
        column("Rank", lambda one: str(one.rank.place)),
        column("Range", lambda one: places(one.rank)),
        column("Agent", lambda one: one.agent, numeric=False),
        column("Contribution", lambda one: estimate(one.contribution)),
        column(f"Mean {results.unit}", lambda one: estimate(one.mean)),
        column("Unseen teams", lambda one: span(one.unseen)),
        column("Worst team", worst),
        column("/ intact", lambda one: ratio(one.of_intact)),
        column("/ best response", lambda one: ratio(one.of_best_response)),
        column("Forfeits", lambda one: forfeits(one.record)),
    ]
    return [one for one in every if set(one.cells) != {NOTHING}]
