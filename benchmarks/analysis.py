"""CPU time of the measures and of the two-predator games."""

from collections.abc import Callable
from functools import partial

from measuring import SEED, cpu_seconds, figure, row, table

from pursuit import evaluate, load_scenario
from pursuit.analysis.scenarios import analyze
from pursuit.repeated import solution_of


def timed(label: str, work: Callable[[], object]) -> None:
    row(label, figure(cpu_seconds(work)))


if __name__ == "__main__":
    table("Work", "CPU seconds")
    for preset in "classic", "herding":
        analyze(load_scenario(preset), samples=2)  # loads the kernels
        timed(f"`analyze {preset}`", partial(analyze, load_scenario(preset)))
    for preset in "leading", "teaching":
        evaluate(preset, "optimal", 1)
        runs = partial(evaluate, preset, "optimal", 10_000, SEED)
        timed(f"10,000 runs of `optimal` in `{preset}`", runs)
    for preset, key, value in (
        ("leading", "size", 12),
        ("leading", "memory", 12),
        ("teaching", "rounds", 20),
    ):
        solving = partial(solution_of, load_scenario(preset, {key: value}))
        timed(f"Solving `{preset}` with `{key}={value}`", solving)
