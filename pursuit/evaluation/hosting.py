"""A world for agents that someone else starts, behind its own broker or another process's."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct, structs

from pursuit.broker.broker import Broker
from pursuit.broker.keys import Admission
from pursuit.evaluation import Evaluation, Result, check_runs, seed_text
from pursuit.launching.arena import AnyWatcher, Arena
from pursuit.launching.specs import AgentSpec, OutsideSpec, agent_for
from pursuit.protocols.errors import PursuitError
from pursuit.protocols.messages import Bye
from pursuit.recording.recorder import Recorder
from pursuit.recording.sinks import Sink
from pursuit.scenarios import load_scenario
from pursuit.world.exchange import Link
from pursuit.world.faults import Fault
from pursuit.world.scenario import Scenario


class Attendance(Struct, frozen=True, kw_only=True):
    """One player's faults, by run. An outside agent is named as it names itself."""

    player: int
    agent: str
    outside: bool
    member: bool
    faults: dict[int, list[Fault]]


class Hosted(Evaluation, frozen=True, kw_only=True):
    """`results` holds player 0's. A run that any player forfeits scores the worst."""

    players: list[Attendance]

    @property
    def forfeited(self) -> bool:
        runs = (faults for player in self.players for faults in player.faults.values())
        return any(fault.forfeit for faults in runs for fault in faults)

    def save(self, folder: Path) -> None:
        draft = folder / "results.json.part"
        draft.write_bytes(msgspec.json.encode(self) + b"\n")
        draft.replace(folder / "results.json")


def host(
    scenario: Scenario | str,
    link: Link,
    *,
    newcomers: Sequence[int] = (0,),
    members: Sequence[int] = (),
    fill: Mapping[int, str] | None = None,
    seed: int | str | None = None,
    runs: int = 1,
    watcher: AnyWatcher | None = None,
    sinks: Sequence[Sink] = (),
) -> Hosted:
    """Wait for `newcomers` and `members` to connect through `link`, and play.

    The other players are the agents in `fill`, or else the scenario's own team. Run 0 is recorded
    to `sinks`.
    """
    check_runs(runs)
    scenario, seed = load_scenario(scenario), seed_text(seed)
    lineup = lineup_of(scenario, newcomers, members, fill or {})
    with Arena(lineup, members=members, echo=True, outside=link) as arena:
        arena.muster(scenario)
        names, briefed = [_name(arena, n, spec) for n, spec in enumerate(lineup)], arena.members
        recorder = Recorder(scenario, seed, 0, names, sinks, watcher, briefed) if sinks else None
        outcome = arena.play(scenario, seed, np.arange(runs), recorder or watcher)
        if recorder:
            recorder.finish(outcome)
    players = [
        Attendance(
            player=number,
            agent=names[number],
            outside=isinstance(spec, OutsideSpec),
            member=number in briefed,
            faults={
                run: own
                for run, faults in outcome.faults.items()
                if (own := [fault for fault in faults if fault.player == number])
            },
        )
        for number, spec in enumerate(lineup)
    ]
    return Hosted.of(scenario, seed, [Result.of(names[0], outcome)], players=players)


def lineup_of(
    scenario: Scenario, newcomers: Sequence[int], members: Sequence[int], fill: Mapping[int, str]
) -> list[AgentSpec]:
    named = [*newcomers, *members, *fill]
    for number in named:
        if number not in range(scenario.players):
            raise PursuitError(f"the players here are 0 to {scenario.players - 1}, not {number}")
        if named.count(number) > 1:
            raise PursuitError(f"player {number} is given twice")
    lineup: list[AgentSpec] = [OutsideSpec(f"player {n}") for n in range(scenario.players)]
    for number in set(range(scenario.players)) - {*newcomers, *members}:
        lineup[number] = agent_for(scenario.rules.game, fill.get(number, "member"))
    return lineup


def without_deadlines(scenario: Scenario) -> Scenario:
    return structs.replace(scenario, deadline=None, startup=None)


@contextmanager
def own_broker(
    admission: Admission, bind: str = "tcp://127.0.0.1:*", private_network: bool = False
) -> Iterator[Broker]:
    """A broker in this process, which tells its players when the world is done."""
    with Broker(admission, bind, private_network) as broker:
        try:
            yield broker
        finally:
            for player in admission.tokens:
                broker.send(player, Bye())


def _name(arena: Arena, number: int, spec: AgentSpec) -> str:
    claimed = arena.remote[number].name if isinstance(spec, OutsideSpec) else None
    return "".join(filter(str.isprintable, claimed or "")) or spec.label
