"""Compiling once, before processes fan out and before any deadline starts."""

import logging
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from msgspec import structs
from numba.core import event

from pursuit.agents.built_in import Recipe
from pursuit.launching.specs import AgentSpec, BuiltInSpec, is_member
from pursuit.world.batches import Briefings
from pursuit.world.draw import draw
from pursuit.world.matches import Matches
from pursuit.world.repeated import Repeated
from pursuit.world.scenario import Scenario, TeamScenario


def warm_up(scenario: Scenario, lineup: Sequence[AgentSpec]) -> None:
    """Compile or load the kernels of the world and of the built-in agents in `lineup`."""
    for spec in dict.fromkeys(lineup):
        if isinstance(spec, BuiltInSpec):
            for briefings in _rehearsals(scenario, is_member(spec)):
                Recipe(spec.name, dict(spec.options)).rehearse(briefings)
    if isinstance(scenario, TeamScenario):
        _take_a_step(scenario)


def _rehearsals(scenario: Scenario, member: bool) -> Iterator[Briefings]:
    if isinstance(scenario, TeamScenario):
        for team in scenario.team_names if member else scenario.team[:1]:
            drawn = draw(structs.replace(scenario, team=(team,)), "rehearsal", np.arange(1))
            yield drawn.briefings(0, member)
    elif isinstance(scenario, Repeated):
        from pursuit.repeated import briefings_of  # brings in the solvers

        yield briefings_of(scenario, "rehearsal", np.arange(1))


def _take_a_step(scenario: TeamScenario) -> None:
    matches = Matches(draw(scenario, "rehearsal", np.arange(16)))
    answers = np.zeros((4, len(matches.live)), np.int64)
    if matches.rules.messages:
        matches.broadcast(answers)
    matches.observe(0)
    matches.move(answers)


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, compiling: event.Event) -> None:
        if compiling.data["dispatcher"].py_func.__module__.startswith("pursuit."):
            _announce()

    def on_end(self, compiling: event.Event) -> None:
        pass


@cache
def _announce() -> None:
    logging.getLogger("pursuit").warning(
        "Compiling the rules and agents to machine code. It is done once, and takes about 30 s."
    )


event.register("numba:compile", _Announcer())
