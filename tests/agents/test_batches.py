"""How many matches a user's agent gets at once, and what it is sent."""

import numpy as np
import pytest

from pursuit import load_scenario
from pursuit.launching.arena import MEMBER, Arena
from pursuit.launching.loopback import Loopback
from pursuit.launching.specs import parse_agent
from pursuit.protocols.messages import MAX_BATCH, Act, Finish
from pursuit.world.sizing import LONGEST
from support.wire import written

SCENARIO = load_scenario("classic", {"steps": 2, "team": "greedy", "deadline": 60})


def batches_of(tmp_path, body, runs):
    source = f"""
        class Agent:
            {body}
            def act(self, seen):
                return 0
    """
    sizes = []

    def watch(step):
        sizes.extend([len(step.drawn.runs)] * (step.step == 0))

    with Arena([parse_agent(written(tmp_path / "a.py", source)), *[MEMBER] * 3]) as arena:
        assert not arena.play(SCENARIO, "dev", np.arange(runs), watch).faults
    return sizes


def test_a_small_agent_gets_the_largest_batch_unasked(tmp_path):
    assert max(batches_of(tmp_path, "", 3000)) == MAX_BATCH


def test_a_large_agent_gets_as_many_matches_as_fit_its_memory(tmp_path):
    sizes = batches_of(tmp_path, "def __init__(self): self.table = b'x' * 2**21", 500)

    assert 100 < max(sizes) < 150


def test_a_huge_agent_is_weighed_before_its_batches_grow(tmp_path):
    sizes = batches_of(tmp_path, "def __init__(self): self.table = b'x' * 40 * 2**20", 40)

    assert max(sizes) == 8 and sizes[3] == 6


def test_an_agents_own_limit_is_kept(tmp_path):
    assert max(batches_of(tmp_path, "batch = 3", 30)) == 3


@pytest.fixture
def sent(monkeypatch):
    messages, send = [], Loopback.send

    def tapped(link, player, message):
        messages.append(message)
        send(link, player, message)

    monkeypatch.setattr(Loopback, "send", tapped)
    return messages


class Plain:
    def act(self, seen):
        return 0


class Learner(Plain):
    def finish(self, seen):
        pass


def play(agent, runs):
    with Arena([parse_agent(agent), *[MEMBER] * 3]) as arena:
        arena.play(SCENARIO, "dev", np.arange(runs))


def test_a_hang_in_a_long_list_costs_a_bounded_time(sent):
    play(Plain, 100)

    longest = max((m for m in sent if isinstance(m, Act)), key=lambda act: len(act.observations))
    assert len(longest.observations) > LONGEST
    assert longest.deadline == LONGEST * SCENARIO.deadline


@pytest.mark.parametrize("agent", [Plain, Learner])
def test_finish_goes_only_to_an_agent_that_wants_it(sent, agent):
    play(agent, 1)

    assert any(isinstance(message, Finish) for message in sent) == (agent is Learner)
