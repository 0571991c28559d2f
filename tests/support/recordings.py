"""Recordings of real runs, played inline."""

import numpy as np

from pursuit import Belief, Move
from pursuit.launching.arena import Arena, lineup_for
from pursuit.launching.specs import parse_agent
from pursuit.recording import read_recording
from pursuit.recording.recorder import Recorder
from pursuit.recording.sinks import FileSink
from pursuit.scenarios import load_scenario


def play_into(sinks, agent="member", scenario="herding", seed="dev", label=None, **settings):
    """Returns the outcome, and the steps as any other watcher got them."""
    scenario, spec, steps = load_scenario(scenario, settings), parse_agent(agent), []
    with Arena(lineup_for(scenario, spec)) as arena:
        recorder = Recorder(scenario, seed, 0, [label or spec.label], sinks, steps.append)
        outcome = arena.play(scenario, seed, np.array([0]), recorder)
        recorder.finish(outcome)
    return outcome, steps


def recorded(path, *arguments, **settings):
    play_into([FileSink(path)], *arguments, **settings)
    return read_recording(path)


def believer(**parts):
    """An agent that stands still, and always publishes the same belief."""

    class Believer:
        def act(self, seen):
            return Move.STAY

        def belief(self):
            return Belief(**parts)

    return Believer
