import numpy as np
import pytest

from pursuit.agents import networks
from pursuit.agents.baselines import Member
from pursuit.agents.herding.planning.features import FEATURES, ROWS, describe, lens_of
from pursuit.agents.herding.planning.planner import add_values, planner_of
from pursuit.protocols.errors import PursuitError
from pursuit.protocols.grid import SHIFTS, Grid, Move
from pursuit.world.motion import slipping
from pursuit.world.scenario import Herding
from support.herding import scores
from support.planning import Told, values_of


def situations(grid, count):
    random = np.random.default_rng(0)
    for _ in range(count):
        seat, capture_cell = int(random.integers(4)), int(random.integers(grid.area))
        yield random.permutation(grid.area)[:5], seat, capture_cell, random.permutation(4)


@pytest.mark.parametrize("size", [(7, 7), (6, 6), (5, 8)])
def test_turning_and_shifting_the_world_turns_the_values_with_it(size):
    grid, turned = Grid(*size), Grid(*size[::-1])
    cells = np.array([turned.number(turned.shifted((-y, x), 2, 1)) for x, y in grid.cells()])
    moves = np.array([SHIFTS.index((-dy, dx)) for dx, dy in SHIFTS])
    planners = [planner_of(Herding(size=one).rules) for one in (grid, turned)]

    equal = 0
    for state, seat, goal, roles in situations(grid, 200):
        before = values_of(planners[0], 0.2, state, seat, goal, roles)
        after = values_of(planners[1], 0.2, cells[state], seat, cells[goal], moves[roles])
        equal += np.array_equal(after[moves].round(6), before.round(6))

    # With both the planner and the capture cell on the mirror's line, either image may be taken.
    assert equal > 160


def test_the_order_of_the_seats_changes_no_value():
    planner, order = planner_of(Herding().rules), [2, 0, 3, 1]
    for state, seat, goal, roles in situations(Grid(7, 7), 50):
        reseated = state[[*order, 4]], order.index(seat), goal, roles[order]
        assert values_of(planner, 0.2, *reseated) == pytest.approx(
            values_of(planner, 0.2, state, seat, goal, roles)
        )


@pytest.mark.parametrize("size", [5, (5, 32), 32])
@pytest.mark.parametrize("noise", [0.0, 1.0])
def test_every_feature_is_a_row_of_the_network_at_the_limits_of_the_rules(size, noise):
    rules = Herding(size=size, messages=False).rules
    for situation in situations(rules.grid, 100):
        features = np.full(FEATURES, -1)
        describe(lens_of(rules), slipping(noise), *situation, features)
        assert len(set(features)) == FEATURES and features.min() >= 0 and features.max() < ROWS


def test_it_closes_the_last_gap_around_the_prey():
    grid = Grid(7, 7)
    state = [grid.number(cell) for cell in [(5, 3), (2, 3), (3, 4), (3, 2), (3, 3)]]

    values = values_of(planner_of(Herding().rules), 0.2, state, 0, state[4], [0, 1, 2, 3])

    assert values.argmax() == Move.LEFT
    assert 1 < -values.max() < 6


def test_hypotheses_add_up_by_their_weights():
    planner, total, expected = planner_of(Herding().rules), np.zeros(5), 0
    for weight, situation in zip((0.25, 0.75), situations(Grid(7, 7), 2)):
        add_values(planner, slipping(0.2), *situation, weight, total)
        expected += weight * values_of(planner, 0.2, *situation)
    assert total == pytest.approx(expected)


@pytest.mark.parametrize(("size", "noise"), [(7, 0.2), (5, 0.2), (7, 0.0), (9, 0.1)])
def test_told_the_secret_it_beats_the_member_that_it_replaces(size, noise):
    scenario = Herding(size=size, noise=noise, sight=None, messages=False)
    planned, imitated = (scores(scenario, one, 200, member=True) for one in (Told, Member))
    assert planned.mean() > 1.04 * imitated.mean()


def test_weights_of_another_version_are_refused(tmp_path):
    np.savez(tmp_path / "old.npz", version=0)
    with pytest.raises(PursuitError, match="pursuit train"):
        networks.load(tmp_path / "old.npz")
