from functools import cache
from statistics import mean

import numpy as np
import pytest

from pursuit.protocols.errors import PursuitError
from pursuit.repeated import Arm, Lessons


def brute_force(arms, rounds, choices):
    """Expectimax over whole lists of payoffs. `choices(played, seen)` gives the teacher's."""

    def pull(number, seen, then):
        return sum(
            chance * (payoff + then((*seen[:number], (*seen[number], payoff), *seen[number + 1 :])))
            for payoff, chance in zip(arms[number].payoffs, arms[number].chances)
        )

    @cache
    def teacher(played, seen):
        if played == rounds:
            return 0
        return max(pull(n, seen, lambda s: novice(played, s)) for n in choices(played, seen))

    @cache
    def novice(played, seen):
        known = {n: arm.seen + seen[n] for n, arm in enumerate(arms) if not arm.teacher_only}
        means = {n: round(mean(got), 9) if got else np.inf for n, got in known.items()}
        best = [n for n in means if means[n] == max(means.values())]
        return mean(pull(n, seen, lambda s: teacher(played + 1, s)) for n in best)

    return teacher(0, ((),) * len(arms))


def random_arms(seed):
    random = np.random.default_rng(seed)
    return [
        Arm(
            payoffs=tuple((random.choice(8, 2, replace=False) / 4).tolist()),
            chances=tuple(random.dirichlet([2, 2]).tolist()),
            teacher_only=number == 1,
            seen=tuple(random.integers(0, 3, random.integers(3)).tolist()),
        )
        for number in range(2 + seed % 3)
    ]


@pytest.mark.parametrize("seed", range(9))
def test_the_policy_earns_what_the_best_of_all_policies_earns(seed):
    arms = random_arms(seed)
    lessons = Lessons(arms, 3)

    def its_pick(played, seen):
        return [lessons.pick(played, list(map(len, seen)), list(map(sum, seen)))]

    assert lessons.value == pytest.approx(brute_force(arms, 3, lambda *_: range(len(arms))))
    assert lessons.value == pytest.approx(brute_force(arms, 3, its_pick))


def coin(chance, **settings):
    return Arm(payoffs=(0, 1), chances=(1 - chance, chance), **settings)


def test_a_misled_novice_is_worth_teaching():
    arms = [coin(0.85, teacher_only=True), coin(0.8, seen=(0,)), coin(0.3, seen=(1, 0, 0))]

    assert Lessons(arms, 4).pick(0, [0, 0, 0], [0, 0, 0]) == 1
    assert Lessons(arms, 4, teach=False).value == pytest.approx(
        brute_force(arms, 4, lambda *_: [0])
    )


@pytest.mark.parametrize(
    ("arms", "rounds", "complaint"),
    [
        ([coin(0.5), coin(0.6)], 10_000, "too many states"),
        ([coin(0.5, teacher_only=True)], 3, "an arm that the novice can pull"),
        ([Arm(payoffs=(0, 1), chances=(0.5, 0.6))], 3, "add up to 1"),
        ([Arm(payoffs=(0, 1), chances=(1,))], 3, "a chance for each"),
        ([Arm(payoffs=(0, 1, np.pi), chances=(0.5, 0.25, 0.25))], 3, "round them"),
    ],
)
def test_arms_that_cannot_be_solved_are_refused_with_the_reason(arms, rounds, complaint):
    with pytest.raises(PursuitError, match=complaint):
        Lessons(arms, rounds)


def test_arms_may_be_given_as_lists():
    listed = Lessons([Arm(payoffs=[0, 1], chances=[0.25, 0.75])], rounds=2)

    assert listed.value == pytest.approx(4 * 0.75)
