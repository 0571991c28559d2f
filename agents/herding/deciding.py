"""How `adhoc` turns what it believes into a move."""

from typing import NamedTuple

import numpy as np

from pursuit.agents.herding.factored.footing import Footing, likely_level
from pursuit.agents.herding.factored.knowledge import Knowledge
from pursuit.agents.herding.factored.plans import ROLE_SETS
from pursuit.agents.herding.factored.weights import heaviest
from pursuit.agents.herding.member import SEATS, Mind, moves_seeing, stands_back
from pursuit.agents.herding.planning.planner import Planner, add_values
from pursuit.agents.herding.routes import POLICIES, Router, best_moves
from pursuit.world.batches import Views
from pursuit.world.board import MOVES
from pursuit.world.chance import Key, Keys, pick, subkey, uniform
from pursuit.world.compiled import Bools, Floats, Ints, inner, kernel, spliced

_SAMPLES = 32  # of a plan and a prey cell, for each decision
_LOST = 0.3  # the agent looks for the prey while no cell is this likely


class Sample(NamedTuple):
    """Weighted hypotheses for all the rows of a view. A row in which the prey is lost has none."""

    rows: Ints
    matches: Ints
    seats: Ints
    states: Ints
    capture_cells: Ints
    role_sets: Ints
    weights: Floats


def decide(known: Knowledge, planner: Planner | None, keys: Keys, views: Views) -> Ints:
    """The planner's best move, or without one a move that the missing member might make."""
    track, values = known.track, np.zeros((len(views.matches), MOVES))
    sample = _sample(known, keys, views)
    if planner is None:
        _imitate(known.mind, sample, values)
    else:
        _plan(planner, known.footing, sample, values)
        values = np.asarray(values == values.max(axis=1, keepdims=True), float)
    moves = np.empty(len(values), np.int64)
    _choose(
        known.mind.router, known.mind.in_sight, track.prey, track.seats, keys, views, values, moves
    )
    return moves


def _sample(known: Knowledge, keys: Keys, views: Views) -> Sample:
    # One to spare for each row, in case rounding adds up to another.
    drawn = np.empty((5, len(views.matches) * (_SAMPLES + 1)), np.int64)
    count = _draw(known.plans.chances, known.track.prey, keys, views, drawn)
    rows, role_sets, capture_cells, preys, weights = drawn[:, :count]
    matches, states = views.matches[rows], views.states[rows]
    states[:, SEATS] = preys
    seats = known.track.seats[matches]
    return Sample(rows, matches, seats, states, capture_cells, role_sets, weights.astype(float))


@kernel
def _draw(plans: Floats, preys: Floats, keys: Keys, views: Views, drawn: Ints) -> int:
    """A systematic sample of plans, and for each of prey cells, in which repeats merge."""
    count = 0
    for row, match in enumerate(views.matches):
        key, prey = subkey(keys[match], views.step), preys[match]
        if _lost(prey):
            continue
        mark = uniform(key, 1)
        for role_set in range(len(ROLE_SETS)):
            for capture_cell in range(len(prey)):
                mark += _SAMPLES * plans[match, role_set, capture_cell]
                if mark >= 1:
                    plan, samples = (row, role_set, capture_cell), int(mark)
                    mark -= samples
                    own_key = subkey(key, 2 + role_set * len(prey) + capture_cell)
                    count = _draw_cells(prey, samples, own_key, plan, drawn, count)
    return count


@spliced
def _draw_cells(
    prey: Floats, samples: int, key: Key, plan: tuple[int, int, int], drawn: Ints, count: int
) -> int:
    mark, column = uniform(key, 0), count
    for cell in range(len(prey)):
        mark += samples * prey[cell]
        if mark >= 1 and column < count + samples:
            drawn[0, column], drawn[1, column], drawn[2, column] = plan
            drawn[3, column], drawn[4, column] = cell, int(mark)
            mark -= int(mark)
            column += 1
    return column


@inner
def _lost(prey: Floats) -> bool:
    return bool(prey[heaviest(prey)] < _LOST)


@kernel
def _plan(planner: Planner, footing: Footing, sample: Sample, values: Floats) -> None:
    rows, matches, seats, states, capture_cells, role_sets, weights = sample
    for one in range(len(rows)):
        slip, roles = footing.slips[likely_level(footing, matches[one])], ROLE_SETS[role_sets[one]]
        add_values(
            planner,
            slip,
            states[one],
            seats[one],
            capture_cells[one],
            roles,
            weights[one],
            values[rows[one]],
        )


@kernel
def _imitate(mind: Mind, sample: Sample, values: Floats) -> None:
    rows, _, seats, states, capture_cells, role_sets, weights = sample
    for one in range(len(rows)):
        prey, role = states[one, SEATS], ROLE_SETS[role_sets[one], seats[one]]
        back = stands_back(mind.board, capture_cells[one], role, prey)
        moves = moves_seeing(mind, states[one], seats[one], prey, role, back)
        for move in range(MOVES):
            values[rows[one], move] += weights[one] * POLICIES[moves, move]


@kernel
def _choose(
    router: Router,
    in_sight: Bools,
    preys: Floats,
    seats: Ints,
    keys: Keys,
    views: Views,
    chances: Floats,
    moves: Ints,
) -> None:
    for row, match in enumerate(views.matches):
        if _lost(preys[match]):
            best = _search(router, in_sight, preys[match], views.states[row], seats[match])
            for move in range(MOVES):
                chances[row, move] = POLICIES[best, move]
        moves[row] = pick(chances[row], uniform(subkey(keys[match], views.step), 0))


@spliced
def _search(router: Router, in_sight: Bools, prey: Floats, predators: Ints, seat: int) -> int:
    """The moves towards where the prey would most likely be in sight."""
    reward, blocked = router.reward, router.blocked
    for cell in range(len(prey)):
        reward[cell] = blocked[cell] = 0.0
    for hideout in range(len(prey)):
        chance = prey[hideout]
        for cell in range(len(prey)):
            reward[cell] += chance * in_sight[hideout, cell]
    for other in range(SEATS):
        blocked[predators[other]] = 1.0
    return best_moves(router, predators[seat])
