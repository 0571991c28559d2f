"""What both formats work with: the file's scenarios and entrants, the store and the workers."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from pursuit.protocols.errors import PursuitError
from pursuit.scenarios import load_scenario, settings_of
from pursuit.tournament.entrants import Entrant, Registrar
from pursuit.tournament.file import Entry, Tournament
from pursuit.tournament.fixtures import Fixture, Label, Series
from pursuit.tournament.playing.parcels import Progress, play_schedule
from pursuit.tournament.playing.workers import Errand, Workers
from pursuit.tournament.results import Pair, Results, Standing
from pursuit.tournament.store import Store
from pursuit.world import RULES_VERSION
from pursuit.world.scenario import Scenario


class Venue(NamedTuple):
    """A scenario of the distribution, with the top of the file filled in. Weights sum to 1."""

    name: str
    scenario: Scenario
    weight: float
    teams: tuple[str | Entry, ...] | None
    s_min: float | None


def venues_of(file: Tournament, folder: Path) -> list[Venue]:
    venues, total = [], sum(task.weight for task in file.scenarios)
    for task in file.scenarios:
        source = task.scenario or file.scenario
        scenario = load_scenario(source, file.settings | task.settings, folder)
        changes = (f"{key}={value}" for key, value in task.settings.items())
        name = task.name or " ".join([Path(source).stem, *changes])
        s_min = file.s_min if task.s_min is None else task.s_min
        venues.append(Venue(name, scenario, task.weight / total, task.teams or file.teams, s_min))
    if len(games := {venue.scenario.rules.game for venue in venues}) > 1:
        raise PursuitError(f"the scores of {' and '.join(sorted(games))} cannot be averaged")
    [(name, times)] = Counter(venue.name for venue in venues).most_common(1)
    if times > 1:
        raise PursuitError(f"two scenarios are called {name!r}: give each a `name` of its own")
    return venues


@dataclass
class Meeting:
    file: Tournament
    seed: str
    venues: list[Venue]
    entrants: list[Entrant]
    registrar: Registrar
    store: Store
    workers: Workers
    progress: Progress
    played: int = 0

    @property
    def scenario(self) -> Scenario:
        """Any of them: they share a game, and so a unit."""
        return self.venues[0].scenario

    def series(self, fixtures: dict[Label, Fixture], runs: int | None = None) -> Series:
        return Series(fixtures, runs or self.file.runs, self.file.withdraw_after)

    def play(self, stage: str, schedule: list[Series]) -> None:
        self.played += play_schedule(stage, schedule, self.store, self.workers, self.progress)

    def run(self, stage: str, errands: list[Errand]) -> None:
        finished = count(1)

        def keep(errand: Errand, result: object) -> None:
            errand.done(result)
            self.progress(stage, next(finished), len(errands))

        self.progress(stage, 0, len(errands))
        self.workers.run(errand._replace(done=partial(keep, errand)) for errand in errands)

    def results(self, standings: list[Standing], pairs: list[Pair], **more: Any) -> Results:
        return Results(
            title=self.file.title,
            format=self.file.format,
            seed=None if self.file.seed is None else self.seed,
            rules_version=RULES_VERSION,
            unit=self.scenario.unit,
            higher_is_better=self.scenario.higher_is_better,
            runs=self.file.runs,
            scenarios={venue.name: settings_of(venue.scenario) for venue in self.venues},
            standings=sorted(standings, key=lambda one: (one.rank.place, one.agent)),
            pairs=pairs,
            played=self.played,
            **more,
        )
