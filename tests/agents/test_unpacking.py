"""Behind the wire, a built-in agent's arrays are written over at every request."""

import numpy as np
import pytest

from pursuit import load_scenario
from pursuit.agents.baselines import Member
from pursuit.agents.built_in import Batched, Recipe
from pursuit.agents.unpacking import Unpacker
from pursuit.launching.loopback import Loopback
from pursuit.world.draw import draw
from pursuit.world.exchange import Exchange
from pursuit.world.inline import InlinePlayer
from pursuit.world.loop import Outcome, play_matches
from pursuit.world.matches import Matches
from pursuit.world.remote import RemotePlayer

RUNS = np.arange(3)


@pytest.mark.parametrize("game", ["classic", "herding"])
def test_unpacking_undoes_listing_as_matches_end_or_are_reset(game):
    drawn = draw(load_scenario(game, {"steps": 40}), "dev", np.arange(30))
    matches, unpack = Matches(drawn), Unpacker(drawn.scenario.rules)
    team = [Member(drawn.briefings(player, True)) for player in range(4)]

    def answers(method):
        seen = [matches.observe(player) for player in range(4)]
        again = unpack(seen[0].listed(drawn.scenario.grid, drawn.seats[0].tolist()))
        assert all(map(np.array_equal, again, seen[0]))
        return np.array([getattr(member, method)(views) for member, views in zip(team, seen)])

    captures = 0
    while not matches.done:
        if matches.rules.messages:
            matches.broadcast(answers("speak"))
        captures += matches.move(answers("act")).sum()
    assert captures > 5


@pytest.mark.parametrize(
    ("game", "name"),
    [("herding", "adhoc"), ("herding", "bayes"), ("classic", "adhoc"), ("classic", "mcts")],
)
def test_an_agent_that_remembers_plays_as_it_does_inline(game, name):
    scenario = load_scenario(game, {"steps": 15, "deadline": "none", "startup": "none"})

    def moves_of(player):
        moves, team = [], [InlinePlayer(Member, True, len(RUNS)) for _ in range(3)]
        for seed in "first", "second":
            outcome, drawn = Outcome(RUNS, np.zeros_like(RUNS)), draw(scenario, seed, RUNS)
            play_matches(drawn, [player, *team], outcome, lambda s: moves.append(s.moves.tolist()))
        return moves

    link = Loopback(Batched(Recipe(name, {})), 0)
    remote = RemotePlayer(Exchange(), link, 0, member=False, built_in=True)
    remote.limit(scenario)

    assert moves_of(remote) == moves_of(InlinePlayer(Recipe(name, {}), False, len(RUNS)))
