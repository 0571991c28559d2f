"""A line-up of agents, alive and ready to play any number of runs."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from math import inf
from typing import Any, Literal, Self, get_args

import numpy as np

from pursuit.agents.built_in import Recipe
from pursuit.broker.broker import Broker
from pursuit.broker.keys import Credentials, fresh_admission
from pursuit.launching.loopback import loaded_here
from pursuit.launching.pipes import PipedProcess
from pursuit.launching.process import AgentProcess, Command
from pursuit.launching.serve import InPython, variables_for
from pursuit.launching.specs import (
    AgentSpec,
    BuiltInSpec,
    ClassSpec,
    OutsideSpec,
    PythonSpec,
    is_member,
)
from pursuit.launching.warming import warm_up
from pursuit.protocols.errors import HostFault, PursuitError, unknown
from pursuit.protocols.messages import MAX_BATCH
from pursuit.world.compiled import Ints
from pursuit.world.draw import draw
from pursuit.world.exchange import Exchange, Link
from pursuit.world.faults import Halt
from pursuit.world.inline import InlinePlayer
from pursuit.world.loop import Outcome, play_matches, play_runs
from pursuit.world.players import Player
from pursuit.world.remote import RemotePlayer
from pursuit.world.repeated import Repeated
from pursuit.world.scenario import Scenario, TeamScenario

Transport = Literal["auto", "inline", "zmq"]
AnyWatcher = Callable[[Any], None]
"""Gets each `Step`, or each `Round` of a two-predator game."""
MEMBER = BuiltInSpec("member", "member")
_FAREWELL = 1.0


def lineup_for(scenario: Scenario, agent: AgentSpec) -> tuple[AgentSpec, ...]:
    """The agent under test, among the scenario's own team."""
    return agent, *[MEMBER] * (scenario.players - 1)


def play_scenario(
    scenario: Scenario,
    seed: str,
    runs: Ints,
    players: Sequence[Player],
    watcher: AnyWatcher | None = None,
    due: float = inf,
) -> Outcome:
    def play_batch(outcome: Outcome) -> None:
        if isinstance(scenario, TeamScenario):
            play_matches(draw(scenario, seed, outcome.runs), players, outcome, watcher)
        else:
            from pursuit.repeated import play_series  # brings in the solvers

            assert isinstance(scenario, Repeated)
            play_series(scenario, seed, players, outcome, watcher)

    return play_runs(scenario, runs, players, play_batch, due)


