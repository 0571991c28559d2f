"""What the team is trying to do: a chance for every role set and capture cell, listed or not."""

from itertools import permutations
from typing import NamedTuple

import numpy as np

from pursuit.agents.herding.factored.weights import fill
from pursuit.agents.herding.lists import Lists
from pursuit.agents.herding.member import ROLES, SEATS, stands_back
from pursuit.world.board import Board
from pursuit.world.compiled import Floats, Ints, spliced

ROLE_SETS: Ints = np.array(list(permutations(range(ROLES))))
"""[role set, seat]"""

_LISTED = 0.95  # the chance that a list holds the truth
_CHANGE = 0.001  # the chance a step of a new task, of new roles, and of both


class Plans(NamedTuple):
    chances: Floats  # [match, role set, capture cell]
    role_sets: Floats  # [match, role set]: a margin of `chances`
    capture_cells: Floats  # [match, capture cell]: the other margin
    prior_role_sets: Floats
    prior_capture_cells: Floats
    evidence: Floats  # [role set, capture cell]: the likelihood of the step being taken in
    gaps: Ints  # [capture cell]: working space
    factors: Floats  # [gaps]: working space


def plans_of(lists: Lists, area: int) -> Plans:
    listed_roles = (lists.roles[:, :, None] == ROLE_SETS).all(axis=3).sum(axis=1)
    listed_cells = np.array([np.bincount(cells, minlength=area) for cells in lists.capture_cells])
    role_sets, cells = _prior(listed_roles), _prior(listed_cells)
    return Plans(
        role_sets[:, :, None] * cells[:, None, :],
        role_sets.copy(),
        cells.copy(),
        role_sets,
        cells,
        np.zeros((len(ROLE_SETS), area)),
        np.empty(area, np.int64),
        np.empty(2**ROLES),
    )


def _prior(listed: Ints) -> Floats:
    weights = _LISTED * listed / listed.sum(axis=1, keepdims=True).clip(1)
    weights += (1 - _LISTED) / listed.shape[1]
    prior: Floats = weights / weights.sum(axis=1, keepdims=True)
    return prior


@spliced
def add_evidence(
    board: Board, plans: Plans, match: int, prey: int, weight: float, moves: Floats
) -> float:
    """Add one prey cell's part. `moves` is the chance of each seat's move: [seat, role, back].

    Returns the chance of all the moves, if the prey was there.
    """
    # A plan shows only in the roles, and in which of them leave a gap.
    for cell in range(len(plans.gaps)):
        plans.gaps[cell] = 0
        for role in range(ROLES):
            plans.gaps[cell] |= stands_back(board, cell, role, prey) << role
    chance = 0.0
    for role_set in range(len(ROLE_SETS)):
        for gaps in range(2**ROLES):
            factor = 1.0
            for seat in range(SEATS):
                role = ROLE_SETS[role_set, seat]
                factor *= moves[seat, role, gaps >> role & 1]
            plans.factors[gaps] = factor
        for cell in range(len(plans.gaps)):
            factor = plans.factors[np.uint64(plans.gaps[cell])]
            plans.evidence[role_set, cell] += weight * factor
            chance += plans.chances[match, role_set, cell] * factor
    return chance


@spliced
def conclude(plans: Plans, match: int, any_plan: float, trapped: int, caught: bool) -> None:
    """Take in and clear the evidence, to which `any_plan` adds alike for all plans.

    If the prey was `trapped` on a cell, whether it was `caught` says if that is the capture cell.
    """
    chances, summed = plans.chances[match], 0.0
    for role_set in range(len(ROLE_SETS)):
        for cell in range(chances.shape[1]):
            possible = (cell == trapped) == caught
            chances[role_set, cell] *= (plans.evidence[role_set, cell] + any_plan) * possible
            summed += chances[role_set, cell]
        fill(plans.evidence[role_set], 0.0)
    _take_margins(plans, match, 1 / summed)
    _allow_for_change(plans, match, 1 / summed)


@spliced
def _take_margins(plans: Plans, match: int, scale: float) -> None:
    fill(plans.role_sets[match], 0.0)
    fill(plans.capture_cells[match], 0.0)
    for role_set in range(len(ROLE_SETS)):
        summed = 0.0
        for cell in range(plans.chances.shape[2]):
            chance = scale * plans.chances[match, role_set, cell]
            plans.capture_cells[match, cell] += chance
            summed += chance
        plans.role_sets[match, role_set] = summed


@spliced
def _allow_for_change(plans: Plans, match: int, scale: float) -> None:
    chances = plans.chances[match]
    old_cells, new_cells = plans.capture_cells[match], plans.prior_capture_cells[match]
    for role_set in range(len(ROLE_SETS)):
        old, new = plans.role_sets[match, role_set], plans.prior_role_sets[match, role_set]
        for cell in range(chances.shape[1]):
            changed = (old + new) * new_cells[cell] + new * old_cells[cell]
            kept = (1 - 3 * _CHANGE) * scale * chances[role_set, cell]
            chances[role_set, cell] = kept + _CHANGE * changed


@spliced
def chance_of_role(plans: Plans, match: int, seat: int, role: int) -> float:
    chance = 0.0
    for role_set in range(len(ROLE_SETS)):
        chance += plans.role_sets[match, role_set] * (ROLE_SETS[role_set, seat] == role)
    return chance
