"""Leading a best-response teammate (Stone, Kaminka and Rosenschein 2010).

The teammate's memory holds the agent's picks alone, so they decide where it goes next, even if
the teammate errs. The best plan is therefore a shortest path over its memory states.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pursuit.agents.batch import BatchAgent
from pursuit.protocols.errors import PursuitError
from pursuit.protocols.repeated import Follower, History
from pursuit.world.batches import Briefings
from pursuit.world.compiled import Floats, Ints

TIE = 1e-9
MAX_MEMORIES = 2**21
MAX_TABLE = 2**28


class Plan(NamedTuple):
    """`loss` is the expected shortfall, over all rounds, from the best cell of the matrix."""

    picks: tuple[int, ...]
    loss: float


def responses(follower: Follower, counts: Ints) -> Floats:
    """The chance of each of its picks, [row, pick], if it remembers `counts[row, agent's pick]`."""
    expected = counts @ np.array(follower.payoffs)
    best = expected >= expected.max(axis=1, keepdims=True) - TIE
    greedy = best / best.sum(axis=1, keepdims=True)
    chances: Floats = (1 - follower.epsilon) * greedy + follower.epsilon / greedy.shape[1]
    return chances


def remembered(follower: Follower, picks: Sequence[int]) -> tuple[int, ...]:
    """What it remembers after the agent's `picks`, oldest first."""
    recent = tuple(picks[-follower.memory :])
    return (follower.opening,) * (follower.memory - len(recent)) + recent


def counts_after(follower: Follower, plays: Sequence[Sequence[int]]) -> Ints:
    """How often it remembers each pick, [row, pick], after each sequence of the agent's picks."""
    memories = np.array([remembered(follower, picks) for picks in plays])
    counts: Ints = (memories[:, :, None] == np.arange(len(follower.payoffs))).sum(axis=1)
    return counts


def loss_of(follower: Follower, picks: Sequence[int]) -> float:
    """What any sequence of picks is expected to lose."""
    _check(follower)
    counts = counts_after(follower, [picks[:played] for played in range(len(picks))])
    return float(_losses(follower, counts)[np.arange(len(picks)), picks].sum())


def myopic_picks(follower: Follower, plays: Sequence[Sequence[int]]) -> Ints:
    """After each sequence of picks, the one that does best in the next round alone."""
    return np.asarray(_losses(follower, counts_after(follower, plays)).argmin(axis=1))


def best_plan(follower: Follower, rounds: int) -> Plan:
    """The picks that lose least in `rounds` rounds. Of equal picks it takes the first."""
    _check(follower)
    policies = _policies(follower, rounds)
    options, picks = len(follower.payoffs), []
    state = sum(follower.opening * options**age for age in range(follower.memory))
    for left in reversed(range(rounds)):
        policy = policies[min(left, len(policies) - 1)]
        picks.append(int(policy[state]))
        state = (state * options + picks[-1]) % len(policy)
    return Plan(tuple(picks), loss_of(follower, picks) if picks else 0.0)


def _losses(follower: Follower, counts: Ints) -> Floats:
    payoffs = np.array(follower.payoffs)
    losses: Floats = payoffs.max() - responses(follower, counts) @ payoffs.T
    return losses


def _policies(follower: Follower, rounds: int) -> list[Ints]:
    """[rounds left after this one][memory state] -> pick. The last entry holds from there on.

    A state's digits are the remembered picks, the newest last.
    """
    options = len(follower.payoffs)
    if options ** min(follower.memory, 64) > MAX_MEMORIES:
        raise PursuitError(
            f"a memory of {follower.memory} over {options} picks has more than "
            f"{MAX_MEMORIES:,} states to plan over: lower `memory`"
        )
    counts = np.zeros((1, options), np.int64)
    for _ in range(follower.memory):
        counts = (counts[:, None] + np.eye(options, dtype=np.int64)).reshape(-1, options)
    losses = _losses(follower, counts).reshape(options, -1, options)
    ahead = np.zeros(len(counts))
    policies: list[Ints] = []
    while len(policies) < rounds:
        if len(policies) * len(counts) > MAX_TABLE:
            raise PursuitError("this plan is too large to hold: lower `memory` or `rounds`")
        totals = (losses + ahead.reshape(-1, options)).reshape(-1, options)
        least = totals.min(axis=1)
        first_best = (totals <= least[:, None] + TIE).argmax(axis=1)
        policies.append(first_best.astype(np.min_scalar_type(options)))
        if np.ptp(least - ahead) < TIE / 1000:
            break  # one more round adds the same to every state, so no choice changes again
        ahead = least
    return policies


def _check(follower: Follower) -> None:
    if len(set(map(len, follower.payoffs))) != 1 or not len(follower.payoffs[0]):
        raise PursuitError("payoffs must be rows of one length, a row per pick of the agent")
    if not np.isfinite(follower.payoffs).all():
        raise PursuitError("payoffs must be finite")
    if follower.memory < 1 or not 0 <= follower.epsilon <= 1:
        raise PursuitError("memory must be at least 1, and epsilon between 0 and 1")
    if not 0 <= follower.opening < len(follower.payoffs):
        raise PursuitError(f"opening must be a row of the payoffs, not {follower.opening}")


_shared_plan = lru_cache(maxsize=16)(best_plan)


class _Leader(BatchAgent):
    @property
    def follower(self) -> Follower:
        assert self.briefings.terms and self.briefings.terms.follower
        return self.briefings.terms.follower


class OptimalLeader(_Leader):
    def __init__(self, briefings: Briefings) -> None:
        super().__init__(briefings)
        assert briefings.terms
        self._plan = _shared_plan(self.follower, briefings.terms.rounds)

    def choose(self, histories: Sequence[History]) -> Ints:
        return np.array([self._plan.picks[history.round] for history in histories])


class MyopicLeader(_Leader):
    """Makes the most of this round, and so never leaves an equilibrium."""

    def choose(self, histories: Sequence[History]) -> Ints:
        return myopic_picks(self.follower, [history.picks for history in histories])
