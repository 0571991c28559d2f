"""CPU time of the classic game through `evaluate`, beside Samuel Barrett's C++ simulator.

By default the peer's figures are those recorded below, from an idle AMD EPYC. For a comparison on
this machine, give --peer a command. It is run as `COMMAND TEAM SIZE [ROLLOUTS]`, and must print the
CPU seconds of a world step or, given rollouts, of a decision of the MCTS agent.
"""

import argparse
import shlex
import subprocess
import time

from measuring import SEED, row, span, table

from pursuit.agents.classic.library import PAPERS_TEAMS
from pursuit.evaluation import evaluate
from pursuit.world.scenario import Classic

STEPS_A_SECOND = {
    5: (1115e3, 784e3, 196e3, 583e3),
    10: (1174e3, 820e3, 124e3, 379e3),
    20: (1192e3, 843e3, 75e3, 274e3),
}
SECONDS_A_DECISION = {5: (0.047, 0.070, 0.084, 0.052), 20: (0.315, 0.414, 0.387, 0.443)}
UNITS = {"µs": 1e6, "ms": 1e3}


def seconds_a_step(agent: str, team: str, size: int, runs: int) -> float:
    scenario = Classic(size=size, team=(team,))
    evaluate(scenario, agent, 1, "loads the kernels")
    start = time.process_time()
    [result] = evaluate(scenario, agent, runs, SEED, inference=False).results
    return (time.process_time() - start) / (result.mean * runs)


def peers_seconds(command: str | None, team: str, size: int, searching: bool) -> float:
    if command:
        arguments = [*shlex.split(command), team, str(size), *["1000"] * searching]
        return float(subprocess.run(arguments, capture_output=True, check=True).stdout)
    column = PAPERS_TEAMS.index(team)
    return SECONDS_A_DECISION[size][column] if searching else 1 / STEPS_A_SECOND[size][column]


def report(work: str, ours: list[float], peers: list[float], unit: str, target: int) -> None:
    """Each list has an entry for each of the paper's teams."""
    times = span([theirs / own for own, theirs in zip(ours, peers)])
    row(work, f"{span([own * UNITS[unit] for own in ours])} {unit}", times, target)


def world_steps(peer: str | None) -> None:
    for size in STEPS_A_SECOND:
        runs = 131_072 if size == 5 else 32_768
        ours = [seconds_a_step("member", team, size, runs) for team in PAPERS_TEAMS]
        peers = [peers_seconds(peer, team, size, False) for team in PAPERS_TEAMS]
        report(f"A world step, {size}x{size}", ours, peers, "µs", 5)


def decisions(peer: str | None) -> None:
    for size in SECONDS_A_DECISION:
        peers = [peers_seconds(peer, team, size, True) for team in PAPERS_TEAMS]
        for agent in "mcts", "adhoc":
            runs = 32 if size == 5 else 4
            ours = [seconds_a_step(agent, team, size, runs) for team in PAPERS_TEAMS]
            report(f"An `{agent}` decision, {size}x{size}", ours, peers, "ms", 10)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", metavar="COMMAND")
    peer = parser.parse_args().peer
    table("In classic", "Ours", f"Times as fast as {'C++' if peer else 'recorded C++'}", "Target")
    world_steps(peer)
    decisions(peer)
