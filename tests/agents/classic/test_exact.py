import numpy as np
import pytest

from pursuit.agents.classic.exact import optimum, solve
from pursuit.agents.classic.models import policy_named
from pursuit.agents.classic.optimal import Optimal
from pursuit.protocols.errors import PursuitError
from pursuit.world.scenario import Classic
from support.classic import play_inline, random_states, rules_of


@pytest.fixture(autouse=True)
def nothing_stored(monkeypatch, tmp_path):
    monkeypatch.setattr("pursuit.agents.classic.exact.cache_folder", lambda: tmp_path)


@pytest.mark.parametrize(
    ("team", "steps"),
    [
        ("greedy", 5.214),
        pytest.param("greedy-probabilistic", 7.555, marks=pytest.mark.slow),
        pytest.param("teammate-aware", 5.652, marks=pytest.mark.slow),
        pytest.param("destinations", 5.781, marks=pytest.mark.slow),
    ],
)
def test_the_optima_on_5x5_are_the_known_ones(team, steps):
    assert optimum(rules_of(5), team) == pytest.approx(steps, abs=0.002)


@pytest.mark.parametrize(
    "settings",
    [
        {"size": 3, "team": ("greedy-probabilistic",), "noise": 0.4},
        {"size": (3, 4), "team": ("destinations",), "prey": "avoiding", "noise": 0.1},
        {"size": (4, 3), "team": ("greedy+teammate-aware+destinations+greedy",)},
    ],
)
def test_the_optimal_agent_scores_the_optimum_in_the_real_world(settings):
    scenario = Classic(**settings, seat=0, reveal_team=True)
    scores = play_inline(scenario, Optimal, runs=3000, batch=3000)
    stderr = scores.std() / len(scores) ** 0.5
    best = optimum(scenario.rules, scenario.team[0], seat=0)
    assert scores.mean() == pytest.approx(best, abs=3 * stderr)


def test_an_answer_does_not_depend_on_the_other_rows():
    rules = rules_of(3, noise=0.2)
    solution = solve(rules, [policy_named("greedy")] * 4, seat=2)
    states = random_states(rules.grid, 50)
    alone = [solution.steps(state[None])[0] for state in states]
    assert np.array_equal(solution.steps(states), alone)


def test_seats_that_pose_the_same_problem_share_one_stored_solution(tmp_path):
    optimum(rules_of(3, noise=0.01), "destinations")
    assert len(list(tmp_path.rglob("*.npy"))) == 1


def test_a_damaged_stored_solution_is_solved_again(tmp_path):
    policies = [policy_named("greedy")] * 4
    first = solve(rules_of(3, noise=0.02), policies, seat=0).optimum
    next(tmp_path.rglob("*.npy")).write_bytes(b"\x93NUMPY")
    assert solve(rules_of(3, noise=0.02), policies, seat=1).optimum == pytest.approx(first)


def test_a_big_grid_is_refused():
    with pytest.raises(PursuitError, match="up to 30 cells"):
        optimum(rules_of(256), "greedy")


def test_the_optimal_agent_says_when_it_was_not_told_its_team():
    with pytest.raises(PursuitError, match="reveal_team=true"):
        play_inline(Classic(), Optimal, runs=1)
