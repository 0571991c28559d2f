"""The CSV files, as rows with a heading first."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, repeat
from typing import TextIO

from msgspec import structs

from pursuit.tournament.fixtures import Series
from pursuit.tournament.results import Interval, Pair, Results, Standing
from pursuit.tournament.store import Store
from pursuit.tournament.summaries import blocks

Rows = Iterator[Sequence[object]]

# A formula, or a name such as 007 or 3-4 that would turn into a number or a date.
_INTERPRETED = re.compile(r"\s*[=+\-@]|[\t\r\n]|\s*\d[\d\s.,:/%eE+-]*$")


def write(file: TextIO, rows: Iterable[Sequence[object]]) -> None:
    csv.writer(file).writerows(rows)


@lru_cache(maxsize=4096)
def text(name: str) -> str:
    """An apostrophe keeps a spreadsheet from reading a name as anything but text."""
    # Where the list separator is a semicolon, a cell would begin after each of those too.
    name = re.sub(r"(?<=[;\t\r\n])(?=[ \"]*[=+\-@])", "'", name)
    return f"'{name}" if _INTERPRETED.match(name) else name


def standings(results: Results) -> Rows:
    rows = list(map(_standing, results.standings))
    yield list(rows[0])
    yield from ([_rounded(value) for value in row.values()] for row in rows)


def _standing(one: Standing) -> dict[str, object]:
    record, unseen_rank = one.record, one.unseen_rank
    team, worst = one.worst_team or ("", None)
    return {
        "rank": one.rank.place,
        "agent": text(one.agent),
        **_interval("mean", one.mean),
        "rank_best": one.rank.best,
        "rank_worst": one.rank.worst,
        "runs": record.runs,
        "forfeits": record.forfeits,
        "withdrawn": record.withdrawn,
        "faults": " ".join(dict.fromkeys(incident.example.kind for incident in record.incidents)),
        "unseen_low": one.unseen and one.unseen.low,
        "unseen_high": one.unseen and one.unseen.high,
        "unseen_rank_best": unseen_rank and unseen_rank.best,
        "unseen_rank_worst": unseen_rank and unseen_rank.worst,
        **_interval("of_intact", one.of_intact),
        "of_intact_unreliable": one.of_intact and one.of_intact.unreliable,
        **_interval("of_best_response", one.of_best_response),
        "worst_team": text(team),
        "worst_team_mean": worst,
        **_interval("contribution", one.contribution),
    }


def _interval(name: str, interval: Interval | None) -> dict[str, float | None]:
    values = structs.astuple(interval) if interval else repeat(None)
    return dict(zip((name, f"{name}_low", f"{name}_high"), values))


def _rounded(value: object) -> object:
    return float(f"{value:.10g}") if isinstance(value, float) else value


def teams(results: Results) -> Rows:
    yield "weight", "agent", "scenario", "team", "mean", "intact", "best_response"
    for standing in results.standings:
        for team, mean in zip(results.teams, standing.by_team):
            names = map(text, (standing.agent, team.scenario, team.name))
            yield list(map(_rounded, (team.weight, *names, mean, team.intact, team.best_response)))


def pairs(results: Results) -> Rows:
    yield Pair.__struct_fields__
    for ahead, behind, *figures in map(structs.astuple, results.pairs):
        yield text(ahead), text(behind), *map(_rounded, figures)


def runs(schedule: list[Series], store: Store) -> Rows:
    yield "run", "agent", "scenario", "team", "score", "status", "faults", "id"
    for series in schedule:
        for index in range(len(series.fixtures)):
            for block in blocks(series.runs, 64):
                yield from _runs(series, index, block, store)


def _runs(series: Series, index: int, block: range, store: Store) -> Rows:
    fixture, limit = series.fixtures[index], series.limit(index)
    agent, scenario, team = map(text, series.labels[index])
    troubles = {}
    for run, rows in groupby(store.faults(fixture, block), lambda row: row[0]):
        faults = [fault for _, fault in rows]
        status = "forfeit" if any(fault.forfeit for fault in faults) else "played"
        troubles[run] = status, " ".join(dict.fromkeys(fault.kind for fault in faults))
    for run, score in zip(block, store.scores(series, index, block).tolist()):
        if run < limit:
            status, kinds = troubles.get(run, ("played", ""))
            yield run, agent, scenario, team, score, status, kinds, fixture.run_id(run)
        else:
            yield run, agent, scenario, team, score, "withdrawn", "", ""
