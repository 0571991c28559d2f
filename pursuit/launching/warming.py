"""Compiling once, before processes fan out and before any deadline starts."""

import gc
import logging
import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import cache, partial

import numpy as np
from msgspec import structs
from numba.core import event

from pursuit.agents.built_in import Recipe
from pursuit.launching.process import AgentProcess, Command
from pursuit.launching.specs import AgentSpec, BuiltInSpec, is_member
from pursuit.world.draw import draw
from pursuit.world.matches import Matches
from pursuit.world.repeated import Repeated
from pursuit.world.scenario import Scenario, TeamScenario

_SEED = "rehearsal"


def warm_up(scenario: Scenario, lineup: Sequence[AgentSpec]) -> None:
    """Compile or load the kernels of the world and of the built-in agents in `lineup`.

    Numba compiles on one core. So once anything needs compiling, a second process works through
    the rehearsals from the other end, and the two meet in the cache.
    """
    rehearsals = list(_rehearsals(scenario, lineup))
    with ExitStack() as stack:

        @cache
        def share_the_work() -> None:
            if backwards := rehearsals[:0:-1]:
                argv = sys.executable, "-P", "-m", __name__, pickle.dumps(backwards).hex()
                stack.enter_context(AgentProcess(Command(argv), {}))

        stack.enter_context(event.install_listener("numba:compile", _OnCompiling(share_the_work)))
        for rehearse in rehearsals:
            rehearse()


def _rehearsals(scenario: Scenario, lineup: Sequence[AgentSpec]) -> Iterator[Callable[[], None]]:
    for spec in dict.fromkeys(lineup):
        if not isinstance(spec, BuiltInSpec):
            continue
        if isinstance(scenario, TeamScenario):
            for team in scenario.team_names if is_member(spec) else scenario.team[:1]:
                yield partial(_rehearse, structs.replace(scenario, team=(team,)), spec)
        else:
            yield partial(_rehearse, scenario, spec)
    if isinstance(scenario, TeamScenario):
        yield partial(_take_a_step, scenario)


def _rehearse(scenario: Scenario, spec: BuiltInSpec) -> None:
    if isinstance(scenario, TeamScenario):
        briefings = draw(scenario, _SEED, np.arange(1)).briefings(0, is_member(spec))
    else:
        from pursuit.repeated import briefings_of  # brings in the solvers

        assert isinstance(scenario, Repeated)
        briefings = briefings_of(scenario, _SEED, np.arange(1))
    Recipe(spec.name, dict(spec.options)).rehearse(briefings)


def _take_a_step(scenario: TeamScenario) -> None:
    matches = Matches(draw(scenario, _SEED, np.arange(16)))
    answers = np.zeros((4, len(matches.live)), np.int64)
    matches.by_seat(answers)
    if matches.rules.messages:
        matches.broadcast(answers)
    matches.move(answers)


class _OnCompiling(event.Listener):  # type: ignore[misc]
    def __init__(self, react: Callable[[], None]) -> None:
        self._react = react

    def on_start(self, compiling: event.Event) -> None:
        if compiling.data["dispatcher"].py_func.__module__.startswith("pursuit."):
            self._react()

    def on_end(self, compiling: event.Event) -> None:
        pass


@cache
def _announce() -> None:
    logging.getLogger("pursuit").warning(
        "Compiling the rules and agents to machine code. It is done once, and takes up to 30 s."
    )


event.register("numba:compile", _OnCompiling(_announce))

if __name__ == "__main__":
    gc.disable()  # a tenth of the compiler's time, in a process that is soon gone
    for rehearse in pickle.loads(bytes.fromhex(sys.argv[1])):
        rehearse()
