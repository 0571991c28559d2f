"""What it costs to be an external agent: the time to a first hello, and the time of a step."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from measuring import SEED, figure, row, table

from pursuit import PursuitError, load_scenario
from pursuit.containers import Sandbox
from pursuit.containers.entrants import sandboxed
from pursuit.launching.arena import Arena, lineup_for
from pursuit.launching.specs import AgentSpec, parse_agent
from pursuit.launching.warming import warm_up
from pursuit.starters import write_starter

SCENARIO = load_scenario("herding")
RUNS = 128
STARTERS = {
    "Python SDK": "agent.py",
    "JavaScript": "agent.js",
    "Java": "Agent.java",
    "Python, raw ZeroMQ": "agent_zmq.py",
    "C": "agent.c",
}


def measure(spec: AgentSpec) -> tuple[str, str]:
    lineup = lineup_for(SCENARIO, spec)
    warm_up(SCENARIO, lineup)
    began = time.perf_counter()
    with Arena(lineup) as arena:
        arena.muster(SCENARIO)
        start = time.perf_counter() - began
        arena.play(SCENARIO, SEED, np.arange(40))  # batches grow as they succeed
        began = time.perf_counter()
        assert not arena.play(SCENARIO, SEED, np.arange(40, 40 + RUNS)).faults
        step = (time.perf_counter() - began) / RUNS / SCENARIO.steps
    return f"{start:.2f} s", f"{figure(step * 1e6)} µs"


def attempt(agent: str, in_sandbox: bool) -> tuple[str, str]:
    try:
        spec = parse_agent(agent)
        return measure(sandboxed(spec, Sandbox()) if in_sandbox else spec)
    except PursuitError as error:
        print(f"Skipped: {error}", file=sys.stderr)
        return "skipped", ""


if __name__ == "__main__":
    table("Starter", "Starts in", "A step", "In the sandbox: starts in", "A step")
    with tempfile.TemporaryDirectory() as folder:
        for label, name in STARTERS.items():
            starter = write_starter(Path(folder, name), zmq="zmq" in name)
            if starter.build:
                subprocess.run(starter.build, shell=True)
            row(label, *attempt(starter.agent, False), *attempt(starter.agent, True))
