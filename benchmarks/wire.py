"""Steps over the wire, with four agent processes, beside a bare ZeroMQ lockstep loop and Pelita.

CPU time is summed over every process. Start-up is left out.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import msgpack
import numpy as np
import psutil
import zmq
from measuring import SEED, figure, row, table
from pelita import game, maze_generator, player

from pursuit.launching.arena import Arena, Transport
from pursuit.launching.specs import parse_agent
from pursuit.scenarios import load_scenario

LAPS, LAP_SECONDS = 8, 0.25
MANY = 1024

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

    def act(self, seen):
        dx, dy = seen.grid.offset(seen.me, seen.grid.moved(seen.prey, seen.seat))
        if abs(dx) > abs(dy) or (dx and seen.step % 2):
            return Move.RIGHT if dx > 0 else Move.LEFT
        return Move.UP if dy > 0 else Move.DOWN if dy else seen.seat ^ 1
"""


class Contender(NamedTuple):
    play: Callable[[int], int]  # given a number of matches, returns the steps that it took
    processes: list[psutil.Process]

    def others_cpu(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.processes)


class Rate(NamedTuple):
    a_cpu_second: float
    a_second: float


def race(contenders: Sequence[Contender], matches: int) -> list[Rate]:
    """They take turns in short laps, so that a change in the machine's speed meets them all."""
    steps, wall = np.zeros((2, len(contenders)))
    cpu = -np.array([contender.others_cpu() for contender in contenders])
    for _ in range(LAPS):
        for number, contender in enumerate(contenders):
            start, start_cpu = time.perf_counter(), time.process_time()
            while (lap := time.perf_counter() - start) < LAP_SECONDS:
                steps[number] += contender.play(matches)
            wall[number] += lap
            cpu[number] += time.process_time() - start_cpu
    cpu += [contender.others_cpu() for contender in contenders]
    return list(map(Rate, steps / cpu, steps / wall))


@contextmanager
def bare_loop() -> Iterator[Contender]:
    with ExitStack() as stack:
        socket = stack.enter_context(stack.enter_context(zmq.Context()).socket(zmq.ROUTER))
        address = f"tcp://127.0.0.1:{socket.bind_to_random_port('tcp://127.0.0.1')}"
        echoes = []
        for _ in range(4):
            echo = stack.enter_context(subprocess.Popen([sys.executable, "-c", ECHO, address]))
            stack.callback(echo.kill)
            echoes.append(psutil.Process(echo.pid))
        peers, ids = [socket.recv_multipart()[0] for _ in range(4)], count()

        def step(_: int) -> int:
            seen = {"id": next(ids), "predators": [[0, 1], [2, 3], [4, 0], [1, 1]], "prey": [3, 3]}
            for peer in peers:
                socket.send_multipart([peer, msgpack.packb(seen)])
            for _ in peers:
                msgpack.unpackb(socket.recv_multipart()[1])
            return 1

        yield Contender(step, echoes)


@contextmanager
def ours(agent: str, transport: Transport, size: int = 5) -> Iterator[Contender]:
    scenario = load_scenario("classic", {"size": size})
    with Arena([parse_agent(agent)] * 4, transport) as arena:
        arena.muster(scenario)
        played = 0

        def play(matches: int) -> int:
            nonlocal played
            outcome = arena.play(scenario, SEED, np.arange(played, played := played + matches))
            assert not outcome.faults
            return int(outcome.scores.sum())

        play(600)  # loads every team's kernels, and lets batches grow
        yield Contender(play, [psutil.Process(one.pid) for one in arena.processes.values()])


@contextmanager
def pelita() -> Iterator[Contender]:
    """In one of its rounds, as in our step, all four bots move."""
    still, before = player.__path__[0] + "/StoppingPlayer.py", set(psutil.Process().children())
    layout = maze_generator.generate_maze(rng=1)
    state = game.setup_game([still] * 2, layout_dict=layout, max_rounds=10**6, print_result=False)

    def play_round(_: int) -> int:
        nonlocal state
        for _ in range(4):
            state = game.play_turn(state)
        return 1

    yield Contender(play_round, list(set(psutil.Process().children()) - before))
    state["max_rounds"] = state["round"]
    while not state["gameover"]:
        state = game.play_turn(state)


def beside_the_floor(sdk_agent: str) -> None:
    kinds: dict[str, tuple[str, Transport]] = {
        "SDK, ZeroMQ": (sdk_agent, "zmq"),
        "SDK, JSON lines": (sdk_agent, "auto"),
        "Built in, ZeroMQ": ("member", "zmq"),
    }
    with ExitStack() as stack:
        contenders = [stack.enter_context(bare_loop())]
        contenders += [stack.enter_context(ours(*kind)) for kind in kinds.values()]
        (floor, *ones), (floor_again, *manys) = race(contenders, 1), race(contenders, MANY)
        megabytes = contenders[1].processes[0].memory_info().rss / 1e6
    table(
        "Agents",
        "One match: steps a CPU second",
        "Of the floor (target 50%)",
        "Many matches: steps a second",
        "Times the floor (target 10)",
    )
    row("The floor", figure(floor.a_cpu_second), "", figure(floor_again.a_second), "")
    for name, (one, _), (_, many) in zip(kinds, ones, manys):
        share, times = one / floor.a_cpu_second, many / floor_again.a_second
        row(name, figure(one), f"{share:.0%}", figure(many), figure(times))
    table("Also", "Measured", "Target")
    row("An SDK agent's process, after those batches", f"{megabytes:.0f} MB", "40 MB")


def beside_pelita() -> None:
    with ours("member", "zmq", size=10) as built_in, pelita() as peer:
        (mine, _), (theirs, _) = race([built_in, peer], 1)
    measured = f"{figure(mine)} steps a CPU second: {figure(mine / theirs)} times Pelita's"
    row("Built in, one match on 10x10", f"{measured} {figure(theirs)}", "2 times")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        (file := Path(folder, "sides.py")).write_text(SIDES)
        beside_the_floor(str(file))
    beside_pelita()
