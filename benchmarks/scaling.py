"""How `pursuit evaluate` grows with workers, runs and the grid: wall time and peak memory."""

import os
import subprocess
import sys
import time

SIZES = [
    "herding --agent bayes --runs 1000",
    "herding --agent bayes --runs 10000",
    "herding --agent adhoc --runs 20",
    "herding --agent adhoc --runs 20 --set size=21",
    "herding --agent bayes --runs 20 --set size=21",
    "classic --agent member --runs 10000 --set size=20",
    "classic --agent member --runs 10000 --set size=64",
    "classic --agent adhoc --runs 20 --set size=20",
    "classic --agent adhoc --runs 20 --set size=64",
]
SHARED = "herding --agent adhoc --runs 8192"


def measure(arguments: str) -> tuple[float, float]:
    command = [sys.executable, "-m", "pursuit", "evaluate", "--seed", "benchmark", "--no-inference"]
    start = time.perf_counter()
    process = subprocess.Popen([*command, *arguments.split()], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"evaluate {arguments} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


if __name__ == "__main__":
    for agent in "bayes", "adhoc":
        measure(f"herding --agent {agent} --runs 1")  # compiles, if need be
    measure("classic --agent adhoc --runs 20")
    for arguments in SIZES:
        wall, megabytes = measure(arguments)
        print(f"{arguments:52} {wall:6.1f} s {megabytes:6.0f} MB", flush=True)
    one, two = (measure(f"{SHARED} --workers {workers}")[0] for workers in (1, 2))
    print(f"{SHARED}: {one:.1f} s, and {one / two:.2f} times as fast on two workers; target 1.8")
