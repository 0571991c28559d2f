from itertools import product

import numpy as np
import pytest

from pursuit.protocols.errors import PursuitError
from pursuit.repeated import Follower, best_plan, loss_of
from pursuit.world.repeated import TABLE_1

TA, PD, GR = range(3)


def played_out(follower, picks):
    """The loss of some picks, worked out round by round from the game's definition."""
    payoffs, loss = follower.payoffs, 0.0
    memory, columns = [follower.opening] * follower.memory, range(len(payoffs[0]))
    for pick in picks:
        worth = [sum(payoffs[row][column] for row in memory) for column in columns]
        best = [payoffs[pick][column] for column in columns if worth[column] == max(worth)]
        earned = (1 - follower.epsilon) * np.mean(best) + follower.epsilon * np.mean(payoffs[pick])
        loss += np.max(payoffs) - earned
        memory = [*memory[1:], pick]
    return loss


def test_on_the_printed_table_the_way_to_greedy_is_through_destinations():
    follower = Follower(payoffs=TABLE_1, opening=TA)
    plan = best_plan(follower, 6)

    assert plan.picks == (PD, GR, GR, GR, GR, GR)
    assert plan.loss == pytest.approx(0.744)
    assert loss_of(follower, [GR] * 6) == pytest.approx(0.773)


def test_with_few_rounds_left_leading_is_not_worth_its_cost():
    assert best_plan(Follower(payoffs=TABLE_1, opening=TA), 3).picks == (TA, TA, TA)


@pytest.mark.parametrize(("memory", "epsilon"), list(product((1, 2, 3, 7), (0.0, 0.3))))
@pytest.mark.parametrize("shape", [(3, 3), (2, 4), (3, 2)])
def test_the_plan_loses_no_more_than_any_other_sequence(shape, memory, epsilon):
    payoffs = np.random.default_rng([*shape, memory]).integers(0, 9, shape).tolist()
    follower = Follower(payoffs=payoffs, memory=memory, epsilon=epsilon, opening=1)
    least = min(played_out(follower, picks) for picks in product(range(shape[0]), repeat=5))

    plan = best_plan(follower, 5)

    assert plan.loss == pytest.approx(least)
    assert played_out(follower, plan.picks) == pytest.approx(least)


def test_a_long_game_reaches_the_best_cell_and_stays_there():
    follower = Follower(payoffs=TABLE_1, memory=6)
    short, long = best_plan(follower, 50), best_plan(follower, 5000)

    assert long.loss == pytest.approx(short.loss)
    assert set(long.picks[10:]) == {GR}


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"memory": 400}, "lower `memory`"),
        ({"memory": 0}, "at least 1"),
        ({"opening": 3}, "opening"),
        ({"payoffs": ((1, 2), (3,))}, "one length"),
        ({"payoffs": ()}, "one length"),
        ({"payoffs": ((1, float("nan")),)}, "finite"),
    ],
)
def test_a_game_that_cannot_be_solved_is_refused_with_the_reason(settings, complaint):
    with pytest.raises(PursuitError, match=complaint):
        best_plan(Follower(**{"payoffs": TABLE_1, **settings}), 10)
