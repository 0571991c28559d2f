"""Uniformly drawn states of a four-predator game, and what the teammates do in them."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import structs

from pursuit.agents.batch import BatchAgent
from pursuit.agents.catalogue import teammate_class
from pursuit.agents.classic.models import Teammate, probabilities
from pursuit.agents.classic.teams.parts import Switching
from pursuit.agents.herding.routes import distances
from pursuit.agents.herding.specialist import Specialist
from pursuit.agents.herding.teams.parts import Herder
from pursuit.analysis.measures import sampler
from pursuit.protocols.briefing import Rules
from pursuit.world.batches import Briefings, Views
from pursuit.world.board import MOVES, NOWHERE
from pursuit.world.chance import Keys, run_keys
from pursuit.world.compiled import Floats, Ints, kernel
from pursuit.world.draw import draw
from pursuit.world.physics import Physics, physics_of, scatter
from pursuit.world.radio import Channel
from pursuit.world.scenario import TeamScenario
from pursuit.world.speech import OFF_AIR, Languages, languages_of

TEAMMATES = 3


class Cases:
    """Some runs, each stopped in one state.

    A state holds all that the teammates' choices depend on: the five cells, the step, the team's
    secret, and what the noise will do to its messages. The agent is off the air.
    """

    def __init__(self, scenario: TeamScenario, seed: str, runs: Ints, step: int) -> None:
        self.rules, self.step = scenario.rules, step
        self.drawn = draw(scenario, seed, runs)
        self.rows = np.arange(len(runs))
        self.states = states_of(self.rules, seed, runs)
        self._noise_keys = run_keys(seed, "message noise", runs), run_keys(seed, "radio loss", runs)
        self.briefings = [self.drawn.briefings(1 + n, member=True) for n in range(TEAMMATES)]
        self._players = [
            [player_of(name, briefed) for name in scenario.team_names] for briefed in self.briefings
        ]

    def choices(self, rows: Ints, states: Ints, later: int = 0) -> Floats:
        """[row, teammate, move], if the runs of `rows` were in `states`."""
        chances = np.empty((len(rows), TEAMMATES, MOVES))
        for teammate, seen in enumerate(self.views(rows, states, later)):
            for player, mine, share in self._shares(teammate, seen):
                chances[mine, teammate] = chances_of(player, share)
        return chances

    def views(self, rows: Ints, states: Ints, later: int = 0) -> list[Views]:
        """What each teammate would see and hear."""
        nothing = np.empty((len(rows), 0), np.int64)
        views = [
            Views(
                self.step + later, rows, self._seen(states, briefed.seats[rows]), nothing, nothing
            )
            for briefed in self.briefings
        ]
        if not self.rules.messages:
            return views
        heard = self._heard(states, views)
        return [
            seen._replace(heard=heard[np.arange(len(rows)), briefed.seats[rows]])
            for seen, briefed in zip(views, self.briefings)
        ]

    def _seen(self, states: Ints, seats: Ints) -> Ints:
        seen = states.copy()
        if self.rules.sight is not None:
            apart = distances(self.rules.grid)[states[np.arange(len(seats)), seats], states[:, -1]]
            seen[apart > self.rules.sight, -1] = NOWHERE
        return seen

    def _heard(self, states: Ints, views: Sequence[Views]) -> Ints:
        rows, said = views[0].matches, np.full((len(states), 4), OFF_AIR)
        for teammate, seen in enumerate(views):
            for player, mine, share in self._shares(teammate, seen):
                said[mine, player.briefings.seats[share.matches]] = player.speak(share)
        spoken = languages_of([secret.protocol for secret in self.drawn.secrets or ()])
        languages = Languages(spoken.relative[rows], spoken.symbols[rows], spoken.values[rows])
        # A state has no past, so messages arrive at once.
        rules = structs.replace(self.rules, radio=structs.replace(self.rules.radio, delay=0))
        channel = Channel(rules, *(keys[rows] for keys in self._noise_keys))
        return channel.carry(views[0].step, states, languages, said)[1]

    def _shares(self, teammate: int, seen: Views) -> Iterator[tuple[BatchAgent, Ints, Views]]:
        kinds = self.drawn.teams[seen.matches, self.briefings[teammate].seats[seen.matches]]
        for kind in np.unique(kinds).tolist():
            mine = np.flatnonzero(kinds == kind)
            share = Views(seen.step, *(array[mine] for array in seen[1:]))
            yield self._players[teammate][kind], mine, share


def cases_of(scenario: TeamScenario, samples: int, seed: str, batch: int) -> Iterator[Cases]:
    """The batches take turns through the steps, from a random one, for teams that change style."""
    first = int(sampler(seed, samples).integers(scenario.steps))
    for number, start in enumerate(range(0, samples, batch)):
        runs = np.arange(start, min(start + batch, samples))
        yield Cases(scenario, seed, runs, (first + 41 * number) % scenario.steps)


def states_of(rules: Rules, seed: str, runs: Ints) -> Ints:
    states = np.empty((len(runs), 5), np.int64)
    _scatter(physics_of(rules), run_keys(seed, "start", runs), states)
    return states


def player_of(name: str, briefings: Briefings) -> BatchAgent:
    found = teammate_class(name, briefings.rules.game)
    return (Herder if found is Specialist else found)(briefings)


def chances_of(player: BatchAgent, views: Views) -> Floats:
    """[row, move]: the distribution that a built-in teammate draws its move from."""
    if isinstance(player, Herder):
        return player.chances(views)
    grid, seats = player.briefings.rules.grid, player.briefings.seats[views.matches]
    if isinstance(player, Switching):
        styles = [probabilities(style, grid, views.states, seats) for style in player.styles]
        return np.asarray(player.style(views)[:, None].choose(styles))
    assert isinstance(player, Teammate)
    return probabilities(type(player).policy, grid, views.states, seats)


@kernel
def _scatter(physics: Physics, keys: Keys, states: Ints) -> None:
    for row in range(len(keys)):
        scatter(physics, states[row], keys[row])
