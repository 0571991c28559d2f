"""Playing one match, or scoring agents over many."""

import secrets
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from pursuit.agents.batch import BatchAgent
from pursuit.agents.catalogue import built_in_class
from pursuit.evaluation.jobs import Job, run_jobs
from pursuit.evaluation.results import Evaluation, Result
from pursuit.inference.metrics import summarise
from pursuit.inference.watcher import InferenceWatcher
from pursuit.launching.arena import AnyWatcher, Arena, Transport, lineup_for
from pursuit.launching.specs import Agent, AgentSpec, BuiltInSpec, ClassSpec, agent_for
from pursuit.protocols.errors import PursuitError
from pursuit.recording.recorder import Recorder
from pursuit.recording.sinks import FileSink, Sink
from pursuit.scenarios import load_scenario
from pursuit.world.loop import Outcome
from pursuit.world.scenario import Scenario, TeamScenario

__all__ = ["Evaluation", "Result", "check_runs", "default_agent", "evaluate", "play", "seed_text"]

MAX_RUNS = 100_000_000


def seed_text(seed: int | str | None) -> str:
    """Without a seed, draw one that no agent can guess."""
    text = str(secrets.randbits(128) if seed is None else seed)
    if not text.isprintable():
        raise PursuitError(f"a seed is a number or printable text, not {text!a}")
    return text


def check_runs(runs: int, least: int = 1, most: int = MAX_RUNS) -> None:
    if not least <= runs <= most:
        raise PursuitError(f"runs must be from {least} to {most:,}, not {runs}")


def default_agent(scenario: Scenario) -> str:
    return "adhoc" if isinstance(scenario, TeamScenario) else "optimal"


def evaluate(
    scenario: Scenario | str | Path,
    agents: Iterable[Agent] | Agent,
    runs: int,
    seed: int | str | None = None,
    *,
    workers: int = 1,
    transport: Transport = "auto",
    member: bool = False,
    inference: bool = True,
    progress: Callable[[int], None] | None = None,
) -> Evaluation:
    """Score each agent on the same runs.

    With `member`, they are briefed with the team's secret. With `inference`, the beliefs of those
    that publish any are scored too.
    """
    check_runs(runs)
    scenario, seed = load_scenario(scenario), seed_text(seed)
    listed = agents if isinstance(agents, Iterable) and not isinstance(agents, str) else [agents]
    specs = [agent_for(scenario.rules.game, agent) for agent in listed]
    jobs = [
        Job(
            scenario,
            lineup_for(scenario, spec),
            seed,
            range(runs),
            transport,
            members=(0,) * member,
            watch=InferenceWatcher if inference and _may_publish(spec, scenario) else None,
        )
        for spec in specs
    ]
    played = run_jobs(jobs, workers, progress)
    results = [_result(spec, *outcome) for spec, outcome in zip(specs, played)]
    return Evaluation.of(scenario, seed, results)


def play(
    scenario: Scenario | str | Path = "herding",
    agent: Agent | None = None,
    seed: int | str | None = None,
    *,
    run: int = 0,
    member: bool = False,
    watcher: AnyWatcher | None = None,
    record: str | Path | None = None,
    sinks: Sequence[Sink] = (),
) -> Evaluation:
    """Play one of `evaluate`'s runs, with each predator in a process of its own.

    The run is recorded to the file `record`, and to `sinks`, such as a live view's.
    """
    scenario, seed = load_scenario(scenario), seed_text(seed)
    spec = agent_for(scenario.rules.game, agent or default_agent(scenario))
    transport: Transport = "auto" if isinstance(spec, ClassSpec) else "zmq"
    sinks = [*sinks, FileSink(record)] if record else sinks
    briefed = range(scenario.players) if member else None
    recorder = (
        Recorder(scenario, seed, run, [spec.label], sinks, watcher, briefed) if sinks else None
    )
    with Arena(lineup_for(scenario, spec), transport, (0,) * member, echo=True) as arena:
        arena.muster(scenario)
        outcome = arena.play(scenario, seed, np.array([run]), recorder or watcher, retries=0)
        if recorder:
            recorder.finish(outcome)
    return Evaluation.of(scenario, seed, [Result.of(spec.label, outcome)])


def _may_publish(spec: AgentSpec, scenario: Scenario) -> bool:
    if not isinstance(scenario, TeamScenario):
        return False
    if not isinstance(spec, BuiltInSpec):
        return True
    return built_in_class(spec.name, scenario.rules.game).beliefs is not BatchAgent.beliefs


def _result(spec: AgentSpec, outcome: Outcome, watchers: list[InferenceWatcher | None]) -> Result:
    records = {run: seen for one in watchers if one for run, seen in one.records.items()}
    return Result.of(spec.label, outcome, summarise(records, outcome.forfeits))
