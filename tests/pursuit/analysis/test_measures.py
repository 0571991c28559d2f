import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon

from pursuit.analysis import Estimate, divergence, knowledge, reactivity
from pursuit.protocols.errors import PursuitError

ONE, OTHER = np.random.default_rng(0).dirichlet([0.3] * 6, (2, 300))


def test_the_divergence_is_jensen_and_shannons():
    assert divergence(ONE, OTHER) == pytest.approx(jensenshannon(ONE, OTHER, axis=1) ** 2)


def test_knowledge_is_1_for_the_truth_0_for_ignorance_and_minus_1_for_a_sure_mistake():
    assert knowledge(ONE, ONE) == pytest.approx(1)
    assert knowledge(ONE, np.full(6, 1 / 6)) == pytest.approx(0, abs=1e-9)
    assert knowledge([1, 0, 0], [0, 1, 0]) == pytest.approx(-1)
    assert knowledge([1], [1]) == 1


def test_knowledge_jumps_where_a_prediction_becomes_no_better_than_uniform():
    assert 0 < knowledge([1, 0, 0], [0.334, 0.666, 0]) < 0.01
    assert knowledge([1, 0, 0], [1 / 3, 2 / 3, 0]) < -0.3


def test_outcomes_that_nobody_expects_may_be_left_out():
    padded = [np.pad(rows, ((0, 0), (0, 14))) for rows in (ONE, OTHER)]

    assert knowledge(ONE, OTHER, outcomes=20) == pytest.approx(knowledge(*padded))


@pytest.mark.parametrize("actions", [2, 3, 7])
def test_reactivity_runs_from_0_to_1_however_many_actions_there_are(actions):
    assert reactivity(np.eye(actions)) == pytest.approx(1)
    assert reactivity([ONE[0]] * actions) == pytest.approx(0)


@pytest.mark.parametrize("wrong", [[0.5, 0.6], [1.5, -0.5], [np.nan, 1], [], [0.2, 0.3, 0.5]])
def test_what_is_not_a_matching_distribution_is_refused(wrong):
    with pytest.raises(PursuitError):
        knowledge([0.5, 0.5], wrong)


def test_pooled_estimates_weigh_their_means_and_errors():
    pooled = Estimate.pooled([Estimate(0, 0.1), Estimate(1, 0.4)], [3, 1])

    assert (pooled.mean, pooled.stderr) == pytest.approx((0.25, 0.125))
