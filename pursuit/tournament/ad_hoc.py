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
from pursuit.tournament.results import Results, Standing, Team
from pursuit.tournament.statistics import Comparison, Estimates, Moments, over_teams
from pursuit.world.compiled import Floats, Ints
from pursuit.world.scenario import TeamScenario


def hold(meeting: Meeting) -> tuple[Results, list[Series]]:
    cells, excluded = draw_up(meeting)

    def series_of(name: str, program: Program) -> Series:
        member = bool(meeting.file.member)
        return meeting.series({c.label(name): c.fixture(program, member) for c in cells})

    intact = [series_of(INTACT, MEMBER)] * isinstance(meeting.scenario, TeamScenario)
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
    count, weights = len(names), np.array([cell.weight for cell in cells])
    has_intact, higher_is_better = len(schedule) > count, meeting.scenario.higher_is_better
    everyone, by_cell = _measure(meeting, schedule, weights)
    entrants = everyone.among(np.arange(count))
    comparison = Comparison(entrants)
    ranks = summaries.ranks(comparison, higher_is_better)

    teams, team_of = np.unique([cell.team for cell in cells], return_inverse=True)
    venue_of = np.unique([cell.venue.name for cell in cells], return_inverse=True)[1]
    unseen = over_teams(by_cell[:count], weights, venue_of, team_of)
    # With one team to a scenario, nothing shows how teams differ.
    wider = Comparison(unseen, comparison) if unseen.freedom else None
    margins = np.fmax(entrants.margins, unseen.margins)
    by_team = _team_means(by_cell[:count], weights, team_of)
    worst = (by_team.argmin if higher_is_better else by_team.argmax)(axis=1)

    optima = best_responses(meeting, cells)
    best = None if None in optima else float(np.array(optima) @ weights)
    nothing = [None] * count
    columns: dict[str, Sequence[Any]] = {
        "agent": names,
        "rank": ranks,
        "mean": summaries.intervals(entrants.means, entrants.margins),
        "record": [summaries.record_of(meeting.store, [(one, 0)]) for one in schedule[:count]],
        "unseen": summaries.intervals(entrants.means, margins) if wider else nothing,
        "unseen_rank": summaries.ranks(wider, higher_is_better) if wider else nothing,
        "of_intact": summaries.ratios(everyone, count) if has_intact else nothing,
        "of_best_response": summaries.ratios(entrants.beside(best), count) if best else nothing,
        "worst_team": [(str(teams[t]), float(row[t])) for row, t in zip(by_team, worst)],
        "by_team": by_cell.tolist(),
    }
    intact = by_cell[count].tolist() if has_intact else [None] * len(cells)
    return meeting.results(
        [Standing(**dict(zip(columns, row))) for row in zip(*columns.values())],
        summaries.pairs(names, ranks, comparison, meeting.file.runs, wider),
        teams=list(map(_team, cells, intact, optima)),
        excluded=list(map(_team, excluded)),
        intact=summaries.intervals(everyone.means, everyone.margins)[-1] if has_intact else None,
        best_response=best,
    )


def _measure(meeting: Meeting, schedule: list[Series], weights: Floats) -> tuple[Estimates, Floats]:
    """The estimates, and the means as [series, cell]. A sample is one run of every cell."""
    moments, totals = Moments(len(schedule)), np.zeros((len(schedule), len(weights)))
    for runs in summaries.blocks(meeting.file.runs, totals.size):
        scores = np.array(
            [
                [meeting.store.scores(s, cell, runs) for cell in range(len(weights))]
                for s in schedule
            ]
        )
        moments.add(weights @ scores)
        totals += scores.sum(axis=2)
    by_cell = totals / meeting.file.runs
    estimates = moments.estimates()
    # From whole sums, so that a mean of 5.7 is not printed as 5.699999999999999.
    return Estimates(
        (by_cell @ weights).round(10), estimates.covariance, estimates.freedom
    ), by_cell


def _team_means(by_cell: Floats, weights: Floats, team_of: Ints) -> Floats:
    shares = np.eye(team_of.max() + 1)[team_of] * weights[:, None]
    means: Floats = by_cell @ (shares / shares.sum(axis=0))
    return means.round(10)


def _team(cell: Cell, intact: float | None = None, best_response: float | None = None) -> Team:
    return Team(
        scenario=cell.venue.name,
        name=cell.team,
        weight=cell.weight,
        pilot=cell.pilot,
        intact=intact,
        best_response=best_response,
    )
