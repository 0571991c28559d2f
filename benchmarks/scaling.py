"""How `pursuit evaluate` grows with runs, the grid and workers: wall time and peak memory."""

import time
from concurrent.futures import ThreadPoolExecutor

from measuring import SEED, Usage, figure, pursuit, row, table

# Each job, with what makes it the usual size and what makes it larger.
JOBS = {
    "`bayes`, 1,000 and 10,000 runs": ("herding --agent bayes --runs", 1000, 10_000),
    "`adhoc` in herding, 20 runs on 7x7 and 21x21": (
        "herding --agent adhoc --runs 20 --set",
        "size=7",
        "size=21",
    ),
    "Classic teams, 10,000 runs on 20x20 and 64x64": (
        "classic --agent member --runs 10000 --set",
        "size=20",
        "size=64",
    ),
    "`adhoc` in classic, 20 runs on 20x20 and 64x64": (
        "classic --agent adhoc --runs 20 --set",
        "size=20",
        "size=64",
    ),
}


def evaluate(arguments: str, seed: str = SEED) -> Usage:
    return pursuit(f"evaluate {arguments} --seed {seed} --no-inference")


def sizes() -> None:
    table("Job", "Usual size", "Larger")
    for label, (job, *endings) in JOBS.items():
        usages = [evaluate(f"{job} {ending}") for ending in endings]
        row(label, *(f"{figure(one.seconds)} s, {one.megabytes:.0f} MB" for one in usages))


def workers(runs: int) -> None:
    """Two unrelated commands, with half of the runs each, show what the cores can give."""
    job = "herding --agent adhoc --runs"
    one, two = (evaluate(f"{job} {runs} --workers {count}").seconds for count in (1, 2))
    start = time.perf_counter()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(evaluate, [f"{job} {runs // 2} --workers 1"] * 2, ["left", "right"]))
    halves = time.perf_counter() - start
    row(
        f"{runs:,}",
        f"{figure(one)} s",
        f"{figure(two)} s",
        f"{one / two:.2f}",
        f"{one / halves:.2f}",
    )


if __name__ == "__main__":
    sizes()
    table("Runs of `adhoc`", "One worker", "Two", "Times as fast (target 1.8)", "Two halves")
    workers(3000)
    workers(8192)