class Arena:
    """Launches `lineup`, whose first agent is the one under test. Close it when done.

    `members` are the players to brief with the team's secret, besides the built-in members. With
    `echo`, what agents print goes to stderr. Each `OutsideSpec` is reached through `outside`.
    """

    def __init__(
        self,
        lineup: Sequence[AgentSpec],
        transport: Transport = "auto",
        members: Sequence[int] = (),
        echo: bool = False,
        outside: Link | None = None,
    ) -> None:
        if transport not in get_args(Transport):
            raise unknown("transport", transport, get_args(Transport))
        self._lineup, self._echo = lineup, echo
        self.members = [n for n, spec in enumerate(lineup) if n in members or is_member(spec)]
        self.remote: dict[int, RemotePlayer] = {}
        self.processes: dict[int, AgentProcess] = {}
        self._warm: set[Scenario] = set()
        self._exchange = Exchange()
        apart = {n: how for n, spec in enumerate(lineup) if (how := _command(spec, transport))}
        with ExitStack() as stack:
            self._launch(apart, stack)
            for number, spec in enumerate(lineup):
                if isinstance(spec, OutsideSpec):
                    assert outside
                    self._seat(number, outside)
                elif number not in apart and isinstance(spec, ClassSpec | PythonSpec):
                    self._seat(number, stack.enter_context(loaded_here(spec, number)))
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind:
            self._stack.close()
        else:
            self.close()

    def close(self) -> None:
        """Users' agents get a moment to handle their last messages and leave."""
        with self._stack:
            leaving = [n for n in self.processes if not isinstance(self._lineup[n], BuiltInSpec)]
            for number in leaving:
                self.remote[number].dismiss()
            due = time.monotonic() + _FAREWELL
            for number in leaving:
                self.processes.pop(number).await_exit(max(0, due - time.monotonic()))

    def muster(self, scenario: Scenario) -> None:
        """Make an agent that cannot even start an error, where `play` would score its forfeits."""
        self._players(scenario)
        for number, player in self.remote.items():
            try:
                player.muster()
            except Halt as halt:
                problem = f"{halt.fault.detail}\n{halt.fault.stderr}".rstrip()
                raise PursuitError(
                    f"{self._lineup[number].label} did not start: {problem}"
                ) from None

    def play(
        self,
        scenario: Scenario,
        seed: str,
        runs: Ints,
        watcher: AnyWatcher | None = None,
        *,
        hosts: Sequence[int] = (),
        retries: int = 2,
        due: float = inf,
    ) -> Outcome:
        """A run in which a built-in teammate or one of `hosts` fails is played again.

        Once the monotonic clock is past `due` no new batch begins, so the outcome may be short.
        """
        players = self._players(scenario)
        for process in self.processes.values():
            process.echo = self._echo
        ours = {n for n, spec in enumerate(self._lineup) if n and isinstance(spec, BuiltInSpec)}
        outcome = play_scenario(scenario, seed, runs, players, watcher, due)
        for _ in range(retries):
            if void := _spoiled(outcome, {*ours, *hosts}):
                for player in self.remote.values():
                    player.forget()  # or a user's agent would know how these runs go
                _amend(outcome, play_scenario(scenario, seed, np.array(void), players, watcher))
        for run, forfeit in outcome.forfeits.items():
            if forfeit.player in ours:
                raise HostFault(f"run {run} is void: teammate {forfeit.player} failed: {forfeit}")
        return outcome

    def _launch(self, commands: Mapping[int, Command], stack: ExitStack) -> None:
        admission = fresh_admission(n for n, command in commands.items() if not command.stdio)
        if admission.tokens:
            broker = stack.enter_context(Broker(admission))
        for number, command in commands.items():
            if command.stdio:
                piped = self.processes[number] = stack.enter_context(PipedProcess(command, number))
                self._seat(number, piped)
            else:
                variables = variables_for(broker.address, Credentials(admission.tokens[number]))
                self.processes[number] = stack.enter_context(AgentProcess(command, variables))
                self._seat(number, broker)

    def _seat(self, number: int, link: Link) -> None:
        member, keeper = number in self.members, self.processes.get(number)
        built_in = isinstance(self._lineup[number], BuiltInSpec)
        self.remote[number] = RemotePlayer(self._exchange, link, number, member, keeper, built_in)

    def _players(self, scenario: Scenario) -> list[Player]:
        if self.processes and scenario not in self._warm:
            warm_up(scenario, self._lineup)
            self._warm.add(scenario)
        for number, player in self.remote.items():
            player.limit(scenario, _largest_batch(self._lineup[number], scenario))
        return [self.remote.get(n) or self._inline(n, scenario) for n in range(len(self._lineup))]

    def _inline(self, number: int, scenario: Scenario) -> Player:
        spec = self._lineup[number]
        assert isinstance(spec, BuiltInSpec)
        recipe = Recipe(spec.name, dict(spec.options))
        return InlinePlayer(recipe, number in self.members, recipe.batch(scenario.rules.game))


def _spoiled(outcome: Outcome, players: set[int]) -> list[int]:
    return [run for run, faults in outcome.faults.items() if players & {f.player for f in faults}]


def _amend(outcome: Outcome, again: Outcome) -> None:
    for run, score in zip(again.runs.tolist(), again.scores.tolist()):
        outcome.scores[outcome.runs == run] = score
        del outcome.faults[run]
    outcome.faults |= again.faults


def _command(spec: AgentSpec, transport: Transport) -> Command | None:
    """How to launch the agent, if it gets a process."""
    if isinstance(spec, PythonSpec) and transport == "auto":
        return spec.command()._replace(stdio=True)  # pipes cost half of what sockets do
    if isinstance(spec, OutsideSpec) or (isinstance(spec, InPython) and transport != "zmq"):
        return None
    return spec.command()


def _largest_batch(spec: AgentSpec, scenario: Scenario) -> int:
    if isinstance(spec, BuiltInSpec):
        return Recipe(spec.name, {}).batch(scenario.rules.game)
    # A batch that fails is played again, and an agent that we cannot restart would remember it.
    return 1 if isinstance(spec, OutsideSpec) else MAX_BATCH
