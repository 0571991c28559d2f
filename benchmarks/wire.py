"""Steps over the wire, with four agent processes, beside a bare ZeroMQ lockstep loop.

CPU time is summed over every process. Start-up is left out.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import msgpack
import numpy as np
import psutil
import zmq

from pursuit.launching.arena import Arena, Transport
from pursuit.launching.specs import parse_agent
from pursuit.scenarios import load_scenario

SECONDS = 2.0

ECHO = """
import sys, msgpack, zmq
socket = zmq.Context().socket(zmq.DEALER)
socket.connect(sys.argv[1])
socket.send(b"")
while True:
    socket.send(msgpack.packb({"id": msgpack.unpackb(socket.recv())["id"], "move": 4}))
"""

SIDES = """
from pursuit import Move

class Side:
    '''Heads for its seat's side of the prey, and sometimes pauses to let others by.'''

    batch = 1024

    def act(self, seen):
        dx, dy = seen.grid.offset(seen.me, seen.grid.moved(seen.prey, seen.seat))
        if abs(dx) > abs(dy) or (dx and seen.step % 2):
            return Move.RIGHT if dx > 0 else Move.LEFT
        return Move.UP if dy > 0 else Move.DOWN if dy else seen.seat ^ 1
"""


def rates(play: Callable[[], int]) -> tuple[float, float]:
    """Steps a CPU second and steps a second, where `play` returns the steps that it took."""
    children = psutil.Process().children(recursive=True)

    def cpu() -> float:
        return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in children)

    steps, cpu_before, before = 0, cpu(), time.perf_counter()
    while cpu() - cpu_before < SECONDS:
        lap = time.perf_counter() + 0.25
        while time.perf_counter() < lap:
            steps += play()
    return steps / (cpu() - cpu_before), steps / (time.perf_counter() - before)


def bare_loop() -> tuple[float, float]:
    with ExitStack() as stack:
        socket = stack.enter_context(stack.enter_context(zmq.Context()).socket(zmq.ROUTER))
        address = f"tcp://127.0.0.1:{socket.bind_to_random_port('tcp://127.0.0.1')}"
        for _ in range(4):
            echo = stack.enter_context(subprocess.Popen([sys.executable, "-c", ECHO, address]))
            stack.callback(echo.kill)
        peers, ids = [socket.recv_multipart()[0] for _ in range(4)], count()

        def step() -> int:
            seen = {"id": next(ids), "predators": [[0, 1], [2, 3], [4, 0], [1, 1]], "prey": [3, 3]}
            for peer in peers:
                socket.send_multipart([peer, msgpack.packb(seen)])
            for _ in peers:
                msgpack.unpackb(socket.recv_multipart()[1])
            return 1

        return rates(step)


def matches(agent: str, transport: Transport, batch: int) -> tuple[float, float]:
    scenario, starts = load_scenario("classic"), count(0, batch)
    with Arena([parse_agent(agent)] * 4, transport) as arena:
        arena.muster(scenario)

        def play(runs: int = batch) -> int:
            outcome = arena.play(scenario, "benchmark", np.arange(runs) + next(starts))
            assert not outcome.faults
            return int(outcome.scores.sum())

        play(100)  # loads every team's kernels, and lets batches grow
        return rates(play)


def resident_mb(agent: str) -> float:
    scenario = load_scenario("classic")
    with Arena([parse_agent(agent)] * 4, "zmq") as arena:
        arena.play(scenario, "benchmark", np.arange(100))
        return psutil.Process(arena.processes[0].pid).memory_info().rss / 1e6


def main() -> None:
    per_cpu, per_second = bare_loop()
    print(f"bare loop: {per_cpu:,.0f} steps a CPU second, {per_second:,.0f} a second")
    with TemporaryDirectory() as folder:
        file = Path(folder, "sides.py")
        file.write_text(SIDES)
        for name, agent, transport in (
            ("built-in members, ZeroMQ", "member", "zmq"),
            ("SDK agents, ZeroMQ", str(file), "zmq"),
            ("SDK agents, JSON lines", str(file), "auto"),
        ):
            one, _ = matches(agent, transport, 1)
            print(f"{name}, one match: {one:,.0f} steps a CPU second,", end=" ")
            print(f"{one / per_cpu:.0%} of the bare loop (target 50%)")
            many_per_cpu, many = matches(agent, transport, 1024)
            print(f"{name}, many: {many:,.0f} steps a second ({many_per_cpu:,.0f} a CPU", end=" ")
            print(f"second), {many / per_second:.1f} times the bare loop (target 10)")
        print(f"an SDK agent's process: {resident_mb(str(file)):.0f} MB (target 40)")


if __name__ == "__main__":
    main()
