from functools import cache, partial

import numpy as np
import pytest

from pursuit.agents.baselines import Member
from pursuit.agents.herding.adhoc import AdHoc
from pursuit.agents.herding.factored.habits import HABITS
from pursuit.world.scenario import Herding
from pursuit.world.speech import NOTHING, OFF_AIR
from support.herding import history, scores, skipping


@cache
def mean_score(runs=200, agent=AdHoc, **settings):
    return scores(Herding(**settings), agent, runs, member=agent is Member).mean()


def rightness(step):
    """Per match, whether the belief gives over 0.8 to the true role, and reference."""
    for seat, secret, belief in zip(step.drawn.seats[0], step.drawn.secrets, step.beliefs[0]):
        reference = belief.reference[secret.protocol.reference == "relative"]
        yield min(belief.role[secret.roles[seat]], reference) > 0.8


def symbols_read(steps):
    """For each symbol that a teammate aired, whether the belief gives its true meaning."""
    for step in steps:
        for match, belief in enumerate(step.beliefs[0]):
            vocabulary = step.drawn.secrets[match].protocol.vocabulary
            for symbol in np.delete(step.aired[match], step.drawn.seats[0][match]):
                if symbol >= 0:
                    yield belief.meanings[symbol] == vocabulary.index(symbol)


def test_the_team_does_better_with_adhoc_than_with_the_member_it_replaced():
    assert mean_score() > mean_score(agent=Member) + 0.1


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [
        {"sight": None, "messages": False},
        {"candidates": None},
        {"candidates": "wrong"},
        {"reveal_noise": False, "noise": 0.3},
        {"change_at": 100},
        {"radio_loss": 0.3},
        {"radio_delay": 2},
        {"radio_range": 3},
        {"team": ("hesitant",)},
    ],
    ids=str,
)
def test_it_beats_the_member_under_other_settings_too(settings):
    assert mean_score(500, **settings) > mean_score(500, Member, **settings) + 0.1


@pytest.mark.parametrize("size", [7, (6, 9)])
def test_it_learns_a_vocabulary_that_is_on_no_list(size):
    steps = history(Herding(size=size, candidates=None, steps=150), AdHoc, 8)
    assert all(rightness(steps[-1]))
    assert np.mean(list(symbols_read(steps[-30:]))) > 0.9


def test_it_learns_a_second_vocabulary_when_the_team_changes_its_secret():
    steps = history(Herding(candidates=None, steps=180, change_at=60), AdHoc, 8)
    assert np.mean(list(rightness(steps[-1]))) > 0.8
    assert np.mean(list(symbols_read(steps[-30:]))) > 0.85


def test_it_gives_up_a_list_that_lacks_the_truth():
    last = history(Herding(candidates="wrong", steps=40), AdHoc, 8)[-1]
    assert all(sum(belief.protocol) < 0.05 for belief in last.beliefs[0])
    assert all(rightness(last))


@pytest.mark.parametrize(("candidates", "share"), [("listed", 0.9), (None, 0.6)])
def test_it_speaks_when_it_can_and_is_seldom_wrong(candidates, share):
    scenario, spoken, right = Herding(candidates=candidates, steps=100), [], []
    for step in history(scenario, AdHoc, 10):
        for match, seat in enumerate(step.drawn.seats[0]):
            me, prey = (scenario.grid.cell(step.before[match, mover]) for mover in (seat, 4))
            said, protocol = step.said[match, seat], step.drawn.secrets[match].protocol
            assert (said == NOTHING) == (scenario.grid.distance(me, prey) > scenario.sight)
            if said != NOTHING:
                spoken.append(said != OFF_AIR)
            if said >= 0:
                right.append(said == protocol.symbol(scenario.grid, me, prey))
    assert np.mean(spoken) > share
    assert np.mean(right) > 0.95


def chance_of_unseen_prey(**options):
    scenario = Herding(steps=40)
    return np.mean(
        [
            belief.prey[state[4]]
            for step in history(scenario, partial(AdHoc, **options), 25)
            for state, heard, seat, belief in zip(
                step.before, step.heard[0], step.drawn.seats[0], step.beliefs[0]
            )
            if heard[seat] == NOTHING
        ]
    )


def test_tracking_and_reading_each_help_to_place_a_prey_that_is_out_of_sight():
    both = chance_of_unseen_prey()
    assert both > chance_of_unseen_prey(tracking=False) + 0.02
    assert both > chance_of_unseen_prey(reading=False) + 0.1


def test_without_speaking_it_stays_off_the_air():
    for step in history(Herding(steps=20), partial(AdHoc, speaking=False), 3):
        assert (step.said[range(3), step.drawn.seats[0]] == OFF_AIR).all()


def test_without_planning_it_plays_like_the_member_it_replaced():
    imitating = mean_score(agent=partial(AdHoc, planning=False))
    assert imitating == pytest.approx(mean_score(agent=Member), abs=0.45)


def knowledge_after(scenario, runs):
    agents = []

    def made(briefings):
        agents.append(AdHoc(briefings))
        return agents[-1]

    scores(scenario, made, runs)
    return agents[0].known


def test_it_learns_the_habits_of_its_teammates():
    def waits(team):
        counts = knowledge_after(Herding(team=(team,), seat=0), 10).habits.counts
        return counts[:, 1:, 0, list(HABITS).index("waiting")].mean()

    assert waits("hesitant") > 3 * waits("specialist")


@pytest.mark.parametrize("noise", [0.0, 0.3, 0.7])
def test_it_finds_a_withheld_slip_from_the_moves_it_sees(noise):
    footing = knowledge_after(Herding(noise=noise, reveal_noise=False), 20).footing
    levels = 1 - footing.slips[:, 0, 0]
    assert (footing.chances @ levels).mean() == pytest.approx(noise, abs=0.05)


def test_it_goes_on_after_steps_that_it_was_not_shown():
    agent = skipping(AdHoc, {1, 2, 9, *range(20, 40)})
    assert all(rightness(history(Herding(steps=80, radio_delay=1), agent, 6)[-1]))


@pytest.mark.parametrize(
    "settings",
    [
        {"size": 5, "sight": 32},
        {"size": (32, 5), "sight": 1, "candidates": None},
        {"size": 32},
        {"noise": 1.0, "message_noise": 1.0},
        {"noise": 0.0, "message_noise": 0.0, "change_at": 5},
        {"radio_loss": 1.0},
        {"radio_delay": 100},
    ],
    ids=str,
)
def test_its_belief_stays_a_distribution_at_the_limits_of_the_settings(settings):
    for step in history(Herding(steps=12, **settings), AdHoc, 2):
        for belief in step.beliefs[0]:
            for part in belief.prey, belief.capture_cell, belief.role, belief.reference:
                assert sum(part) == pytest.approx(1)
                assert min(part) >= 0


def test_its_scores_do_not_depend_on_the_batch():
    scenario = Herding(candidates=None, reveal_noise=False)
    assert scores(scenario, AdHoc, 7).tolist() == scores(scenario, AdHoc, 7, batch=3).tolist()
