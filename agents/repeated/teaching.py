"""Teaching a greedy novice in a bandit (Stone and Kraus 2010).

The novice's mind is how often it has seen each arm pulled, and the sum of the payoffs. Sums lie
on a lattice, so the minds with the same counts form one array, with an axis per arm.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, pairwise
from math import gcd, isclose, isfinite, lcm, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pursuit.agents.batch import BatchAgent
from pursuit.protocols.errors import PursuitError
from pursuit.protocols.repeated import Arm, History, Novice
from pursuit.world.batches import Briefings
from pursuit.world.compiled import Floats, Ints

TIE = 1e-9
MAX_MINDS = 10**8
MAX_TABLES = 10**5

Counts = tuple[int, ...]
Values = dict[Counts, Floats]


def mean_of(arm: Arm) -> float:
    return float(np.dot(arm.payoffs, arm.chances)) if arm.mean is None else arm.mean


def novice_chances(arms: Sequence[Arm], counts: Ints, sums: Floats) -> Floats:
    """The chance of each pick, after `counts[..., arm]` pulls in play have paid `sums`."""
    counts = counts + np.array([len(arm.seen) for arm in arms])
    sums = sums + np.array([sum(arm.seen) for arm in arms])
    means = np.where(counts > 0, sums / np.maximum(counts, 1), np.inf)
    means[..., [arm.teacher_only for arm in arms]] = -np.inf
    best = means >= means.max(axis=-1, keepdims=True) - TIE
    chances: Floats = best / best.sum(axis=-1, keepdims=True)
    return chances


def tallies(novice: Novice, histories: Sequence[History]) -> tuple[Ints, Floats]:
    """The counts and sums, [row, arm], of what the novice has seen in each history."""
    picks = np.array([one.picks + one.teammate_picks for one in histories], np.int64)
    steps = np.array([one.steps + one.teammate_steps for one in histories], np.int64)
    pulled = picks[:, :, None] == np.arange(len(novice.arms))
    payoffs = payoffs_of(steps, novice.bins, novice.bin_width)
    return pulled.sum(axis=1), (pulled * payoffs[:, :, None]).sum(axis=1)


def payoffs_of(steps: Ints, bins: int, bin_width: int) -> Floats:
    """How the novice sees episodes: the steps, rounded up to a whole bin and capped at the last."""
    payoffs: Floats = -bin_width * np.minimum(np.ceil(steps / bin_width), bins)
    return payoffs


class _Lattice(NamedTuple):
    """An arm's payoffs as `lowest + spacing * rung`."""

    lowest: float
    spacing: float
    chances: Floats  # [rung]

    def rungs(self, count: int) -> int:
        return count * (len(self.chances) - 1) + 1


