"""The two-predator games as domains. A state is what the teammate has in mind."""

from itertools import product

import numpy as np

from pursuit.agents.repeated.leading import counts_after, responses
from pursuit.agents.repeated.teaching import novice_chances
from pursuit.analysis.domain import Domain
from pursuit.protocols.repeated import Follower, Novice
from pursuit.world.compiled import Floats, Ints

_MOST_LISTED = 10**5

Memory = tuple[int, ...]
Tally = tuple[Ints, Floats]


def leading_domain(follower: Follower) -> Domain[Memory]:
    """Every memory is equally likely."""
    picks = range(len(follower.payoffs))

    def drawn(random: np.random.Generator) -> Memory:
        return tuple(random.integers(len(picks), size=follower.memory).tolist())

    def reactions(memory: Memory) -> Floats:
        return responses(follower, counts_after(follower, [(*memory, pick) for pick in picks]))

    if len(picks) ** follower.memory > _MOST_LISTED:
        return Domain(states=drawn, reactions=reactions)
    return Domain(states=list(product(picks, repeat=follower.memory)), reactions=reactions)


def teaching_domain(novice: Novice, lengths: range) -> Domain[Tally]:
    """A history has one of these `lengths`, and each of its episodes a uniformly drawn pick."""
    arms = novice.arms

    def drawn(random: np.random.Generator) -> Tally:
        counts = random.multinomial(random.choice(lengths), [1 / len(arms)] * len(arms))
        sums = [random.choice(a.payoffs, n, p=a.chances).sum() for a, n in zip(arms, counts)]
        return counts, np.array(sums)

    def reactions(tally: Tally) -> Floats:
        counts, sums = tally
        return np.array(
            [
                arm.chances @ novice_chances(arms, counts + one, sums + np.outer(arm.payoffs, one))
                for arm, one in zip(arms, np.eye(len(arms), dtype=np.int64))
            ]
        )

    return Domain(states=drawn, reactions=reactions)
