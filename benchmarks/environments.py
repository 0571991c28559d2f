"""Joint steps a CPU second of our environments and their peers', with random moves and resets."""

import time
from collections.abc import Callable
from itertools import cycle, islice
from typing import Any

import posggym
from measuring import cpu_seconds, figure, row, table
from pettingzoo.sisl import pursuit_v6

from pursuit.adapters.parallel import PursuitParallelEnv
from pursuit.adapters.single import PursuitEnv


def steps_a_second(env: Any, sample: Callable[[], Any], over: Callable[[Any], bool]) -> float:
    env.reset(seed=1)
    actions = cycle([sample() for _ in range(5000)])
    env.step(next(actions))
    steps, start = 0, time.process_time()
    while (spent := time.process_time() - start) < 1:
        for action in islice(actions, 100):
            if over(env.step(action)):
                env.reset()
        steps += 100
    return steps / spent


def parallel(env: Any) -> float:
    def sample() -> dict[str, Any]:
        return {name: env.action_space(name).sample() for name in env.possible_agents}

    return steps_a_second(env, sample, lambda _: not env.agents)


def single(env: PursuitEnv) -> float:
    return steps_a_second(env, env.action_space.sample, lambda step: step[2] or step[3])


def predator_prey() -> float:
    env = posggym.make("PredatorPrey-v0", grid="10x10", num_predators=4, num_prey=1)

    def sample() -> dict[str, Any]:
        return {name: space.sample() for name, space in env.action_spaces.items()}

    return steps_a_second(env, sample, lambda step: step[4])


def reset_microseconds(env: Any) -> str:
    return figure(1000 * cpu_seconds(lambda: [env.reset() for _ in range(1000)]))


if __name__ == "__main__":
    table("Environment", "Steps a CPU second", "A reset, in µs", "Ours is", "Target")
    ours = parallel(env := PursuitParallelEnv("classic", {"size": 10}))
    row("PettingZoo, `classic` 10x10", figure(ours), reset_microseconds(env), "", "50,000")
    theirs = pursuit_v6.parallel_env(x_size=7, y_size=7, n_pursuers=4, n_evaders=1)
    for name, peer, target in (
        ("POSGGym's predator-prey, 10x10", predator_prey(), 2),
        ("PettingZoo's own pursuit, 7x7", parallel(theirs), 30),
    ):
        row(name, figure(peer), "", f"{figure(ours / peer)} times", f"{target} times")
    for name, env, measure in (
        ("PettingZoo, `herding-full`", PursuitParallelEnv("herding-full"), parallel),
        ("Gymnasium, `classic`", PursuitEnv("classic"), single),
        ("Gymnasium, `herding`", PursuitEnv("herding"), single),
    ):
        row(name, figure(measure(env)), reset_microseconds(env), "", "")
