"""The measures of any domain that is described by its distributions."""

import runpy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from pursuit.analysis.measures import (
    SAMPLES,
    Estimate,
    Floats,
    Measures,
    knowledge,
    reactivity,
    sampler,
)
from pursuit.protocols.errors import PursuitError

State = TypeVar("State")

Distribution = Sequence[float] | Floats | Mapping[Any, float]
"""The chance of every outcome in order, or a mapping from the possible outcomes to theirs."""
Distributions = Sequence[Distribution] | Floats


@dataclass(frozen=True)
class Prediction(Generic[State]):
    """What happens in a state, beside what the agent expects before it has played.

    Both give a list of distributions: one per teammate, or one per joint action. With no
    `expected`, the agent knows nothing. Mappings need `outcomes`: how many there are in all.
    """

    truth: Callable[[State], Distributions]
    expected: Callable[[State], Distributions] | None = None
    outcomes: int | None = None


@dataclass(frozen=True, kw_only=True)
class Domain(Generic[State]):
    """`states` lists them all, or draws one. Describe only the parts that you want measured.

    `reactions` gives, for each of the agent's actions in a state, the distribution of the
    teammates' next joint action.
    """

    states: Sequence[State] | Callable[[np.random.Generator], State]
    actions: Prediction[State] | None = None
    transitions: Prediction[State] | None = None
    rewards: Prediction[State] | None = None
    reactions: Callable[[State], Distributions] | None = None


def measure(domain: Domain[State], samples: int = SAMPLES, seed: str = "0") -> Measures:
    """Exact if the domain lists at most `samples` states. Otherwise it draws that many."""

    def mean(value: Callable[[State], float]) -> Estimate:
        states, random = domain.states, sampler(seed, samples)
        if callable(states):
            return Estimate.sampled([value(states(random)) for _ in range(samples)])
        if not len(states):
            raise PursuitError("the domain has no states")
        if len(states) <= samples:
            return Estimate(float(np.mean([value(state) for state in states])))
        places = random.integers(len(states), size=samples).tolist()
        return Estimate.sampled([value(states[place]) for place in places])

    def known(prediction: Prediction[State] | None) -> Estimate | None:
        return mean(lambda state: _knowledge(prediction, state)) if prediction else None

    reactions = domain.reactions
    return Measures(
        team_k=known(domain.actions),
        trans_k=known(domain.transitions),
        reward_k=known(domain.rewards),
        reactivity=mean(lambda s: float(reactivity(_table(reactions(s))))) if reactions else None,
    )


def load_domains(file: str | Path) -> dict[str, Domain[Any]]:
    """Run a Python file, and take its `domains`: a dict from names to domains."""
    if not Path(file).is_file():
        raise PursuitError(f"there is no file {str(file)!r}")
    found = runpy.run_path(str(file)).get("domains")
    if not isinstance(found, dict) or {type(one) for one in found.values()} != {Domain}:
        raise PursuitError(f'{file} must define `domains = {{"a name": Domain(...)}}`')
    return {str(name): domain for name, domain in found.items()}


def _knowledge(prediction: Prediction[State], state: State) -> float:
    truths = prediction.truth(state)
    if _are_mappings(truths) and prediction.outcomes is None:
        raise PursuitError("a prediction made of mappings needs `outcomes`: how many are possible")
    if prediction.expected is None:
        # K of the uniform prediction is 0, unless that happens to be the truth.
        table = _table(truths)
        outcomes = prediction.outcomes or table.shape[1]
        flat = knowledge(table, np.full(table.shape[1], 1 / table.shape[1]), outcomes) == 1
        return float(flat.mean()) if outcomes == table.shape[1] else 0.0
    expected = prediction.expected(state)
    if len(truths) != len(expected):
        raise PursuitError(f"{len(truths)} true distributions, but {len(expected)} expected ones")
    if _are_mappings(truths):
        pairs = (_table(pair) for pair in zip(truths, expected))
        return float(np.mean([knowledge(one, other, prediction.outcomes) for one, other in pairs]))
    return float(knowledge(_table(truths), _table(expected), prediction.outcomes).mean())


def _are_mappings(rows: Distributions) -> bool:
    if isinstance(rows, Mapping) or not len(rows) or np.isscalar(rows[0]):
        raise PursuitError(f"expected a list of distributions, such as [[0.5, 0.5]], not {rows!r}")
    return isinstance(rows[0], Mapping)


def _table(rows: Any) -> Floats:
    """[row, outcome]"""
    mappings = _are_mappings(rows)
    if any(isinstance(row, Mapping) != mappings for row in rows):
        raise PursuitError("distributions that are compared must be all lists or all mappings")
    if mappings:
        outcomes = dict.fromkeys(outcome for row in rows for outcome in row)
        rows = [[row.get(outcome, 0.0) for outcome in outcomes] for row in rows]
    if len(set(map(len, rows))) > 1:
        raise PursuitError("the distributions of one state must have the same number of outcomes")
    return np.array(rows, float)
