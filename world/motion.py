"""Tables of how moves go wrong and how the prey chooses."""

import numpy as np

from pursuit.protocols.briefing import Prey
from pursuit.world.board import MOVES, STAY
from pursuit.world.compiled import Bools, Floats

_OPPOSITE = [1, 0, 3, 2]


def slipping(noise: float) -> Floats:
    """Herding, [chosen, actual]: a move may veer to either side."""
    slip = np.eye(MOVES)
    slip[:STAY, :STAY] *= 1 - noise
    slip[0:2, 2:4] = slip[2:4, 0:2] = noise / 2
    return slip


def fumbling(noise: float) -> Floats:
    """Classic, [chosen, actual]: a move may become any of the five."""
    slip = np.eye(MOVES)
    slip[:STAY] = slip[:STAY] * (1 - noise) + noise / MOVES
    return slip


def prey_policies(prey: Prey, slip: Floats) -> Floats:
    """[blocked sides, move]: no prey looks further than its four neighbours."""
    blocked = (np.arange(2**STAY)[:, None] >> np.arange(STAY) & 1).astype(bool)
    match prey:
        case "random":
            weights = np.ones((len(blocked), MOVES))
        case "fleeing":
            weights = np.array([_fleeing(sides, slip) for sides in blocked], float)
        case "avoiding":
            weights = np.array([_avoiding(sides) for sides in blocked], float)
    policies: Floats = weights / weights.sum(axis=1, keepdims=True)
    return policies


def _fleeing(blocked: Bools, slip: Floats) -> Bools:
    # The paper's prey plans towards its free neighbours. Each is worth the same for ever after,
    # so the planner's best moves are just those most likely to reach one.
    escape = slip[:, :STAY] @ ~blocked
    best: Bools = escape >= escape.max() - 1e-5
    return best


def _avoiding(blocked: Bools) -> list[float]:
    if not blocked.any():
        return [1, 1, 1, 1, 4]
    away = blocked[_OPPOSITE] & ~blocked
    return [*(away if away.any() else ~blocked), float(blocked.all())]
