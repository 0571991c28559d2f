"""CPU time of a decision by `adhoc` in herding, speaking included, alone and in a batch."""

import time
from collections.abc import Callable

import numpy as np

from pursuit.agents.baselines import Member
from pursuit.agents.herding.adhoc import AdHoc
from pursuit.world.batches import Views
from pursuit.world.compiled import Ints
from pursuit.world.draw import draw
from pursuit.world.inline import InlinePlayer
from pursuit.world.loop import Outcome, play_matches
from pursuit.world.scenario import Herding

TARGET_MS = 2


def decision_ms(scenario: Herding, matches: int) -> float:
    spent = []

    def timed(answer: Callable[[Views], Ints], views: Views) -> Ints:
        start = time.process_time()
        answers = answer(views)
        spent.append(time.process_time() - start)
        return answers

    class Timed(AdHoc):
        def speak(self, views: Views) -> Ints:
            return timed(super().speak, views)

        def act(self, views: Views) -> Ints:
            return timed(super().act, views)

    runs = np.arange(matches)
    players = [InlinePlayer(Timed, False, matches)]
    players += [InlinePlayer(Member, True, matches) for _ in range(3)]
    play_matches(draw(scenario, "benchmark", runs), players, Outcome(runs, np.zeros_like(runs)))
    return 1000 * sum(spent) / (matches * scenario.steps)


def main() -> None:
    decision_ms(Herding(steps=2), 1)  # loads the kernels
    for label, scenario, matches in (
        ("herding, one match", Herding(steps=2000), 1),
        ("herding, 128 matches", Herding(), 128),
        ("no list, 128 matches", Herding(candidates=None), 128),
        ("full sight, 128 matches", Herding(sight=None, messages=False), 128),
        ("32x32, 8 matches", Herding(size=32), 8),
    ):
        print(f"{label}: {decision_ms(scenario, matches):.3f} ms a decision (target {TARGET_MS})")


if __name__ == "__main__":
    main()
