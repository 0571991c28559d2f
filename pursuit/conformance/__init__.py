"""A trial of an agent under a tournament's rules, which says what is wrong and how to mend it."""

import time
from collections.abc import Iterator
from os.path import isdir
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pursuit.conformance.findings import (
    CHANCE,
    FOR_FAULT,
    LEAK,
    LINES_START,
    PACE,
    PYTHON_START,
    ZMQ_START,
    Finding,
    Report,
)
from pursuit.conformance.trace import Trace
from pursuit.containers import Sandbox
from pursuit.containers.entrants import sandboxed
from pursuit.evaluation import Result, evaluate, seed_text
from pursuit.launching.arena import Arena, lineup_for
from pursuit.launching.specs import AgentSpec, CommandSpec, PythonSpec, parse_agent
from pursuit.protocols.errors import HostFault, PursuitError
from pursuit.scenarios import load_scenario
from pursuit.world.compiled import Ints
from pursuit.world.loop import Outcome
from pursuit.world.scenario import Scenario

__all__ = ["Finding", "Report", "check"]

_BATCHES = np.split(np.arange(20), [1, 3, 8])
_SITTING = 5.0
"""Seconds after which a slow agent is spared the larger batches."""


class _Sitting(NamedTuple):
    """What one process of the agent did."""

    outcome: Outcome
    trace: Trace

    def first_difference(self, other: "_Sitting") -> str | None:
        for run, steps in self.trace.runs.items():
            for step, (mine, theirs) in enumerate(zip(steps, other.trace.runs.get(run, ()))):
                if mine != theirs:
                    return f"step {step} of run {run}"
        scores = dict(zip(other.outcome.runs, other.outcome.scores))
        changed = (
            r for r, score in zip(self.outcome.runs, self.outcome.scores) if scores[r] != score
        )
        return next((f"run {run}" for run in changed), None)


def check(
    agent: str | Path,
    scenario: Scenario | str | Path = "herding",
    seed: int | str | None = None,
    *,
    sandbox: Sandbox | None = None,
    member: bool = False,
) -> Report:
    """Try `agent` in a process of its own, or in a `sandbox`, with the scenario's deadlines."""
    spec = parse_agent(agent)
    how_to_start = _how_to_start(spec)
    if sandbox:
        spec = sandboxed(spec, sandbox, folder=Path(agent) if isdir(agent) else None)  # noqa: PTH112
    trial = _Trial(spec, load_scenario(scenario), seed_text(seed), member, how_to_start)
    findings = list(trial.findings())
    passed = all(finding.verdict != "fail" for finding in findings)
    return Report(agent=spec.label, seed=trial.seed, passed=passed, findings=findings)


def _how_to_start(spec: AgentSpec) -> str:
    if isinstance(spec, PythonSpec):
        return PYTHON_START
    return ZMQ_START if isinstance(spec, CommandSpec) and not spec.stdio else LINES_START


class _Trial(NamedTuple):
    spec: AgentSpec
    scenario: Scenario
    seed: str
    member: bool
    how_to_start: str

    def findings(self) -> Iterator[Finding]:
        with self._arena() as arena:
            try:
                arena.muster(self.scenario)
            except HostFault:
                raise
            except PursuitError as error:
                yield Finding("start", "fail", str(error), self.how_to_start)
                return
            yield Finding("start", "pass", "it started and said hello")
            first = self._first_sitting(arena)
        result = Result.of(self.spec.label, first.outcome)
        for fault in result.examples:
            yield Finding(fault.kind, "fail", str(fault), FOR_FAULT[fault.kind])
        if not result.examples:
            yield Finding("play", "pass", f"{result.runs} runs without a fault")
            yield from self._pace(first.trace)
            yield from self._repeatability(first)
            yield self._score(result)

    def _arena(self) -> Arena:
        return Arena(lineup_for(self.scenario, self.spec), members=(0,) * self.member)

    def _first_sitting(self, arena: Arena) -> _Sitting:
        trace, parts, due = Trace(), list[Outcome](), time.monotonic() + _SITTING
        for batch in _BATCHES:
            parts.append(arena.play(self.scenario, self.seed, batch, trace))
            if parts[-1].faults or (len(parts) > 1 and time.monotonic() > due):
                break
        return _Sitting(Outcome.joined(parts), trace)

    def _sitting(self, runs: Ints) -> _Sitting:
        trace = Trace()
        with self._arena() as arena:
            return _Sitting(arena.play(self.scenario, self.seed, runs, trace), trace)

    def _pace(self, trace: Trace) -> Iterator[Finding]:
        if (deadline := self.scenario.deadline) and trace.runs:
            detail = f"its slowest step took {trace.slowest * 1000:.1f} ms of {deadline:g} s"
            close = trace.slowest > deadline / 2
            yield Finding("pace", "warn" if close else "pass", detail, PACE * close)

    def _repeatability(self, first: _Sitting) -> Iterator[Finding]:
        """New processes play the runs backwards. If two of those agree, only the order mattered."""
        backwards = first.outcome.runs[::-1]
        second = self._sitting(backwards)
        leak = first.first_difference(second)
        if leak and (chance := second.first_difference(self._sitting(backwards))):
            detail = f"given the same seed again, it played differently from {chance}"
            yield Finding("determinism", "warn", detail, CHANCE)
            return
        yield Finding("determinism", "pass", "given the same seed again, it played the same")
        if leak:
            detail = f"with the runs in another order, it played differently from {leak}"
            yield Finding("isolation", "fail", detail, LEAK)
        else:
            yield Finding("isolation", "pass", "the order of the runs changed nothing")

    def _score(self, result: Result) -> Finding:
        random = evaluate(self.scenario, "random", result.runs, self.seed).results[0]
        better = "more" if self.scenario.higher_is_better else "fewer"
        scores = f"{result.mean:.2f} {self.scenario.unit} a run, and `random` {random.mean:.2f}"
        return Finding("score", "pass", f"{scores} ({better} is better)")
