"""Helpers for the herding agents' tests."""

import numpy as np

from pursuit.agents.baselines import Member
from pursuit.world.draw import draw
from pursuit.world.inline import InlinePlayer
from pursuit.world.loop import play_matches, play_runs


def scores(scenario, agent, runs, *, member=False, seed="dev", batch=256, watcher=None):
    """Play `agent` inline beside three members."""
    players = [InlinePlayer(agent, member, batch)]
    players += [InlinePlayer(Member, True, batch) for _ in range(3)]

    def play(outcome):
        play_matches(draw(scenario, seed, outcome.runs), players, outcome, watcher)

    return play_runs(scenario, np.arange(runs), players, play).scores


def history(scenario, agent, runs, seed="dev"):
    """Every `Step` of one batch, with the beliefs of the agent under test."""
    steps = []
    scores(scenario, agent, runs, seed=seed, watcher=steps.append)
    return steps


def skipping(agent, missed):
    """An agent that is not shown the `missed` steps, and stays put in them."""

    class Skipping(agent):
        def act(self, views):
            return np.full(len(views.matches), 4) if views.step in missed else super().act(views)

    return Skipping