class Lessons:
    """The best policy for a teacher who pulls first in each of `rounds` rounds.

    `value` is the expected payoff of both players over all rounds. With `teach=False` the teacher
    always pulls the best arm, which gives the value to compare with.
    """

    def __init__(self, arms: Sequence[Arm], rounds: int, teach: bool = True) -> None:
        _check(arms, rounds)
        self._shared = [number for number, arm in enumerate(arms) if not arm.teacher_only]
        self._arms = [arms[number] for number in self._shared]
        self._lattices = [_lattice(arm) for arm in self._arms]
        self._means = [mean_of(arm) for arm in arms]
        ranked = sorted(range(len(arms)), key=lambda number: -self._means[number])
        # The novice learns nothing from the teacher's own arms, so only the best is worth a pull.
        own = [number for number in ranked if arms[number].teacher_only][:1]
        self._options = [n for n in ranked if n in own + self._shared][: None if teach else 1]
        self._refuse_too_many(rounds)
        self._policy: dict[tuple[int, Counts], NDArray[np.int16]] = {}
        ahead: Values = {}
        for played in reversed(range(rounds)):
            after_teacher = {c: self._novice_turn(c, ahead) for c in self._counts(played, 1)}
            ahead = {
                c: self._teacher_turn(played, c, after_teacher) for c in self._counts(played, 0)
            }
        self.value: float = ahead[(0,) * len(self._arms)].item()

    def pick(self, played: int, counts: Sequence[int], sums: Sequence[float]) -> int:
        """The arm to pull after `played` rounds, in which each arm's `counts` pulls paid `sums`."""
        rungs = tuple(
            round((sums[arm] - counts[arm] * lattice.lowest) / lattice.spacing)
            for arm, lattice in zip(self._shared, self._lattices)
        )
        return int(self._policy[played, tuple(counts[arm] for arm in self._shared)][rungs])

    def _counts(self, played: int, teacher_pulls: int) -> Iterator[Counts]:
        """Every way that the pulls so far can have fallen on the novice's arms."""
        bars = len(self._arms) - 1
        for total in range(played, 2 * played + teacher_pulls + 1):
            for places in combinations(range(total + bars), bars):
                edges = (-1, *places, total + bars)
                yield tuple(right - left - 1 for left, right in pairwise(edges))

    def _shape(self, counts: Counts) -> list[int]:
        return [lattice.rungs(count) for lattice, count in zip(self._lattices, counts)]

    def _refuse_too_many(self, rounds: int) -> None:
        minds = 0
        every = (counts for played in range(rounds) for counts in self._counts(played, 1))
        for tables, counts in enumerate(every):
            minds += prod(self._shape(counts))
            if minds > MAX_MINDS or tables > MAX_TABLES:
                raise PursuitError(
                    "the novice has too many states of mind to plan over: "
                    "use fewer rounds, payoff bins or behaviours"
                )

    def _pulled(self, axis: int, counts: Counts, ahead: Values) -> Floats:
        """The value of a pull that the novice learns from."""
        value = np.full(self._shape(counts), self._means[self._shared[axis]])
        if ahead:
            after = ahead[(*counts[:axis], counts[axis] + 1, *counts[axis + 1 :])]
            windows = np.lib.stride_tricks.sliding_window_view
            chances = self._lattices[axis].chances
            value += np.einsum("...r,r", windows(after, len(chances), axis), chances)
        return value

    def _novice_turn(self, counts: Counts, ahead: Values) -> Floats:
        sums = [
            count * lattice.lowest + lattice.spacing * np.arange(lattice.rungs(count))
            for lattice, count in zip(self._lattices, counts)
        ]
        minds = np.moveaxis(np.array(np.meshgrid(*sums, indexing="ij")), 0, -1)
        chances = novice_chances(self._arms, np.array(counts), minds)
        pulls = [
            chances[..., axis] * self._pulled(axis, counts, ahead) for axis in range(len(counts))
        ]
        return np.asarray(sum(pulls))

    def _teacher_turn(self, played: int, counts: Counts, ahead: Values) -> Floats:
        best = np.full(self._shape(counts), -np.inf)
        policy = self._policy[played, counts] = np.zeros(best.shape, np.int16)
        for arm in self._options:
            if arm in self._shared:
                value = self._pulled(self._shared.index(arm), counts, ahead)
            else:
                value = self._means[arm] + ahead[counts]
            policy[value > best + TIE] = arm
            best = np.maximum(best, value)
        return best


def _lattice(arm: Arm) -> _Lattice:
    payoffs = [Fraction(payoff).limit_denominator(10**9) for payoff in arm.payoffs]
    scale = lcm(*(payoff.denominator for payoff in payoffs))
    heights = [int((payoff - min(payoffs)) * scale) for payoff in payoffs]
    unit = gcd(*heights) or 1
    if max(heights) // unit > 10**4:
        raise PursuitError("an arm's payoffs must lie on 10,000 even steps or fewer: round them")
    chances = np.bincount([height // unit for height in heights], arm.chances)
    return _Lattice(float(min(payoffs)), unit / scale, chances.astype(float))


def _check(arms: Sequence[Arm], rounds: int) -> None:
    if rounds < 1 or all(arm.teacher_only for arm in arms):
        raise PursuitError("teaching needs a round, and an arm that the novice can pull")
    for number, arm in enumerate(arms):
        finite = all(map(isfinite, (*arm.payoffs, *arm.seen)))
        if len(arm.payoffs) != len(arm.chances) or not finite:
            raise PursuitError(f"arm {number} needs finite payoffs, and a chance for each")
        if not isclose(sum(arm.chances), 1, abs_tol=1e-6) or min(arm.chances) < 0:
            raise PursuitError(f"the chances of arm {number} must be 0 or more and add up to 1")


_lessons = lru_cache(maxsize=2)(Lessons)


class _Teacher(BatchAgent):
    @property
    def novice(self) -> Novice:
        assert self.briefings.terms and self.briefings.terms.novice
        return self.briefings.terms.novice


class OptimalTeacher(_Teacher):
    def __init__(self, briefings: Briefings) -> None:
        super().__init__(briefings)
        assert briefings.terms
        self._lessons = _lessons(self.novice.arms, briefings.terms.rounds)

    def choose(self, histories: Sequence[History]) -> Ints:
        counts, sums = tallies(self.novice, histories)
        minds = zip(counts.tolist(), sums.tolist())
        return np.array([self._lessons.pick(histories[0].round, *mind) for mind in minds])


class MyopicTeacher(_Teacher):
    """Always plays the behaviour with the best mean."""

    def choose(self, histories: Sequence[History]) -> Ints:
        return np.full(len(histories), np.argmax([mean_of(arm) for arm in self.novice.arms]))
