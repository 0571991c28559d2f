import numpy as np
import pytest

from pursuit.agents.classic.models import policy_named, probabilities
from pursuit.evaluation import evaluate
from pursuit.protocols.grid import Cell, Grid
from pursuit.world.scenario import Classic
from support.vectors import reference_vectors

PAPER = {
    "GR": "greedy",
    "GP": "greedy-probabilistic",
    "TA": "teammate-aware",
    "PD": "destinations",
}
REFERENCE_MEANS = [
    (5, "GR", 7.77, 0.05),
    (5, "GP", 13.28, 0.11),
    (5, "TA", 7.31, 0.05),
    (5, "PD", 9.21, 0.07),
    (10, "GR", 49.9, 0.6),
    (10, "GP", 63.4, 0.6),
    (10, "TA", 14.78, 0.10),
    (10, "PD", 123.5, 1.4),
    (20, "GR", 63.8, 0.7),
    (20, "GP", 76.7, 0.7),
    (20, "TA", 21.92, 0.10),
    (20, "PD", 175.7, 1.9),
]


def chances(name, grid, predators, prey, seat=0):
    state = [grid.number(cell) for cell in (*predators, prey)]
    return probabilities(policy_named(name), grid, np.array([state]), seat)[0]


@pytest.mark.parametrize("short", PAPER)
def test_each_behaviour_matches_the_reference_vectors(short):
    for line in reference_vectors("classic"):
        grid = Grid(*line["size"])
        ours = chances(PAPER[short], grid, line["predators"], line["prey"], line["seat"])
        assert ours == pytest.approx(line[short], abs=1e-5), line


@pytest.mark.parametrize("name", PAPER.values())
@pytest.mark.parametrize("grid", [Grid(3, 3), Grid(4, 3), Grid(3, 40), Grid(256, 256)])
@pytest.mark.parametrize("predators", [1, 2, 4])
def test_chances_sum_to_one_on_any_grid(name, grid, predators):
    rng = np.random.default_rng(0)
    states = np.array([rng.choice(grid.area, predators + 1, replace=False) for _ in range(100)])
    out = probabilities(policy_named(name), grid, states, predators - 1)
    assert (out >= 0).all()
    assert out.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("name", PAPER.values())
def test_a_lone_predator_heads_for_the_prey(name):
    assert chances(name, Grid(9, 9), [Cell(1, 4)], Cell(4, 4)).argmax() == 0


@pytest.mark.parametrize(("size", "team", "mean", "stderr"), REFERENCE_MEANS)
def test_a_team_takes_as_many_steps_as_in_the_reference(size, team, mean, stderr):
    [ours] = evaluate(Classic(size=size, team=(PAPER[team],)), "member", 3000, "dev").results
    assert ours.mean == pytest.approx(mean, abs=3 * np.hypot(stderr, ours.stderr))


def test_states_off_the_grid_are_refused():
    with pytest.raises(ValueError, match="below 25"):
        probabilities(policy_named("greedy"), Grid(5, 5), np.array([[0, 25]]), 0)
