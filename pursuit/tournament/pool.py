"""The teams of Algorithm 1: who they are, whether they reach `s_min`, and their best response."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from msgspec import json, structs

from pursuit.agents.suites import SUITES, TEAMMATES
from pursuit.protocols.errors import PursuitError, unknown
from pursuit.scenarios import load_scenario
from pursuit.tournament.file import Entry
from pursuit.tournament.fixtures import MEMBER, Fixture, Label, Program
from pursuit.tournament.meeting import Meeting, Venue
from pursuit.tournament.playing.workers import Errand
from pursuit.tournament.summaries import fixture_means
from pursuit.world.scenario import Classic, Scenario, TeamScenario

INTACT = "(intact team)"
PILOT = "(pilot)"

_UNCAPPED = 1000  # on the grids that can be solved, the best response never takes this many steps


@dataclass(frozen=True)
class Cell:
    """One team in one scenario, with draws of its own that every entrant meets."""

    venue: Venue
    team: str
    scenario: Scenario
    program: Program = MEMBER
    seed: str = ""
    weight: float = 0.0
    pilot: float | None = None

    def label(self, agent: str) -> Label:
        return Label(agent, self.venue.name, self.team)

    def fixture(self, entrant: Program = MEMBER, member: bool = False) -> Fixture:
        """`entrant` takes the place of a member that is drawn for each run."""
        guests = () if entrant == MEMBER else (entrant,)
        team = range(len(guests), self.scenario.players)
        hosts = () if self.program == MEMBER else tuple(team)
        members = (0, *hosts) if member and guests else hosts
        lineup = *guests, *[self.program] * len(team)
        return Fixture(self.scenario, self.seed, lineup, members, hosts)


def draw_up(meeting: Meeting) -> tuple[list[Cell], list[Cell]]:
    """The cells to play, with the chance that Algorithm 1 draws each, and those below `s_min`."""
    cells = [cell for venue in meeting.venues for cell in _cells(meeting, venue)]
    # No two cells share a draw, or an agent could carry a secret from one to the next.
    seeds = [f"{meeting.seed}/{cell.venue.name}/{cell.team}" for cell in cells]
    if len(cells) == 1:
        seeds = [meeting.seed]  # which gives the runs of `evaluate`
    cells = _piloted(meeting, [replace(cell, seed=seed) for cell, seed in zip(cells, seeds)])
    kept = [cell for cell in cells if _qualifies(cell)]
    sizes = Counter(cell.venue.name for cell in kept)
    for venue in meeting.venues:
        if not sizes[venue.name]:
            scores = ", ".join(f"{c.team} {c.pilot:.3g}" for c in cells if c.venue is venue)
            raise PursuitError(f"no team reaches s_min = {venue.s_min:g} in {venue.name}: {scores}")
    weighted = [replace(cell, weight=cell.venue.weight / sizes[cell.venue.name]) for cell in kept]
    return weighted, [cell for cell in cells if not _qualifies(cell)]


def _cells(meeting: Meeting, venue: Venue) -> list[Cell]:
    scenario = venue.scenario
    if not isinstance(scenario, TeamScenario):
        if venue.teams or venue.s_min is not None:
            raise PursuitError(f"{venue.name} has one fixed teammate, so no `teams` or `s_min`")
        return [Cell(venue, "built-in", scenario)]
    listed = venue.teams or scenario.team
    names = [team for team in listed if isinstance(team, str) and _is_built_in(team)]
    cells = list(_built_in_cells(venue, names)) if names else []
    cells += _external_cells(meeting, venue, [team for team in listed if team not in names])
    if len({cell.team for cell in cells}) < len(cells):
        raise PursuitError(f"two teams of {venue.name} have the same name")
    return cells


def _is_built_in(team: str) -> bool:
    return team in SUITES or team.partition("+")[0] in TEAMMATES


def _built_in_cells(venue: Venue, names: list[str]) -> Iterator[Cell]:
    pool = load_scenario(venue.scenario, {"team": names})
    assert isinstance(pool, TeamScenario)
    if len(pool.team) > 1 and (pool.mixed or (pool.change_at and "team" in pool.change)):
        # The scenario itself draws from the pool, seat by seat or in mid-run.
        yield Cell(venue, "mixed", pool)
        return
    for team in dict.fromkeys(pool.team):
        yield Cell(venue, team, structs.replace(pool, team=(team,)))


def _external_cells(meeting: Meeting, venue: Venue, listed: list[str | Entry]) -> Iterator[Cell]:
    if listed and getattr(venue.scenario, "reveal_team", False):
        raise PursuitError("reveal_team names built-in teams only, so it excludes external ones")
    for entry in listed:
        try:
            teams = meeting.registrar.admit([entry])
        except PursuitError as error:
            if isinstance(entry, str) and "unknown agent" in str(error):
                raise unknown("team", entry, [*TEAMMATES, *SUITES]) from None
            raise
        for team in teams:
            if team.problem:
                raise PursuitError(f"the team {team.name} cannot play: {team.problem}")
            _check_impaired(meeting, team.name)
            yield Cell(venue, team.name, venue.scenario, team.program)


def _check_impaired(meeting: Meeting, team: str) -> None:
    for entrant in meeting.entrants:
        if entrant.program.agent in ("mute", "deaf"):
            raise PursuitError(
                f"{entrant.name} imitates built-in teams only, and {team} is not one"
            )


def _piloted(meeting: Meeting, cells: list[Cell]) -> list[Cell]:
    pilots = {
        number: meeting.series(
            {cell.label(PILOT): replace(cell, seed=f"{cell.seed}/pilot").fixture()},
            meeting.file.pilot_runs,
        )
        for number, cell in enumerate(cells)
        if cell.venue.s_min is not None
    }
    meeting.play("Trying the teams", list(pilots.values()))
    for series in pilots.values():
        if series.problem:
            raise PursuitError(f"the team {series.labels[0].team} cannot play: {series.problem}")
    means = {n: fixture_means(meeting.store, series)[0] for n, series in pilots.items()}
    return [replace(cell, pilot=means.get(number)) for number, cell in enumerate(cells)]


def _qualifies(cell: Cell) -> bool:
    if cell.pilot is None or (s_min := cell.venue.s_min) is None:
        return True
    # The paper's score is minus the steps, and people write either sign.
    return cell.pilot >= s_min if cell.scenario.higher_is_better else cell.pilot <= abs(s_min)


def best_responses(meeting: Meeting, cells: Sequence[Cell]) -> list[float | None]:
    """The exact best response's mean for each cell, where it is known."""
    store = meeting.store

    def keep(name: str, optimum: float | None) -> None:
        store.note(name, json.encode(optimum).decode())

    names = [_fact_name(cell) if _may_be_solved(meeting, cell) else None for cell in cells]
    errands = [
        Errand(_solve, cell.fixture(), (), partial(keep, name))
        for cell, name in zip(cells, names)
        if name and store.fact(name) is None
    ]
    meeting.run("Solving best responses", errands)
    return [json.decode(store.fact(name) or "null") if name else None for name in names]


def _may_be_solved(meeting: Meeting, cell: Cell) -> bool:
    scenario = cell.scenario
    return (
        meeting.file.best_response
        and isinstance(scenario, Classic)
        and (len(scenario.team), cell.program) == (1, MEMBER)
        and scenario.steps >= _UNCAPPED
    )


def _fact_name(cell: Cell) -> str:
    return f"best response {replace(cell, seed='').fixture().key}"


def _solve(fixture: Fixture, *_: object) -> float | None:
    from pursuit.agents.classic.exact import optimum  # many kernels, which herding never needs

    scenario = fixture.scenario
    assert isinstance(scenario, Classic)
    try:
        return optimum(scenario.rules, scenario.team[0], scenario.seat)
    except PursuitError:  # the grid is too large, or the team is no fixed policy
        return None
