import numpy as np
import pytest

from pursuit.agents.classic.models import policy_named, probabilities
from pursuit.protocols.grid import Cell, Grid
from support.vectors import reference_vectors

PAPER = {
    "GR": "greedy",
    "GP": "greedy-probabilistic",
    "TA": "teammate-aware",
    "PD": "destinations",
}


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


def test_states_off_the_grid_are_refused():
    with pytest.raises(ValueError, match="below 25"):
        probabilities(policy_named("greedy"), Grid(5, 5), np.array([[0, 25]]), 0)
