"""A belief over each teammate's style and the world's noise, which allows for a change of team."""

from collections.abc import Sequence
from math import prod

import numpy as np

from pursuit.agents.classic.adhoc.kinships import MATES, Kinship, Sharers
from pursuit.agents.classic.adhoc.styles import (
    LAPSES,
    PAPERS_STYLES,
    TRAITS,
    intend,
    style_prior,
    target_of,
)
from pursuit.agents.classic.arena import SEATS, Arena, centred
from pursuit.agents.classic.belief import evidence
from pursuit.world.board import MOVES
from pursuit.world.compiled import Floats, Ints, kernel
from pursuit.world.motion import fumbling

NOISES = {0.0: 0.4, 0.05: 0.15, 0.12: 0.15, 0.22: 0.15, 0.35: 0.1, 0.6: 0.05}
"""The levels that a withheld noise may have, with their prior chances."""

_SHARES = (0.5, 0.02, 0.2, 0.01, 0.27)
_FICKLE = 0.03  # the chance a step that strangers change their style
_UNEXPLAINED = 1e-9
_STYLES = np.arange(prod(TRAITS))
_PAPERS = np.ravel_multi_index(np.array(list(PAPERS_STYLES.values())).T, TRAITS)


class TeamBelief:
    """One seat's belief in one match. A closed mind allows only the paper's four teams."""

    def __init__(
        self, arena: Arena, seat: int, noise: float | None, open_minded: bool = True
    ) -> None:
        self._arena, self._seat = arena, seat
        self._teammates = (seat + np.arange(1, SEATS)) % SEATS
        levels = NOISES if noise is None else {noise: 1.0}
        self._levels, noises = list(levels), np.array(list(levels.values()))
        self._slips = np.array([fumbling(level) for level in levels])
        papers, mixed, alike, unlike, sharing = _SHARES if open_minded else (1, 0, 0, 0, 0)
        even, prior = np.full(len(_PAPERS), 1 / len(_PAPERS)), style_prior().ravel()
        self._sharers = Sharers(sharing, self._teammates, noises, _FICKLE)
        self._kinships = [
            Kinship(_PAPERS[:, None], papers * even[:, None], noises),
            Kinship(_PAPERS[None], mixed * even[None], noises),
            Kinship(_STYLES[:, None], alike * prior[:, None], noises, _FICKLE),
            Kinship(_STYLES[None], unlike * prior[None], noises, _FICKLE),
            self._sharers,
        ]

    def hear(self, team: Sequence[str]) -> None:
        """Learn from the name of each seat's behaviour. Only the paper's four mean anything."""
        likelihoods = np.ones((MATES, len(self._levels), len(_STYLES)))
        for teammate, seat in enumerate(self._teammates.tolist()):
            if style := PAPERS_STYLES.get(team[seat]):
                likelihoods[teammate] = np.ravel_multi_index(style, TRAITS) == _STYLES
        self._weigh(likelihoods, np.ones(len(self._levels)))

    def begin(self, state: Ints) -> None:
        """Take in a state that follows none that I saw."""
        self._sharers.reshare(self._arena.reach[centred(self._arena, state)], afresh=True)

    def update(self, before: Ints, move: int, after: Ints) -> None:
        """Learn from a step in which I chose `move`."""
        seen = evidence(self._arena.board.moved, before, after)
        by_choice = np.einsum("nca,ma->mnc", self._slips, seen)
        intended = np.empty((MATES, *TRAITS[:3], MOVES))
        _intentions(self._arena, centred(self._arena, before), self._teammates, intended)
        by_intent = np.einsum("lic,mnc->mnil", LAPSES, by_choice[self._teammates])
        likelihoods = intended.reshape(MATES, 1, -1, MOVES) @ by_intent
        own = by_choice[self._seat, :, move] + 1e-3  # my move may have missed its deadline
        self._weigh(likelihoods.reshape(MATES, -1, len(_STYLES)), own)
        self._sharers.reshare(self._arena.reach[centred(self._arena, after)], afresh=False)

    @property
    def noise(self) -> float:
        """The likeliest level."""
        return self._levels[self._noises().argmax()]

    def sample(self, draws: Floats) -> Ints:
        """[row, seat, trait]: a team for each row of uniform draws, [row, seat]."""
        weights = np.concatenate([kinship.groups.ravel() for kinship in self._kinships])
        running = weights.cumsum()
        groups = running[:-1].searchsorted(draws[:, 0] * running[-1], side="right")
        styles, first = np.zeros((len(draws), SEATS), np.int64), 0
        mates = np.arange(MATES)[:, None]
        for kinship in self._kinships:
            rows = np.flatnonzero((groups >= first) & (groups < first + kinship.groups.size))
            noise, group = np.divmod(groups[rows] - first, kinship.groups.shape[1])
            choices = _picked(kinship.choices[:, noise, group].cumsum(axis=2), draws[rows, 1:].T)
            styles[rows, self._teammates[:, None]] = kinship.styles[mates, group, choices]
            first += kinship.groups.size
        return np.stack(np.unravel_index(styles, TRAITS), axis=2)

    def teams(self) -> dict[str, float]:
        """The chance of each of the paper's teams, of a mix of them, and of anything else."""
        alike, mixed, *others = (kinship.groups.sum(axis=0) for kinship in self._kinships)
        rest = {"mixed": float(mixed.sum()), "other": float(sum(map(np.sum, others)))}
        return dict(zip(PAPERS_STYLES, alike.tolist())) | rest

    def _weigh(self, likelihoods: Floats, of_noises: Floats) -> None:
        for kinship in self._kinships:
            kinship.weigh(likelihoods + _UNEXPLAINED)
            kinship.groups *= of_noises[:, None]
        noises = self._noises()
        for kinship in self._kinships:
            kinship.drift(noises)

    def _noises(self) -> Floats:
        noises: Floats = np.sum([kinship.groups.sum(axis=1) for kinship in self._kinships], axis=0)
        return noises


def _picked(running: Floats, draws: Floats) -> Ints:
    """Along the last axis of running totals, the index that each draw selects."""
    picked: Ints = (running[..., :-1] <= draws[..., None] * running[..., -1:]).sum(axis=-1)
    return picked


@kernel
def _intentions(arena: Arena, state: Ints, teammates: Ints, out: Floats) -> None:
    """Write [teammate, aim, gait, waits, move]."""
    for teammate, seat in enumerate(teammates):
        for aim in range(out.shape[1]):
            target = target_of(arena, state, seat, aim)
            for gait in range(out.shape[2]):
                for waits in range(2):
                    intend(arena, state, seat, target, gait, waits, out[teammate, aim, gait, waits])
