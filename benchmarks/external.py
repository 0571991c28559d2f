"""What it costs to be an external agent: the time to a first hello, and the time of a step."""

import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from pursuit import PursuitError, load_scenario
from pursuit.containers import Sandbox
from pursuit.containers.entrants import sandboxed
from pursuit.launching.arena import Arena, lineup_for
from pursuit.launching.specs import parse_agent
from pursuit.launching.warming import warm_up
from pursuit.starters import write_starter

SCENARIO = load_scenario("herding")
RUNS = 128
# A tournament's 8 million steps in 10 minutes on two cores leave each worker this much a step.
TARGET_US = 150


def measure(spec):
    lineup = lineup_for(SCENARIO, spec)
    warm_up(SCENARIO, lineup)
    began = time.perf_counter()
    with Arena(lineup) as arena:
        arena.muster(SCENARIO)
        start = time.perf_counter() - began
        arena.play(SCENARIO, "benchmark", np.arange(9))  # batches grow as they succeed
        began = time.perf_counter()
        assert not arena.play(SCENARIO, "benchmark", np.arange(RUNS)).faults
        step = (time.perf_counter() - began) / RUNS / SCENARIO.steps
    return f"starts in {start:4.2f} s, {step * 1e6:4.0f} µs a step (target {TARGET_US})"


def main():
    with tempfile.TemporaryDirectory() as folder:
        for name in "agent.py", "agent.js", "Agent.java", "agent_zmq.py", "agent.c":
            starter = write_starter(Path(folder, name), zmq="zmq" in name)
            if starter.build:
                subprocess.run(starter.build, shell=True)
            for place in "process", "sandbox":
                try:
                    spec = parse_agent(starter.agent)
                    line = measure(sandboxed(spec, Sandbox()) if place == "sandbox" else spec)
                except PursuitError as error:
                    line = f"not measured: {error}"
                print(f"{name:13} {place:8} {line}", flush=True)


if __name__ == "__main__":
    main()
