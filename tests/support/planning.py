"""The planner alone, with nothing left to infer."""

import numpy as np

from pursuit.agents.batch import BatchAgent
from pursuit.agents.herding.planning.planner import add_values, planner_of
from pursuit.world.motion import slipping


def values_of(planner, noise, state, seat, capture_cell, roles):
    values = np.zeros(5)
    state, roles = np.array(state), np.array(roles)
    add_values(planner, slipping(noise), state, seat, capture_cell, roles, 1.0, values)
    return values


class Told(BatchAgent):
    """Plans with the secret, under full sight. Seat it as a member."""

    def __init__(self, briefings, network=None):
        super().__init__(briefings)
        rules = briefings.rules
        self.planner, self.slip = planner_of(rules, network), slipping(rules.noise)
        self.hypotheses = [
            (seat, rules.grid.number(secret.capture_cell), np.array(secret.roles))
            for seat, secret in zip(briefings.seats.tolist(), briefings.secrets)
        ]

    def act(self, views):
        values = np.zeros((len(views.matches), 5))
        for match, state, row in zip(views.matches, views.states, values):
            add_values(self.planner, self.slip, state, *self.hypotheses[match], 1.0, row)
        return values.argmax(axis=1)
