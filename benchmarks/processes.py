"""One match at a time, each player in a process, beside Pelita. Start-up is left out."""

import time

import numpy as np
import psutil
from pelita import game, maze_generator, player

from pursuit import load_scenario
from pursuit.launching.arena import Arena, lineup_for
from pursuit.launching.specs import parse_agent


def cpu_seconds() -> float:
    children = psutil.Process().children(recursive=True)
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in children)


def ours() -> float:
    scenario = load_scenario("classic", {"size": 10})
    with Arena(lineup_for(scenario, parse_agent("member")), "zmq") as arena:
        arena.play(scenario, "warm", np.arange(40))
        start = cpu_seconds()
        steps = sum(arena.play(scenario, "benchmark", np.array([r])).scores[0] for r in range(200))
        return float(steps / (cpu_seconds() - start))


def pelita() -> float:
    """Rounds a CPU second: in a round, as in our step, all four bots move."""
    still = player.__path__[0] + "/StoppingPlayer.py"
    state = game.setup_game(
        [still, still],
        layout_dict=maze_generator.generate_maze(rng=1),
        max_rounds=1000,
        print_result=False,
    )
    start = cpu_seconds()
    for _ in range(4 * 900):
        state = game.play_turn(state)
    spent = cpu_seconds() - start
    while not state["gameover"]:
        state = game.play_turn(state)
    return 900 / spent


if __name__ == "__main__":
    mine, theirs = ours(), pelita()
    print(f"classic 10x10, four processes  {mine:6,.0f} steps a CPU second")
    print(f"Pelita, two processes {theirs:15,.0f}; ours is {mine / theirs:.1f} times; target 2")
