import pytest

from pursuit.evaluation import evaluate
from pursuit.protocols.errors import PursuitError
from pursuit.regret import measure_regret
from pursuit.world.scenario import Classic

SMALL = Classic(size=(3, 4), team=("greedy", "teammate-aware"), reveal_team=True)


def test_the_optimal_agent_has_no_regret():
    found = measure_regret(SMALL, "optimal", runs=200, seed="dev")
    assert (found.regret, found.mean) == (0, found.optimum)


def test_regret_finds_the_mean_that_counting_does_with_less_error():
    found = measure_regret(SMALL, "member", runs=2000, seed="dev")
    [few], [many] = (evaluate(SMALL, "member", runs, "dev").results for runs in (2000, 200_000))
    assert found.counted == pytest.approx(few.mean)
    assert found.mean == pytest.approx(many.mean, abs=3 * (found.stderr + many.stderr))
    assert found.stderr < few.stderr * 0.7


@pytest.mark.parametrize("scenario", ["herding", Classic(mixed=True), Classic(size=20)])
def test_a_scenario_without_an_exact_answer_is_refused(scenario):
    with pytest.raises(PursuitError):
        measure_regret(scenario, "random", runs=2)
