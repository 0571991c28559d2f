"""The paper's experiments from end to end, and what the two newcomers' thinking costs."""

import time
from tempfile import TemporaryDirectory

import numpy as np
from measuring import SEED, figure, pursuit, row, table

from pursuit.agents.baselines import Member
from pursuit.agents.built_in import Recipe
from pursuit.world.batches import Briefings, Views
from pursuit.world.compiled import Ints
from pursuit.world.draw import draw
from pursuit.world.inline import InlinePlayer
from pursuit.world.loop import Outcome, play_matches
from pursuit.world.scenario import Herding


def thinking_ms(name: str, scenario: Herding, runs: Ints) -> float:
    """The CPU time of the newcomer's symbols and moves, in one batch."""
    spent = []

    class Timed:
        def __init__(self, briefings: Briefings) -> None:
            self._agent = Recipe(name, {})(briefings)

        def speak(self, views: Views) -> Ints:
            return self._timed("speak", views)

        def act(self, views: Views) -> Ints:
            return self._timed("act", views)

        def _timed(self, method: str, views: Views) -> Ints:
            start = time.process_time()
            answers = getattr(self._agent, method)(views)
            spent.append(time.process_time() - start)
            return answers

    team = [InlinePlayer(Member, True, len(runs)) for _ in range(3)]
    players = [InlinePlayer(Timed, False, len(runs)), *team]
    play_matches(draw(scenario, SEED, runs), players, Outcome(runs, np.zeros_like(runs)))
    return 1000 * sum(spent)


def reproduction() -> None:
    with TemporaryDirectory() as out:
        usage = pursuit(f"reproduce herding --workers 2 --runs 1000 --seed {SEED} --out", out)
    measured = f"{figure(usage.cpu_seconds)} CPU s; {figure(usage.seconds)} s on two workers"
    row("`pursuit reproduce herding`, 1.8 million steps", measured, "60 CPU s")


def first_update(scenario: Herding, target: str) -> None:
    """Two steps: the first view, and then the first moves that `bayes` sees."""
    _, *times = (thinking_ms("bayes", scenario, np.array([run])) for run in range(101))
    candidates = scenario.tasks * scenario.role_sets * scenario.vocabularies * 2
    measured = f"{figure(np.median(times))} ms (worst of 100: {figure(max(times))})"
    row(f"The first belief update of `bayes`, {candidates:,} candidates", measured, target)


def decision(label: str, scenario: Herding, matches: int) -> None:
    each = thinking_ms("adhoc", scenario, np.arange(matches)) / (matches * scenario.steps)
    row(f"An `adhoc` decision, {label}", f"{figure(each)} ms", "2 ms")


if __name__ == "__main__":
    table("In herding", "Measured", "Target")
    reproduction()
    first_update(Herding(steps=2), "5 ms")
    first_update(Herding(steps=2, tasks=49, role_sets=24, vocabularies=43), "50 ms")
    thinking_ms("adhoc", Herding(steps=2), np.arange(1))  # loads the kernels
    decision("alone", Herding(steps=2000), 1)
    decision("in a batch of 128", Herding(), 128)
    decision("the same with no list", Herding(candidates=None), 128)
    decision("on 32x32", Herding(size=32), 8)
