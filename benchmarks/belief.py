"""CPU time of `bayes`'s first belief update: its first view, then the first moves that it sees."""

import time

import numpy as np

from pursuit.agents.baselines import Member
from pursuit.agents.herding.bayes import Bayes
from pursuit.world.batches import Views
from pursuit.world.compiled import Ints
from pursuit.world.draw import draw
from pursuit.world.inline import InlinePlayer
from pursuit.world.loop import Outcome, play_matches
from pursuit.world.scenario import Herding

RUNS = 100


def first_update_ms(scenario: Herding, run: int) -> float:
    spent = []

    class Timed(Bayes):
        def act(self, views: Views) -> Ints:
            start = time.process_time()
            moves = super().act(views)
            spent.append(time.process_time() - start)
            return moves

    players = [InlinePlayer(Timed, False, 1), *(InlinePlayer(Member, True, 1) for _ in range(3))]
    runs = np.array([run])
    play_matches(draw(scenario, "benchmark", runs), players, Outcome(runs, np.zeros(1, np.int64)))
    return 1000 * sum(spent)


def main() -> None:
    first_update_ms(Herding(steps=2), RUNS)  # loads the kernels
    for scenario, target in (
        (Herding(steps=2), 5),
        (Herding(steps=2, tasks=49, role_sets=24, vocabularies=43), 50),
    ):
        candidates = scenario.tasks * scenario.role_sets * scenario.vocabularies * 2
        times = [first_update_ms(scenario, run) for run in range(RUNS)]
        print(
            f"first update over {candidates:,} candidates: median {np.median(times):.2f} ms, "
            f"worst of {RUNS} {max(times):.2f} ms (target {target} ms)"
        )


if __name__ == "__main__":
    main()
