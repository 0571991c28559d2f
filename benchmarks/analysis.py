"""CPU time of the measures and of the two-predator games: python benchmarks/analysis.py"""

import time
from collections.abc import Callable
from functools import partial

from pursuit import evaluate, load_scenario
from pursuit.analysis.scenarios import analyze
from pursuit.repeated import solution_of


def timed(label: str, work: Callable[[], object]) -> None:
    started = time.process_time()
    work()
    print(f"{label:45} {time.process_time() - started:6.2f} s", flush=True)


if __name__ == "__main__":
    for preset in "classic", "herding", "leading", "teaching":
        analyze(load_scenario(preset), samples=2)  # loads the kernels
        timed(f"analyze {preset}", partial(analyze, load_scenario(preset)))
    for preset in "leading", "teaching":
        evaluate(preset, "optimal", 1)
        timed(f"evaluate {preset}, 10,000 runs", partial(evaluate, preset, "optimal", 10_000))
    for preset, settings in (
        ("leading", {"size": 12}),
        ("leading", {"memory": 12}),
        ("teaching", {"rounds": 20}),
    ):
        timed(f"solve {preset}, {settings}", partial(solution_of, load_scenario(preset, settings)))
