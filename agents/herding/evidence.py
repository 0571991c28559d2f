"""How likely what a newcomer observes is, given where the prey stood. Both filters build on this.

`before` and `after` are states either side of one step. The caller puts its guess at the prey into
`before`.
"""

from typing import NamedTuple

import numpy as np

from pursuit.agents.herding.member import SEATS
from pursuit.agents.herding.routes import POLICIES
from pursuit.world.batches import Views
from pursuit.world.board import MOVES, NOWHERE, STAY
from pursuit.world.compiled import Bools, Floats, Ints, inner, spliced
from pursuit.world.physics import blocked_sides, occupied
from pursuit.world.speech import OFF_AIR

NEVER = -2
"""A step that no step follows."""


class Past(NamedTuple):
    """The latest views of each match, in a ring indexed by step."""

    steps: Ints  # [match, slot]
    states: Ints  # [match, slot, predators then prey]
    heard: Ints  # [match, slot, seat]


def past_of(matches: int, depth: int, messages: bool) -> Past:
    return Past(
        np.full((matches, depth), NEVER),
        np.full((matches, depth, SEATS + 1), NOWHERE),
        np.full((matches, depth, SEATS * messages), OFF_AIR),
    )


@inner
def remember(past: Past, views: Views, row: int) -> None:
    match, slot = views.matches[row], views.step % past.steps.shape[1]
    past.steps[match, slot] = views.step
    for mover in range(SEATS + 1):
        past.states[match, slot, mover] = views.states[row, mover]
    for seat in range(past.heard.shape[2]):
        past.heard[match, slot, seat] = views.heard[row, seat]


@inner
def recall(past: Past, match: int, step: int) -> int:
    """The slot that holds `step`, or NEVER if the agent was not shown it."""
    slot = step % past.steps.shape[1]
    return slot if step >= 0 and past.steps[match, slot] == step else NEVER


@inner
def fits_sight(in_sight: Bools, state: Ints, seat: int, prey: int) -> bool:
    """Whether the prey can be on this cell, given what `seat` itself sees of `state`."""
    if state[SEATS] != NOWHERE:
        return bool(prey == state[SEATS])
    return not (in_sight[state[seat], prey] or occupied(state[:SEATS], prey))


@inner
def explain(moved: Ints, slip: Floats, before: Ints, after: Ints, seat: int, fits: Floats) -> None:
    """Set `fits` to the chance, for each move that `seat` may have chosen, of where it ended."""
    for chosen in range(MOVES):
        fits[chosen] = 0.0
    for actual in range(MOVES):
        cell = moved[before[seat], actual]
        chance = 1.0 if cell == after[seat] else 0.0
        if before[seat] == after[seat] and actual != STAY:
            chance = _chance_taken(before, after, cell)
        for chosen in range(MOVES):
            fits[chosen] += slip[chosen, actual] * chance


@spliced
def _chance_taken(before: Ints, after: Ints, cell: int) -> float:
    """That a cell was occupied when a mover tried it. Nobody sees the order of the moves."""
    left = entered = False
    for seat in range(SEATS):
        if before[seat] == after[seat] == cell:
            return 1.0
        left |= before[seat] == cell
        entered |= after[seat] == cell
    if cell == before[SEATS]:
        return 1.0
    # With both, it was free only between the one's leaving and the other's entering.
    return 2 / 3 if left and entered else 0.5 * (left or entered)


@inner
def chance_of(moves: int, fits: Floats) -> float:
    """Of the outcome that `fits` explains, if the choice was uniform over a set of moves."""
    chance = 0.0
    for move in range(MOVES):
        chance += POLICIES[moves, move] * fits[move]
    return chance


@inner
def prey_lands(moved: Ints, after: Ints, prey: int, move: int) -> int:
    """The prey moves last, so the predators block it where they ended."""
    cell = int(moved[prey, move])
    return prey if occupied(after[:SEATS], cell) else cell


@inner
def chance_of_flight(moved: Ints, prey_moves: Floats, before: Ints, after: Ints) -> float:
    """That the prey in `before` ends on its cell in `after`."""
    chance, sides = 0.0, blocked_sides(moved, before)
    for move in range(MOVES):
        if prey_lands(moved, after, before[SEATS], move) == after[SEATS]:
            chance += prey_moves[sides, move]
    return chance


@inner
def surrounded(moved: Ints, predators: Ints, cell: int) -> bool:
    held = 0
    for side in range(STAY):
        held += occupied(predators[:SEATS], moved[cell, side])
    return held == STAY
