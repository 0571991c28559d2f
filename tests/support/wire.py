"""Agents, processes and waits for the tests of the wire."""

import shlex
import subprocess
import sys
import textwrap
import time
from contextlib import contextmanager, suppress

import numpy as np
import psutil

from pursuit.launching.arena import Arena, lineup_for
from pursuit.launching.specs import parse_agent
from pursuit.scenarios import load_scenario
from support import saboteur

PATIENT = 120
"""Seconds to wait for what must happen. Only a failing test waits that long."""


def herding(**settings):
    """A few steps with speech, and deadlines that only a broken agent misses."""
    return load_scenario("herding", {"steps": 6, "deadline": 60, "startup": PATIENT} | settings)


def sabotage(wire, *arguments):
    return f"{wire}:{shlex.join([sys.executable, '-I', saboteur.__file__, *map(str, arguments)])}"


def written(path, source):
    path.write_text(textwrap.dedent(source))
    return str(path)


def play(agent, scenario=None, runs=1, watcher=None):
    scenario = scenario or herding()
    with Arena(lineup_for(scenario, parse_agent(agent))) as arena:
        arena.muster(scenario)
        return arena.play(scenario, "dev", np.arange(runs), watcher)


def own_moves(step):
    """Per match: the move that the world took for player 0, and the saboteur's right one."""
    briefings = step.drawn.briefings(0, False)
    return [
        (moves[briefings.seats[match]], saboteur.right_move(briefings.keys[match], step.step))
        for match, moves in zip(step.matches, step.moves)
    ]


def eventually(condition):
    due = time.monotonic() + PATIENT
    while not (result := condition()):
        assert time.monotonic() < due, "it never happened"
        time.sleep(0.05)
    return result


def running(processes):
    def runs(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return list(filter(runs, processes))


def descendants(pid=None):
    return set(running(psutil.Process(pid).children(recursive=True)))


@contextmanager
def started(*arguments, **options):
    """A `pursuit` command in the background, killed at the end if it is still there."""
    command = [sys.executable, "-P", "-m", "pursuit", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def line_with(text, process):
    return next(line for line in process.stderr if text in line)
