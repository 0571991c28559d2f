"""What `evaluate` and `play` return. As JSON, it is what their commands print."""

from collections import Counter
from math import sqrt
from typing import Any, Self

from msgspec import Struct

from pursuit.inference.metrics import Inference
from pursuit.scenarios import settings_of
from pursuit.world import RULES_VERSION
from pursuit.world.faults import Fault
from pursuit.world.loop import Outcome
from pursuit.world.scenario import Scenario


class Result(Struct, frozen=True, kw_only=True):
    """One agent's runs. `faults` counts its own by kind; `examples` has the first of each."""

    agent: str
    runs: int
    mean: float
    stderr: float | None
    scores: list[int]
    faults: dict[str, int]
    forfeits: int
    examples: list[Fault]
    inference: Inference | None = None

    @classmethod
    def of(cls, agent: str, outcome: Outcome, inference: Inference | None = None) -> Self:
        scores = outcome.scores
        own = [one for faults in outcome.faults.values() for one in faults if one.player == 0]
        counts: Counter[str] = Counter()
        examples: dict[str, Fault] = {}
        for fault in own:
            counts[fault.kind] += fault.count
            examples.setdefault(fault.kind, fault)
        return cls(
            agent=agent,
            runs=len(scores),
            mean=float(scores.mean()),
            stderr=float(scores.std(ddof=1)) / sqrt(len(scores)) if len(scores) > 1 else None,
            scores=scores.tolist(),
            faults=dict(counts),
            forfeits=sum(fault.forfeit for fault in own),
            examples=list(examples.values()),
            inference=inference,
        )


class Evaluation(Struct, frozen=True, kw_only=True):
    seed: str
    rules_version: int
    scenario: dict[str, Any]
    unit: str
    results: list[Result]

    @classmethod
    def of(cls, scenario: Scenario, seed: str, results: list[Result], **more: Any) -> Self:
        return cls(
            seed=seed,
            rules_version=RULES_VERSION,
            scenario=settings_of(scenario),
            unit=scenario.unit,
            results=results,
            **more,
        )
