"""What the herding paper plots step by step: captures so far, and the time of the tested agent."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from time import thread_time
from typing import NamedTuple

import numpy as np

from pursuit.agents.built_in import Recipe
from pursuit.agents.catalogue import BUILT_INS
from pursuit.launching.arena import lineup_for, play_scenario
from pursuit.launching.specs import parse_agent
from pursuit.launching.warming import warm_up
from pursuit.launching.workers import shared_out
from pursuit.scenarios import load_scenario
from pursuit.world.batches import Views
from pursuit.world.compiled import Floats, Ints
from pursuit.world.inline import InlinePlayer

_PARCEL = 250  # runs


class Curve(NamedTuple):
    scores: Ints  # [run]
    mean: Floats  # [steps played]: the captures so far
    stderr: Floats
    seconds: Floats  # [step]: the mean CPU time that the agent takes to learn and move


class _Parcel(NamedTuple):
    scenario: str
    agent: str
    seed: str
    runs: range


class _Sums(NamedTuple):
    """All but the scores are sums over a parcel's runs."""

    scores: Ints
    captures: Ints
    squares: Ints
    seconds: Floats


def play(seated: Sequence[tuple[str, str]], seed: str, runs: int, workers: int) -> Iterator[Curve]:
    """The curve of each (scenario, built-in agent), on the runs that `evaluate` would play."""
    shares = [range(runs)[start : start + _PARCEL] for start in range(0, runs, _PARCEL)]
    parcels = [_Parcel(*pair, seed, share) for pair in seated for share in shares]

    def warm_all() -> None:
        for pair in seated:
            _warm_up(*pair)

    with shared_out(_play, parcels, workers, warm_all) as played:
        for _ in seated:
            yield _curve(list(islice(played, len(shares))))


def _curve(parts: Sequence[_Sums]) -> Curve:
    scores, *sums = zip(*parts)
    runs = sum(map(len, scores))
    mean, square, seconds = (np.sum(one, axis=0) / runs for one in sums)
    stderr = np.sqrt((square - mean**2).clip(0) / (runs - 1))
    return Curve(np.concatenate(scores), mean, stderr, seconds)


def _warm_up(name: str, agent: str) -> None:
    scenario = load_scenario(name)
    warm_up(scenario, lineup_for(scenario, parse_agent(agent)))


def _play(parcel: _Parcel) -> _Sums:
    _warm_up(parcel.scenario, parcel.agent)  # or loading would be timed as the first step
    scenario, runs = load_scenario(parcel.scenario), np.array(parcel.runs)
    tested, *members = (_Timed(agent, len(runs)) for agent in (parcel.agent, *["member"] * 3))
    caught = [np.zeros(len(runs), bool)]
    outcome = play_scenario(
        scenario, parcel.seed, runs, [tested, *members], lambda step: caught.append(step.captured)
    )
    so_far = np.cumsum(caught, axis=0)
    squares = (so_far**2).sum(axis=1)
    return _Sums(outcome.scores, so_far.sum(axis=1), squares, np.array(tested.seconds))


class _Timed(InlinePlayer):
    def __init__(self, agent: str, runs: int) -> None:
        super().__init__(Recipe(agent, {}), BUILT_INS[agent].member, runs)
        self.seconds: list[float] = []

    def act(self, views: Views, watching: bool) -> Callable[[], Ints]:
        started = thread_time()
        moves = super().act(views, watching)()
        self.seconds.append(thread_time() - started)
        return lambda: moves

    def beliefs(self) -> None:
        """Nobody reads them, and writing them out costs more than the playing."""
