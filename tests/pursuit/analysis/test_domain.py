from pathlib import Path

import numpy as np
import pytest

from pursuit.analysis import Domain, Estimate, Prediction, load_domains, measure
from pursuit.protocols.errors import PursuitError

EXAMPLES = Path(__file__).parents[3] / "examples"


def domains(name):
    return load_domains(EXAMPLES / f"{name}.py")


def test_match_actions_has_the_papers_values():
    copying, mostly = map(measure, domains("match_actions").values())

    assert (copying.team_k, copying.trans_k) == (Estimate(0.5), Estimate(1.0))
    assert copying.reward_k.mean == pytest.approx(0.5817, abs=5e-5)
    assert copying.reactivity.mean == pytest.approx(1)
    assert mostly.reactivity.mean == pytest.approx(0.7583, abs=5e-5)


def test_a_flock_reacts_more_the_farther_its_birds_see():
    flocks = domains("flocking")
    near, far = (measure(flocks[f"5 birds, radius {radius}"], 60) for radius in (1, 5))

    assert near.team_k.mean == 1
    assert near.reactivity.mean < 0.3 < 0.6 < far.reactivity.mean


def test_a_large_domain_is_sampled_with_an_honest_error():
    domain = Domain(states=range(4 * 10**12), reactions=lambda s: [{0: 1}, {s % 4 == 0: 1}])
    found = [measure(domain, 100, seed=f"dev{n}").reactivity for n in range(30)]
    misses = np.array([(one.mean - 0.25) / one.stderr for one in found])

    assert abs(misses.mean()) < 0.6
    assert 0.6 < misses.std() < 1.5
    assert measure(domain, 100, seed="dev0").reactivity == found[0]


@pytest.mark.parametrize(
    ("truth", "outcomes", "known"),
    [([[1, 0], [0.5, 0.5]], None, 0.5), ([{"a": 0.5, "b": 0.5}], 3, 0)],
)
def test_an_agent_that_expects_nothing_knows_only_what_is_uniform(truth, outcomes, known):
    domain = Domain(states=[0], actions=Prediction(lambda _: truth, outcomes=outcomes))

    assert measure(domain).team_k == Estimate(known)


@pytest.mark.parametrize(
    ("truth", "expected", "complaint"),
    [
        ([0.5, 0.5], [0.5, 0.5], "a list of distributions"),
        ([{0: 1}], [{0: 1}], "needs `outcomes`"),
        ([[1, 0]], [[1, 0], [1, 0]], "1 true distributions, but 2"),
        ([[1, 0]], [[1, 1]], "add up to 1"),
        ([[1, 0], [1]], [[1, 0], [1]], "same number of outcomes"),
    ],
)
def test_a_badly_described_domain_is_refused_with_the_reason(truth, expected, complaint):
    with pytest.raises(PursuitError, match=complaint):
        measure(Domain(states=[0], actions=Prediction(lambda _: truth, lambda _: expected)))
