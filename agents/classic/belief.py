"""What a step's change of positions says about the moves, and the paper's belief over models."""

from typing import Literal

import numpy as np

from pursuit.agents.classic.arena import SEATS, centred
from pursuit.agents.classic.models import consult
from pursuit.agents.classic.simulation import Simulator
from pursuit.world.batches import Views
from pursuit.world.board import MOVES
from pursuit.world.compiled import Floats, Ints, kernel
from pursuit.world.physics import blocked_sides

Update = Literal["bayes", "polynomial"]
Unlikely = Literal["drop", "floor", "mix"]

_LEAST = 1e-4
_LEARNING_RATE = 0.5
_MIXED_IN = 0.05


class LastSteps:
    """Where each match stood at my last move, and which move that was."""

    def __init__(self) -> None:
        self._steps: dict[int, tuple[int, Ints, int]] = {}

    def note(self, views: Views, row: int, move: int) -> None:
        self._steps[views.matches[row]] = views.step, views.states[row].copy(), move

    def before(self, views: Views, row: int) -> tuple[Ints, int] | None:
        """Nothing at the start, or after a step that I was not shown."""
        last = self._steps.get(views.matches[row])
        return last[1:] if last and last[0] == views.step - 1 else None


def evidence(moved: Ints, before: Ints, after: Ints) -> Floats:
    """[mover, actual move]: the chance of where the mover ended up, had it made that move.

    As in the paper, movers are taken one by one, and each rival for a cell halves the chance.
    """
    out = np.empty((len(before), MOVES))
    _evidence(moved, before, after, out)
    return out


@kernel
def _evidence(moved: Ints, before: Ints, after: Ints, out: Floats) -> None:
    for mover in range(len(before)):
        for move in range(MOVES):
            target, through = moved[before[mover], move], 1.0
            for other in range(len(before)):
                rivalry = (before[other] == target) + (after[other] == target)
                through *= 1 - rivalry / 2 * (other != mover)
            stayed = after[mover] == before[mover]
            out[mover, move] = through * (target == after[mover]) + (1 - through) * stayed


def likelihoods(
    simulator: Simulator, models: Ints, seat: int, move: int, before: Ints, after: Ints
) -> Floats:
    """[model]: the chance of a step in which I chose `move`. A model is an address per seat."""
    physics = simulator.physics
    seen = evidence(physics.moved, before, after)
    chosen = np.empty((len(models), SEATS, MOVES))
    sides = _predict(simulator, models, centred(simulator.arena, before), chosen)
    chosen[:, seat] = np.arange(MOVES) == move
    predators: Floats = (chosen @ physics.slip * seen[:SEATS]).sum(axis=2).prod(axis=1)
    return predators * float(physics.prey_moves[sides] @ seen[SEATS])


@kernel
def _predict(simulator: Simulator, models: Ints, state: Ints, chosen: Floats) -> int:
    """Write what each model has each seat choose. Returns the prey's blocked sides."""
    for model in range(len(models)):
        for seat in range(SEATS):
            consult(models[model, seat], simulator.arena, state, seat, chosen[model, seat])
    return blocked_sides(simulator.physics.moved, state)


def updated(weights: Floats, likelihoods: Floats, update: Update, unlikely: Unlikely) -> Floats:
    """The belief after a step. One that no model explains changes nothing."""
    factors = likelihoods if update == "bayes" else 1 - _LEARNING_RATE * (1 - likelihoods)
    if not (total := weights @ factors):
        return weights
    weights = weights * factors / total
    match unlikely:
        case "drop":
            weights[weights < _LEAST] = 0
        case "floor":
            weights = np.maximum(weights, _LEAST)
        case "mix":
            weights = (1 - _MIXED_IN) * weights + _MIXED_IN / len(weights)
    return weights / float(weights.sum())
