"""A newcomer's frames depend on the public history, and on nothing else."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from pursuit import Move, evaluate, load_scenario
from pursuit.agents.responder import Individuals
from pursuit.launching.loopback import Loopback
from pursuit.protocols.briefing import Secret
from pursuit.protocols.messages import encode
from pursuit.world import matches
from pursuit.world.chance import run_keys
from pursuit.world.draw import draw
from pursuit.world.exchange import Exchange
from pursuit.world.loop import Outcome, play_matches
from pursuit.world.remote import RemotePlayer

SEED = "273490187234091872340918723409187234"
RUN = np.arange(1)
# The predators keep to one corner, so that the far one is out of everybody's sight for 3 steps.
PREDATORS = [0, 1, 15, 16]
UNSEEN = [7 * 15 + 7, 8 * 15 + 7, 6 * 15 + 9]


class Still:
    def speak(self, seen):
        return -1

    def act(self, seen):
        return Move.STAY


class Tapped(Loopback):
    def __init__(self, player):
        super().__init__(Individuals(Still), player)
        self.frames = []

    def send(self, player, message):
        self.frames.append(encode(message))
        super().send(player, message)


def frames_to(player, drawn, prey, monkeypatch):
    def begin(physics, arrays, over):
        arrays.states[0] = [*PREDATORS, prey]

    monkeypatch.setattr(matches, "_begin", begin)
    links = [Tapped(number) for number in range(4)]
    players = [RemotePlayer(Exchange(), link, n, n > 0) for n, link in enumerate(links)]
    for one in players:
        one.limit(drawn.scenario)
    play_matches(drawn, players, Outcome(RUN, np.zeros(1, int)))
    return tuple(links[player].frames)


@pytest.fixture
def drawn():
    return draw(load_scenario("herding", {"size": 15, "steps": 3, "change_at": 2}), SEED, RUN)


def with_each_truth(drawn):
    lists = drawn.candidates[0]
    candidates = list(product(lists.capture_cells, lists.roles, lists.protocols))
    return [replace(drawn, secrets=[Secret(*candidate)]) for candidate in candidates[::37]]


def test_a_newcomers_frames_are_the_same_whatever_is_true(drawn, monkeypatch):
    worlds = list(product(with_each_truth(drawn), UNSEEN))

    assert len({frames_to(0, *world, monkeypatch) for world in worlds}) == 1


def test_the_frames_do_differ_for_a_member_or_a_prey_in_sight(drawn, monkeypatch):
    truths = with_each_truth(drawn)
    beside = PREDATORS[drawn.seats[0, 0]] + 30

    assert len({frames_to(1, one, UNSEEN[0], monkeypatch) for one in truths}) == len(truths)
    assert frames_to(0, drawn, beside, monkeypatch) != frames_to(0, drawn, UNSEEN[0], monkeypatch)


@pytest.mark.parametrize("player", [0, 1])
def test_no_frame_holds_the_seed_or_a_key_of_the_worlds(player, drawn, monkeypatch):
    sent = b"".join(frames_to(player, drawn, UNSEEN[0], monkeypatch))
    purposes = "motion", "start", "secret", "team", "message noise", f"player {1 - player}"
    keys = [int(run_keys(SEED, purpose, RUN)[0]) for purpose in purposes]

    assert str(run_keys(SEED, f"player {player}", RUN)[0]).encode() in sent
    assert SEED.encode() not in sent
    assert not any(str(key).encode() in sent or key.to_bytes(8) in sent for key in keys)


def briefing_in(scenario, **settings):
    told = []

    class Curious(Still):
        def start(self, briefing):
            told.append(briefing)

    evaluate(load_scenario(scenario, {"steps": 2, **settings}), Curious, 1, seed=1)
    (briefing,) = told
    return briefing


def test_a_newcomer_is_told_only_what_the_scenario_reveals():
    assert briefing_in("herding", change_at=1).secret is None
    assert briefing_in("herding", candidates="none").candidates is None
    assert briefing_in("herding", reveal_noise=False).rules.noise is None
    assert briefing_in("classic").team is None
    assert briefing_in("classic", team="greedy", reveal_team=True).team == ("greedy",) * 4
