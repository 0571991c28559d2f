"""Algorithm 1 of Barrett and Stone (2012): each entrant replaces a member of each team.

The paper samples a scenario and a team for each run. Here every pair of them gets the same number
of runs and is weighted by its chance, which gives the same expectation with less noise.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pursuit.protocols.errors import PursuitError
from pursuit.tournament import summaries
from pursuit.tournament.fixtures import MEMBER, Program, Series
from pursuit.tournament.meeting import Meeting
from pursuit.tournament.pool import INTACT, Cell, best_responses, draw_up
from pursuit.tournament.results import Interval, Results, Standing, Team
from pursuit.tournament.statistics import Comparison, Estimates, Moments, over_teams
from pursuit.world.compiled import Floats
from pursuit.world.scenario import TeamScenario


def hold(meeting: Meeting) -> tuple[Results, list[Series]]:
    cells, excluded = draw_up(meeting)

    def series_of(name: str, program: Program) -> Series:
        member = bool(meeting.file.member)
        return meeting.series({c.label(name): c.fixture(program, member) for c in cells})

    intact = [series_of(INTACT, MEMBER)] if isinstance(meeting.scenario, TeamScenario) else []
    meeting.play("Playing the intact teams", intact)
    if intact and intact[0].problem:
        raise PursuitError(f"a team cannot play: {intact[0].problem}")
    schedule = [series_of(entrant.name, entrant.program) for entrant in meeting.entrants]
    for entrant, series in zip(meeting.entrants, schedule):
        if entrant.problem:
            series.give_up(entrant.problem)
    meeting.play("Playing", schedule)
    return _results(meeting, cells, excluded, schedule + intact), schedule


def _results(
    meeting: Meeting, cells: list[Cell], excluded: list[Cell], schedule: list[Series]
) -> Results:
    """`schedule` has a series for each entrant, and then the intact team's if there is one."""
    names = [entrant.name for entrant in meeting.entrants]
    count, higher_is_better = len(names), meeting.scenario.higher_is_better
    weights, optima = np.array([cell.weight for cell in cells]), best_responses(meeting, cells)
    solved = weights * [optimum is not None for optimum in optima]
    solved /= solved.sum() or 1
    by_cell, (everyone, where_solved) = _measure(meeting, schedule, np.array([weights, solved]))
    best = float(solved @ [optimum or 0 for optimum in optima])
    entrants, has_intact = everyone.among(np.arange(count)), len(schedule) > count
    comparison = Comparison(entrants)
    wider, unseen = _unseen(cells, by_cell[:count], entrants, comparison)
    columns: dict[str, Sequence[Any] | None] = {
        "agent": names,
        "rank": (ranks := summaries.ranks(comparison, higher_is_better)),
        "mean": (means := summaries.intervals(everyone.means, everyone.margins)),
        "record": [summaries.record_of(meeting.store, [(one, 0)]) for one in schedule[:count]],
        "unseen": unseen,
        "unseen_rank": summaries.ranks(wider, higher_is_better) if wider else None,
        "of_intact": summaries.ratios(everyone, count) if has_intact else None,
        "of_best_response": summaries.ratios(where_solved.beside(best), -1) if best else None,
        "worst_team": _worst_teams(cells, by_cell, higher_is_better),
        "by_team": by_cell.tolist(),
    }
    known = {field: column for field, column in columns.items() if column}
    intact = by_cell[count].tolist() if has_intact else [None] * len(cells)
    return meeting.results(
        [Standing(**dict(zip(known, row))) for row in zip(*known.values())],
        summaries.pairs(names, ranks, comparison, meeting.file.runs, wider),
        teams=list(map(_team, cells, intact, optima)),
        excluded=list(map(_team, excluded)),
        intact=means[count] if has_intact else None,
        best_response=None if None in optima else best,
    )


def _measure(
    meeting: Meeting, schedule: list[Series], weightings: Floats
) -> tuple[Floats, list[Estimates]]:
    """The means as [series, cell], and estimates for each way of weighting the cells."""
    cells, read = range(weightings.shape[1]), meeting.store.scores
    moments = [Moments(len(schedule)) for _ in weightings]
    totals = np.zeros((len(schedule), len(cells)))
    for runs in summaries.blocks(meeting.file.runs, totals.size):
        scores = np.array([[read(series, cell, runs) for cell in cells] for series in schedule])
        totals += scores.sum(axis=2)
        for weights, kept in zip(weightings, moments):
            kept.add(weights @ scores)
    return totals / meeting.file.runs, [kept.estimates() for kept in moments]


def _unseen(
    cells: list[Cell], by_cell: Floats, entrants: Estimates, comparison: Comparison
) -> tuple[Comparison, list[Interval]] | tuple[None, None]:
    venues = np.unique([cell.venue.name for cell in cells], return_inverse=True)[1]
    teams = np.unique([cell.team for cell in cells], return_inverse=True)[1]
    unseen = over_teams(by_cell, np.array([cell.weight for cell in cells]), venues, teams)
    if not unseen.freedom:  # with one team to a scenario, nothing shows how teams differ
        return None, None
    margins = np.fmax(entrants.margins, unseen.margins)
    return Comparison(unseen, comparison), summaries.intervals(entrants.means, margins)


def _worst_teams(
    cells: list[Cell], by_cell: Floats, higher_is_better: bool
) -> list[tuple[str, float]]:
    teams = list(dict.fromkeys(cell.team for cell in cells))
    shares = np.array([[cell.weight * (cell.team == team) for team in teams] for cell in cells])
    means = (by_cell @ (shares / shares.sum(axis=0))).round(10)
    worst = means.argmin(axis=1) if higher_is_better else means.argmax(axis=1)
    return [(teams[team], float(row[team])) for row, team in zip(means, worst)]


def _team(cell: Cell, intact: float | None = None, best_response: float | None = None) -> Team:
    return Team(
        scenario=cell.venue.name,
        name=cell.team,
        weight=cell.weight,
        pilot=cell.pilot,
        intact=intact,
        best_response=best_response,
    )
