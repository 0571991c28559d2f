from collections import Counter
from itertools import combinations
from math import hypot

import numpy as np
import pytest

from pursuit.agents.suites import TEAMMATES
from pursuit.analysis import Estimate, divergence
from pursuit.analysis.cases import Cases
from pursuit.analysis.outcomes import next_states, outcomes
from pursuit.analysis.scenarios import analyze, analyze_suites
from pursuit.analysis.teams import reward_k, team_k, team_reactivity, trans_k
from pursuit.protocols.errors import PursuitError
from pursuit.world.physics import advance, physics_of
from pursuit.world.repeated import Leading, Teaching
from pursuit.world.scenario import Classic, Herding


def agrees(estimate, value, error):
    return abs(estimate.mean - value) < 3 * hypot(estimate.stderr, error)


@pytest.mark.parametrize("scenario", [Classic(noise=0.3), Herding(size=5)])
def test_the_exact_next_states_are_those_that_the_world_plays(scenario):
    rules, state, moves = scenario.rules, np.array([7, 11, 13, 6, 12]), np.array([0, 2, 3, 2])
    physics, played = physics_of(rules), Counter()
    for key in np.random.default_rng(0).integers(2**63, size=20_000, dtype=np.uint64):
        advance(physics, after := state.copy(), moves, key)
        played[tuple(after)] += 1 / 20_000

    (chances,) = outcomes(rules, state[None], physics.slip[moves][None])
    ends = next_states(rules, state, np.arange(len(chances)))

    assert chances == pytest.approx([played[tuple(end)] for end in ends], abs=0.01)
    assert chances.sum() == pytest.approx(1)


@pytest.mark.parametrize(("size", "known"), [(5, 0.726), (20, 0.802)])
def test_team_knowledge_in_4pub_is_the_known_one(size, known):
    assert agrees(team_k(Classic(size=size), Classic().team, 5000, "dev"), known, 0.003)


@pytest.mark.parametrize(
    ("team", "size", "known", "samples"),
    [
        ("greedy-probabilistic", 5, 0.0493, 200),
        ("greedy-probabilistic", 20, 0.00138, 400),
        ("teammate-aware", 5, 0.430, 2000),
        ("teammate-aware", 20, 0.0749, 2000),
    ],
)
def test_reactivity_in_classic_is_the_known_one(team, size, known, samples):
    found = team_reactivity(Classic(size=size, team=(team,)), samples, "dev")

    assert agrees(found, known, 0.02 * known)


@pytest.mark.parametrize(("memory", "known"), [(1, 2 / 3), (5, 0.1975)])
def test_reactivity_in_leading_is_the_known_one(memory, known):
    (row,) = analyze(Leading(payoffs="paper", memory=memory)).values()

    assert row.reactivity == Estimate(pytest.approx(known, abs=5e-5))


def test_a_novice_grows_harder_to_sway():
    early, late = (analyze(Teaching(rounds=n), samples=300)["teaching"] for n in (3, 100))

    assert early.reactivity.mean > 3 * late.reactivity.mean > 0


def test_a_herder_is_known_once_its_secret_has_one_candidate():
    told, listed, unlisted = (
        team_k(scenario, ["specialist"], 100, "dev").mean
        for scenario in (Herding(tasks=1, role_sets=1), Herding(), Herding(candidates=None))
    )

    assert told == 1
    assert 0.1 < min(listed, unlisted) <= max(listed, unlisted) < 0.5


@pytest.mark.slow
def test_hiding_the_capture_cell_or_the_noise_costs_knowledge_of_the_environment():
    assert reward_k(Herding(size=5, tasks=1), 50, "dev").mean == pytest.approx(1, abs=1e-12)
    assert 0.99 < reward_k(Herding(size=5), 50, "dev").mean < 1 - 1e-6
    assert 0.5 < trans_k(Herding(reveal_noise=False), 25, "dev").mean < 0.95


def test_an_analysis_has_a_row_per_team_and_their_mean():
    rows = analyze(Classic(team=("greedy", "fickle", "greedy"), reveal_team=True), samples=30)
    greedy, fickle, both = (rows[name].reactivity.mean for name in ("greedy", "fickle", "all"))

    assert both == pytest.approx((2 * greedy + fickle) / 3)
    assert rows["all"].team_k == Estimate(1.0)


def test_modelling_a_suite_raises_the_knowledge_of_it():
    def known(*models):
        rows = analyze_suites(Classic(), models=models, samples=100)
        return rows["classic-validation-v1"].team_k.mean

    assert known("classic-validation-v1") > known() + 0.05


def test_a_model_of_the_wrong_game_is_refused():
    with pytest.raises(PursuitError, match="unknown herding team 'greedy'"):
        analyze(Herding(), models=["greedy"])


@pytest.mark.parametrize("game", [Classic, Herding])
def test_no_two_teams_play_alike(game):
    def choices(team):
        batches = [Cases(game(team=(team,), size=7), "dev", np.arange(60), n) for n in (0, 55)]
        return np.array([cases.choices(cases.rows, cases.states) for cases in batches])

    teams = {n: choices(n) for n, one in TEAMMATES.items() if one.game == game().rules.game}

    for one, other in combinations(teams, 2):
        assert (divergence(teams[one], teams[other]) > 0.01).mean() > 0.01, (one, other)
