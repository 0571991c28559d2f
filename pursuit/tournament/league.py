"""The drop-in league: entrants play in balanced mixed teams, and regression shares the credit."""

import hashlib
from itertools import combinations
from math import comb

import numpy as np

from pursuit.protocols.errors import PursuitError
from pursuit.tournament import summaries
from pursuit.tournament.entrants import Entrant
from pursuit.tournament.fixtures import MEMBER, Fixture, Label, Series, team_of
from pursuit.tournament.meeting import Meeting
from pursuit.tournament.results import Interval, Rank, Results, Standing
from pursuit.tournament.statistics import Comparison, Estimates, Moments, plus_minus
from pursuit.world.compiled import Floats, Ints
from pursuit.world.scenario import Herding, TeamScenario

SEATS = 4
QUALIFYING = "(qualifying)"

_TRIES = 40


def balanced_lineups(count: int, rounds: int, seed: str) -> Ints:
    """[team, seat]. Each round puts every entrant in four teams, once in each place.

    Of several shuffles, a round takes the one that spreads the pairs of teammates most evenly. If
    there are no more possible teams than that, each plays once.
    """
    if comb(count, SEATS) <= count * rounds:
        return np.array(list(combinations(range(count), SEATS)))
    generator = np.random.default_rng(list(hashlib.sha256(seed.encode()).digest()))
    together, chosen = np.zeros((count, count), np.int64), []
    first, second = np.triu_indices(SEATS, 1)

    def shuffled() -> Ints:
        offsets = generator.choice(count, SEATS, replace=False)
        return generator.permutation(count)[(np.arange(count)[:, None] + offsets) % count]

    def pairs_in(teams: Ints) -> tuple[Ints, Ints]:
        teams = np.sort(teams)
        return np.unique(teams[:, first] * count + teams[:, second], return_counts=True)

    def unevenness(teams: Ints) -> int:
        pairs, times = pairs_in(teams)
        return int(times @ (times + 2 * together.flat[pairs]))

    for _ in range(rounds):
        chosen.append(min((shuffled() for _ in range(_TRIES)), key=unevenness))
        pairs, times = pairs_in(chosen[-1])
        together.flat[pairs] += times
    return np.concatenate(chosen)


def hold(meeting: Meeting) -> tuple[Results, list[Series]]:
    if not isinstance(meeting.scenario, TeamScenario):
        raise PursuitError("a drop-in league needs a game of four predators: herding or classic")
    _check_size(meeting.entrants, "entrants")
    trials = _qualify(meeting)
    out = {name: one for name, one in trials.items() if one.withdrawn}
    field = sorted((one for one in meeting.entrants if one.name not in out), key=lambda e: e.name)
    _check_size(field, f"entrants that can play (withdrawn: {', '.join(out)})")
    lineups = balanced_lineups(len(field), meeting.file.rounds, meeting.seed)
    schedule = [_series(meeting, [field[n] for n in row], team) for team, row in enumerate(lineups)]
    meeting.play("Playing", schedule)
    return _results(meeting, field, lineups, schedule, out), [*schedule, *out.values()]


def _check_size(entrants: list[Entrant], what: str) -> None:
    if len(entrants) <= SEATS:
        raise PursuitError(
            f"a league cannot tell contributions apart with fewer than {SEATS + 1} {what}:"
            " add built-in teammates as entrants"
        )


def _members(meeting: Meeting, players: int) -> tuple[int, ...]:
    """A herding team has no task unless its players are told the secret."""
    told = meeting.file.member
    return tuple(range(players)) * (isinstance(meeting.scenario, Herding) if told is None else told)


def _qualify(meeting: Meeting) -> dict[str, Series]:
    """A few runs with the built-in team. Who forfeits them all would only spoil others' runs."""
    venue, trials = meeting.venues[0], {}
    for entrant in meeting.entrants:
        lineup = entrant.program, *[MEMBER] * (SEATS - 1)
        seed = f"{meeting.seed}/{QUALIFYING}"
        fixture = Fixture(venue.scenario, seed, lineup, _members(meeting, 1))
        fixtures = {Label(entrant.name, venue.name, QUALIFYING): fixture}
        trials[entrant.name] = meeting.series(fixtures, meeting.file.withdraw_after + 1)
        if entrant.problem:
            trials[entrant.name].give_up(entrant.problem)
    meeting.play("Qualifying", list(trials.values()))
    return trials


def _series(meeting: Meeting, team: list[Entrant], number: int) -> Series:
    lineup, names = tuple(one.program for one in team), team_of(one.name for one in team)
    return meeting.series(
        {
            Label(names, venue.name, f"team {number + 1}"): Fixture(
                venue.scenario,
                f"{meeting.seed}/{venue.name}/{number}",
                lineup,
                _members(meeting, SEATS),
            )
            for venue in meeting.venues
        }
    )


def _results(
    meeting: Meeting,
    field: list[Entrant],
    lineups: Ints,
    schedule: list[Series],
    out: dict[str, Series],
) -> Results:
    if problem := next((series.problem for series in schedule if series.problem), None):
        raise PursuitError(f"a team of the league cannot be launched: {problem}")
    names, runs = [entrant.name for entrant in field], meeting.file.runs
    means, variances = np.array([_measure(meeting, series) for series in schedule]).T
    complete = len(lineups) == comb(len(field), SEATS) <= len(field) * meeting.file.rounds
    contributions = plus_minus(lineups, means, variances, runs - 1 if complete else None)
    comparison = Comparison(contributions)
    ranks = summaries.ranks(comparison, meeting.scenario.higher_is_better)
    standings = []
    for number, added in enumerate(summaries.intervals(contributions.means, contributions.margins)):
        teams, players = (lineups == number).nonzero()
        parts = [(schedule[team], player) for team, player in zip(teams, players.tolist())]
        standings.append(
            Standing(
                agent=names[number],
                rank=ranks[number],
                mean=_mean(means[teams], variances[teams], runs if complete else None),
                contribution=added,
                record=summaries.record_of(meeting.store, parts),
            )
        )
    last = Rank(len(field) + 1, len(field) + 1, len(field) + len(out))
    worst = Interval(meeting.scenario.forfeit_score)
    for name, trial in out.items():
        record = summaries.record_of(meeting.store, [(trial, 0)])
        standings.append(Standing(agent=name, rank=last, mean=worst, record=record))
    pairs = summaries.pairs(names, ranks, comparison, runs if complete else None)
    return meeting.results(standings, pairs)


def _measure(meeting: Meeting, series: Series) -> tuple[float, float]:
    """A team's mean over the scenarios, and that mean's variance."""
    moments, weights = Moments(1), np.array([venue.weight for venue in meeting.venues])
    for runs in summaries.blocks(series.runs, len(weights)):
        scores = [meeting.store.scores(series, index, runs) for index in range(len(weights))]
        moments.add(weights[None] @ np.array(scores))
    estimates = moments.estimates()
    return estimates.means.item(), estimates.covariance.item()


def _mean(means: Floats, variances: Floats, runs: int | None) -> Interval:
    """Over an entrant's teams. With `runs`, they are all the teams that it could have had."""
    estimates = Moments(1).add(means[None]).estimates()
    if runs:
        variance = np.full((1, 1), variances.mean() / len(means))
        estimates = Estimates(estimates.means, variance, runs - 1)
    return summaries.intervals(estimates.means, estimates.margins)[0]
