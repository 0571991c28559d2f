"""The value of each move under a belief, added up one hypothesis at a time.

Weighing the values of known situations by their chances is QMDP (Littman, Cassandra and Kaelbling
1995): it hedges between hypotheses, but makes no detour to tell them apart.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from pursuit.agents.herding.planning.features import FEATURES, TURNED, Lens, describe, lens_of
from pursuit.agents.herding.planning.network import (
    MOVE_STEPS,
    SHARED_STEPS,
    SHIPPED,
    WIDTHS,
    predict,
)
from pursuit.agents.networks import Network, Singles, load
from pursuit.protocols.briefing import Rules
from pursuit.world.board import MOVES
from pursuit.world.compiled import Floats, Ints, kernel


class Planner(NamedTuple):
    """The last two are scratch, so each agent needs a planner of its own."""

    lens: Lens
    network: Network
    features: Ints
    units: Singles


def planner_of(rules: Rules, network: Network | None = None) -> Planner:
    """A planner with the shipped network, unless given another. The noise may be withheld."""
    units = np.empty((len(WIDTHS), max(WIDTHS)), np.float32)
    return Planner(lens_of(rules), network or _shipped(), np.empty(FEATURES, np.int64), units)


@cache
def _shipped() -> Network:
    return load(SHIPPED)


@kernel
def add_values(
    planner: Planner,
    slip: Floats,
    state: Ints,
    seat: int,
    capture_cell: int,
    roles: Ints,
    weight: float,
    values: Floats,
) -> None:
    """Add to each move's value `weight` times minus the steps to capture, if `seat` chooses it.

    The hypothesis is the prey's cell at the end of `state`, the capture cell and the seats' roles.
    """
    frame = describe(planner.lens, slip, state, seat, capture_cell, roles, planner.features)
    predict(planner.network, planner.features, planner.units)
    outputs = planner.units[-1]
    for actual in range(MOVES):
        steps = SHARED_STEPS * outputs[MOVES] + MOVE_STEPS * outputs[TURNED[frame, actual]]
        for chosen in range(MOVES):
            values[chosen] -= weight * slip[chosen, actual] * steps
