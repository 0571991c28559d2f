"""The ad hoc agent of Grizou, Barrett, Stone and Lopes (2016): infer the secret, then imitate."""

import numpy as np
from numba.typed import List

from pursuit.agents.batch import BatchAgent
from pursuit.agents.herding.beliefs import listed_readings, published
from pursuit.agents.herding.evidence import Past, past_of, remember
from pursuit.agents.herding.joint.filtering import (
    Model,
    capture_cell_of,
    model_of,
    read_as_member,
    role_of,
    updated,
)
from pursuit.agents.herding.joint.posterior import ANY, Posterior, margins, prior, sample
from pursuit.agents.herding.lists import Lists, lists_of
from pursuit.agents.herding.member import ROLES, member_moves, mind_of
from pursuit.agents.herding.routes import POLICIES
from pursuit.protocols.errors import PursuitError
from pursuit.protocols.observation import Belief
from pursuit.world.batches import Briefings, Views
from pursuit.world.chance import Keys, pick, subkey, uniform
from pursuit.world.compiled import Floats, Ints, allocating
from pursuit.world.physics import physics_of

MOST_WEIGHTS = 2**21
"""The limit on tasks times role sets times the larger of the cells and the protocols."""


class Bayes(BatchAgent):
    """Stays off the air, and plays the missing member under a candidate from its posterior."""

    batch = 128  # at the limit, a match starts with 8 MB of weights

    def __init__(self, briefings: Briefings) -> None:
        super().__init__(briefings)
        rules, matches = briefings.rules, len(briefings.seats)
        plans = _checked_plans(briefings)
        self._lists = lists_of(briefings)
        self._model = model_of(mind_of(rules), physics_of(rules), self._lists, briefings.seats)
        self._past = past_of(matches, 1, rules.messages)
        self._posteriors = _priors(matches, plans)

    def act(self, views: Views) -> Ints:
        moves = np.empty(len(views.matches), np.int64)
        _act(self._model, self._posteriors, self._past, self.briefings.keys, views, moves)
        return moves

    def posterior(self, match: int) -> Floats:
        """[task, role set, protocol], in the order of the lists."""
        lists, posterior = self._lists, _posterior_of(self._posteriors, match)
        shape = lists.capture_cells.shape[1], lists.roles.shape[1]
        by_protocol = np.zeros((lists.protocols + 1, len(posterior.plans)))
        np.add.at(by_protocol, posterior.protocols, posterior.weights)
        joint = np.zeros((shape[0] * shape[1], lists.protocols))
        joint[posterior.plans] = (by_protocol[:ANY] + by_protocol[ANY] / lists.protocols).T
        return joint.reshape(*shape, -1)

    def beliefs(self, views: Views) -> list[Belief]:
        rules, rows = self.briefings.rules, len(views.matches)
        sizes = rules.grid.area, rules.grid.area, ROLES, self._lists.protocols + 1
        prey, cells, roles, protocols = parts = tuple(np.zeros((rows, size)) for size in sizes)
        _add_up(self._lists, self.briefings.seats, self._posteriors, views.matches, parts)
        protocols = protocols[:, :ANY] + protocols[:, ANY:] / self._lists.protocols
        readings = listed_readings(self._lists, views.matches, protocols)
        return published(prey, cells, roles, readings if rules.messages else None)


def _checked_plans(briefings: Briefings) -> int:
    rules = briefings.rules
    if briefings.candidates is None:
        raise PursuitError("bayes needs lists of candidates, and got none: adhoc plays without")
    if rules.noise is None or rules.message_noise is None:
        raise PursuitError("bayes needs the noise levels, which are withheld: adhoc plays without")
    lists = briefings.candidates[0]
    plans = len(lists.capture_cells) * len(lists.roles)
    if plans > (most := MOST_WEIGHTS // max(rules.grid.area, len(lists.protocols))):
        raise PursuitError(
            f"bayes takes at most {most} pairs of a task and a role set here, not {plans}: "
            "adhoc has no limit"
        )
    return plans


@allocating
def _priors(matches: int, plans: int) -> list[Posterior]:
    posteriors: list[Posterior] = List()
    for _ in range(matches):
        posteriors.append(prior(plans))
    return posteriors


@allocating
def _posterior_of(posteriors: list[Posterior], match: int) -> Posterior:
    # Indexing from Python would compile in every process: Numba does not cache its own methods.
    return posteriors[match]


@allocating
def _add_up(
    lists: Lists, seats: Ints, posteriors: list[Posterior], matches: Ints, parts: tuple[Floats, ...]
) -> None:
    prey, capture_cells, roles, protocols = parts
    for row, match in enumerate(matches):
        posterior = posteriors[match]
        by_row, by_plan = margins(posterior)
        for index, weight in enumerate(by_row):
            prey[row, posterior.preys[index]] += weight
            protocols[row, posterior.protocols[index]] += weight
        for plan, weight in zip(posterior.plans, by_plan):
            capture_cells[row, capture_cell_of(lists, match, plan)] += weight
            roles[row, role_of(lists, match, plan, seats[match])] += weight


@allocating
def _act(
    model: Model, posteriors: list[Posterior], past: Past, keys: Keys, views: Views, moves: Ints
) -> None:
    for row in range(len(moves)):
        match, state = views.matches[row], views.states[row]
        posterior = posteriors[match] = updated(model, posteriors[match], past, views, row)
        remember(past, views, row)
        # Equation 7: to draw a candidate and then its move is to draw from the mixture.
        key, seat = subkey(keys[match], views.step), model.seats[match]
        plan, protocol = sample(posterior, subkey(key, 0))
        cell, role = (
            capture_cell_of(model.lists, match, plan),
            role_of(model.lists, match, plan, seat),
        )
        read_as_member(model, match, protocol, state, seat, views.heard[row])
        best = member_moves(model.mind, state, seat, cell, role, model.reports)
        moves[row] = pick(POLICIES[best], uniform(key, 1))
