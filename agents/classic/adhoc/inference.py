"""A belief over each teammate's style and the world's noise, which allows for a change of team."""

from collections.abc import Sequence
from math import prod

import numpy as np

from pursuit.agents.classic.adhoc.styles import (
    LAPSES,
    PAPERS_STYLES,
    TRAITS,
    intend,
    style_prior,
    target_of,
)
from pursuit.agents.classic.arena import SEATS, Arena, recentre
from pursuit.agents.classic.belief import evidence
from pursuit.world.board import MOVES
from pursuit.world.compiled import Floats, Ints, kernel
from pursuit.world.motion import fumbling

NOISES = {0.0: 0.4, 0.05: 0.15, 0.12: 0.15, 0.22: 0.15, 0.35: 0.1, 0.6: 0.05}
"""The levels that a withheld noise may have, with their prior chances."""

_SHARES = (0.75, 0.04, 0.14, 0.05, 0.02)
_CHANGE = 0.003
_UNEXPLAINED = 1e-9
_MATES = SEATS - 1
_STYLES = np.arange(prod(TRAITS))
_PAPERS = np.ravel_multi_index(np.array(list(PAPERS_STYLES.values())).T, TRAITS)
_TINY = 1e-100


class _Kinship:
    """One way for teammates to be alike: they share a group, and each draws a style within it."""

    def __init__(self, share: float, styles: Ints, prior: Floats, noises: Floats) -> None:
        chances = prior[styles] / prior[styles].sum()
        self.styles = styles  # [group, choice]
        self._groups = share * chances.sum(axis=1)
        self._choices = chances / (chances.sum(axis=1, keepdims=True) + _TINY)
        self.groups = np.outer(noises, self._groups)  # [noise, group]: this kinship's share in all
        self.choices = np.tile(self._choices, (_MATES, len(noises), 1, 1))

    def weigh(self, likelihoods: Floats) -> None:
        """Take in [teammate, noise, style]. The groups are left unnormalised."""
        self.choices *= likelihoods[:, :, self.styles]
        totals = self.choices.sum(axis=3) + _TINY
        self.choices /= totals[..., None]
        self.groups *= totals.prod(axis=0)

    def drift(self, noises: Floats) -> None:
        """Normalise, and allow that the team was just drawn again. The noise stays as it was."""
        renewed = _CHANGE * np.outer(noises, self._groups)
        self.groups = (1 - _CHANGE) * self.groups + renewed
        self.choices += (renewed / (self.groups + _TINY))[..., None] * (
            self._choices - self.choices
        )
        self.groups /= noises.sum()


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
        even, prior = np.ones(len(_STYLES)), style_prior().ravel()
        shares = _SHARES if open_minded else (1, 0, 0, 0, 0)
        self._kinships = [
            _Kinship(shares[0], _PAPERS[:, None], even, noises),  # one of the paper's teams
            _Kinship(shares[1], _PAPERS[None], even, noises),  # a mix of those
            _Kinship(shares[2], _STYLES[:, None], prior, noises),  # one style for all
            _Kinship(shares[3], _STYLES.reshape(TRAITS[0], -1).T, prior, noises),  # but their aims
            _Kinship(shares[4], _STYLES[None], prior, noises),  # a style each
        ]

    def hear(self, team: Sequence[str]) -> None:
        """Learn from the name of each seat's behaviour. Only the paper's four mean anything."""
        likelihoods = np.ones((_MATES, len(self._levels), len(_STYLES)))
        for teammate, seat in enumerate(self._teammates.tolist()):
            if style := PAPERS_STYLES.get(team[seat]):
                likelihoods[teammate] = np.ravel_multi_index(style, TRAITS) == _STYLES
        self._weigh(likelihoods, np.ones(len(self._levels)))

    def update(self, before: Ints, move: int, after: Ints) -> None:
        """Learn from a step in which I chose `move`."""
        seen = evidence(self._arena.board.moved, before, after)
        by_choice = np.einsum("nca,ma->mnc", self._slips, seen)
        intended = np.empty((_MATES, *TRAITS[:3], MOVES))
        _intentions(self._arena, before.copy(), self._teammates, intended)
        by_intent = np.einsum("lic,mnc->mnil", LAPSES, by_choice[self._teammates])
        likelihoods = intended.reshape(_MATES, 1, -1, MOVES) @ by_intent
        own = by_choice[self._seat, :, move] + 1e-3  # my move may have missed its deadline
        self._weigh(likelihoods.reshape(_MATES, -1, len(_STYLES)), own)

    @property
    def noise(self) -> float:
        """The likeliest level."""
        return self._levels[self._noises().argmax()]

    def sample(self, draws: Floats) -> Ints:
        """[row, seat, trait]: a team for each row of uniform draws, [row, seat]."""
        weights = np.concatenate([kinship.groups.ravel() for kinship in self._kinships])
        groups = _picked(weights.cumsum(), draws[:, 0])
        styles, first = np.zeros((len(draws), SEATS), np.int64), 0
        for kinship in self._kinships:
            rows = np.flatnonzero((groups >= first) & (groups < first + kinship.groups.size))
            noise, group = np.divmod(groups[rows] - first, len(kinship.styles))
            choices = _picked(kinship.choices[:, noise, group].cumsum(axis=2), draws[rows, 1:].T)
            styles[rows, self._teammates[:, None]] = kinship.styles[group, choices]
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
    recentre(arena, state, state)
    for teammate, seat in enumerate(teammates):
        for aim in range(out.shape[1]):
            target = target_of(arena, state, seat, aim)
            for gait in range(out.shape[2]):
                for waits in range(2):
                    intend(arena, state, seat, target, gait, waits, out[teammate, aim, gait, waits])
