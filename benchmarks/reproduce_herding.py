"""The time of `pursuit reproduce herding` (1.8 million steps), and of the planner in `adhoc`."""

import os
import subprocess
import sys
import tempfile
import time

import numpy as np

from pursuit.agents.herding.planning.planner import Planner, add_values, planner_of
from pursuit.world.compiled import Floats, Ints, kernel
from pursuit.world.motion import slipping
from pursuit.world.scenario import Herding


def reproduce(runs: int) -> tuple[float, float]:
    """Wall and CPU seconds, workers included."""
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "pursuit", "reproduce", "herding", "--workers", "2"]
        before = os.times()
        subprocess.run(
            [*command, "--runs", str(runs), "--seed", "benchmark", "--out", out],
            check=True,
            capture_output=True,
        )
    _, _, user, system, wall = np.subtract(os.times(), before)
    return wall, user + system


@kernel
def _value_all(planner: Planner, slip: Floats, states: Ints, roles: Ints, values: Floats) -> None:
    for row in range(len(states)):
        add_values(planner, slip, states[row], 0, 0, roles, 1.0, values)


def hypothesis_microseconds() -> float:
    states = np.random.default_rng(0).random((100_000, 49)).argsort()[:, :5].copy()
    planner, slip = planner_of(Herding().rules), slipping(0.2)
    _value_all(planner, slip, states[:1], np.arange(4), np.zeros(5))
    start = time.process_time()
    _value_all(planner, slip, states, np.arange(4), np.zeros(5))
    return (time.process_time() - start) / len(states) * 1e6


def main() -> None:
    reproduce(2)  # compiles, if need be
    wall, cpu = reproduce(1000)
    print(f"reproduce herding, two workers: {wall:.1f} s (target 120), {cpu:.1f} CPU s (target 60)")
    print(f"planner, one hypothesis: {hypothesis_microseconds():.1f} µs (target 3: 32 in 0.1 ms)")


if __name__ == "__main__":
    main()
