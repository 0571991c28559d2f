"""Classic states from cells, and single matches played inline."""

import numpy as np

from pursuit.agents.baselines import Member
from pursuit.protocols.briefing import Rules
from pursuit.protocols.grid import Grid
from pursuit.world.draw import draw
from pursuit.world.inline import InlinePlayer
from pursuit.world.loop import play_matches, play_runs


def rules_of(width=5, height=None, game="classic", **others):
    return Rules(game=game, grid=Grid(width, height or width), steps=10_000, **others)


def state_of(grid, *cells):
    return np.array([grid.number(cell) for cell in cells])


def random_states(grid, count, movers=5):
    rng = np.random.default_rng(0)
    return np.array([rng.choice(grid.area, movers, replace=False) for _ in range(count)])


def play_inline(scenario, agent, runs, batch=4, watcher=None):
    """The scores of `agent`, a function from briefings to a BatchAgent."""
    players = [
        InlinePlayer(agent, False, batch),
        *(InlinePlayer(Member, True, batch) for _ in "abc"),
    ]

    def play_batch(outcome):
        play_matches(draw(scenario, "dev", outcome.runs), players, outcome, watcher)

    return play_runs(scenario, np.arange(runs), players, play_batch).scores


def last_beliefs(scenario, agent, runs):
    """What the agent last published about the team in each run."""
    found = {}

    def watch(step):
        teams = [belief.team for belief in step.beliefs[0]]
        found.update(zip(step.drawn.runs[step.matches].tolist(), teams))

    play_inline(scenario, agent, runs, watcher=watch)
    return list(found.values())
