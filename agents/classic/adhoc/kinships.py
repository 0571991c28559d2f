"""The ways in which three teammates may be alike, each with its part of the belief."""

from math import prod

import numpy as np

from pursuit.agents.classic.adhoc.styles import TRAITS, style_prior
from pursuit.agents.classic.arena import SEATS
from pursuit.agents.classic.teams.parts import SHARINGS
from pursuit.world.compiled import Floats, Ints

MATES = SEATS - 1
CHANGE = 0.003
"""The chance a step that the whole team is replaced."""

_TINY = 1e-100
_MANNERS = prod(TRAITS[1:])  # a manner is a style without its aim
# Per temper of sharers: its chance, how much a step of walking deters, and how often they reshare.
_TEMPERS, _THRIFT, _RESTLESS = np.array([(0.2, 0, 0.02), (0.35, 1, 0.1), (0.45, 2, 0.5)]).T


class Kinship:
    """The teammates share a group, and each draws a style within it.

    With chance `fickle` a step, they draw again.
    """

    def __init__(self, styles: Ints, prior: Floats, noises: Floats, fickle: float = 0) -> None:
        """`styles` is [group, choice], or one for each teammate. `prior` sums to its share."""
        self.styles, self._fickle = np.broadcast_to(styles, (MATES, *prior.shape)), fickle
        self._groups = prior.sum(axis=1)
        self._choices = prior / (self._groups[:, None] + _TINY)
        self.groups = np.outer(noises, self._groups)  # [noise, group]
        self.choices = np.tile(self._choices, (MATES, len(noises), 1, 1))

    def weigh(self, likelihoods: Floats) -> None:
        """Take in [teammate, noise, style]. The groups are left unnormalised."""
        for choices, styles, by_style in zip(self.choices, self.styles, likelihoods):
            choices *= by_style.take(styles, axis=1)
            totals = choices.sum(axis=2) + _TINY
            choices /= totals[..., None]
            self.groups *= totals

    def drift(self, noises: Floats) -> None:
        """Normalise by the weights of all kinships, and allow for a change. The noise stays."""
        own = self.groups.sum(axis=1) / (self._groups.sum() + _TINY)
        renewed = np.outer(CHANGE * noises + self._fickle * own, self._groups)
        self.groups = (1 - CHANGE - self._fickle) * self.groups + renewed
        if self._choices.shape[1] > 1:
            fresh = renewed / (self.groups + _TINY)
            self.choices += fresh[..., None] * (self._choices - self.choices)
        self.groups /= noises.sum()


class Sharers(Kinship):
    """Teammates of one manner who share out the prey's sides by some rule that we do not know.

    All that is assumed of it is that it tends to spare them walking, and to keep to its choice.
    """

    def __init__(self, share: float, teammates: Ints, noises: Floats, fickle: float) -> None:
        manners = style_prior()[0].ravel()
        shape = len(_TEMPERS), len(SHARINGS), _MANNERS
        styles = SHARINGS.T[teammates, None, :, None] * _MANNERS + np.arange(_MANNERS)
        prior = np.broadcast_to(_TEMPERS[:, None, None] * manners, shape).reshape(-1, 1)
        styles = np.broadcast_to(styles, (MATES, *shape)).reshape(MATES, -1, 1)
        super().__init__(styles, share * prior / prior.sum(), noises, fickle)

    def reshare(self, distances: Ints, afresh: bool) -> None:
        """Allow for a new sharing, given [seat, side]. `afresh` forgets the old one."""
        walks = distances[np.arange(SEATS), SHARINGS].sum(axis=1)
        fits = np.exp(np.outer(_THRIFT, walks.min() - walks))
        fits /= fits.sum(axis=1, keepdims=True)
        weights = self.groups.reshape(-1, *fits.shape, _MANNERS)
        redrawn = weights.sum(axis=2, keepdims=True) * fits[..., None]
        weights += (1 if afresh else _RESTLESS[:, None, None]) * (redrawn - weights)
