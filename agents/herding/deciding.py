"""How `adhoc` turns what it believes into a move."""

from typing import NamedTuple

import numpy as np

from pursuit.agents.herding.factored.footing import likely_level
from pursuit.agents.herding.factored.knowledge import Knowledge
from pursuit.agents.herding.factored.plans import ROLE_SETS
from pursuit.agents.herding.factored.weights import fill, heaviest
from pursuit.agents.herding.member import SEATS, Mind, moves_seeing, stands_back
from pursuit.agents.herding.planning.planner import Planner, add_values, planner_of
from pursuit.agents.herding.routes import POLICIES, best_moves
from pursuit.world.batches import Briefings, Views
from pursuit.world.board import MOVES
from pursuit.world.chance import Key, Keys, pick, subkey, uniform
from pursuit.world.compiled import Floats, Ints, kernel, spliced

_SAMPLES = 32  # of a plan and a prey cell, for each decision


class Chooser(NamedTuple):
    planning: bool
    planner: Planner
    keys: Keys  # [match]
    values: Floats  # [move]: working space
    search: float


def chooser_of(briefings: Briefings, planning: bool, search: float) -> Chooser:
    return Chooser(planning, planner_of(briefings.rules), briefings.keys, np.empty(MOVES), search)


@kernel
def decide(mind: Mind, known: Knowledge, chooser: Chooser, views: Views, moves: Ints) -> None:
    for row in range(len(moves)):
        match = views.matches[row]
        key, prey = subkey(chooser.keys[match], views.step), known.prey[match]
        for seat in range(SEATS):
            known.guess[seat] = views.states[row, seat]
        if prey[heaviest(prey)] < chooser.search:
            move = pick(
                POLICIES[_search(mind, prey, known.guess, known.seats[match])], uniform(key, 0)
            )
        else:
            _value_moves(mind, known, chooser, match, subkey(key, 1))
            move = (
                heaviest(chooser.values)
                if chooser.planning
                else pick(chooser.values, uniform(key, 0))
            )
        moves[row] = known.own_moves[match] = move


@spliced
def _value_moves(mind: Mind, known: Knowledge, chooser: Chooser, match: int, key: Key) -> None:
    """Sum over a systematic sample of plans, and for each of prey cells, in which repeats merge."""
    chances, prey = known.plans.chances[match], known.prey[match]
    fill(chooser.values, 0.0)
    plan_mark = uniform(key, 0)
    for role_set in range(len(ROLE_SETS)):
        for capture_cell in range(len(prey)):
            plan_mark += _SAMPLES * chances[role_set, capture_cell]
            if plan_mark < 1:
                continue
            samples, plan_mark = int(plan_mark), plan_mark - int(plan_mark)
            prey_mark = uniform(key, 1 + role_set * len(prey) + capture_cell)
            for cell in range(len(prey)):
                prey_mark += samples * prey[cell]
                if prey_mark >= 1:
                    known.guess[SEATS] = cell
                    weight, prey_mark = int(prey_mark), prey_mark - int(prey_mark)
                    _add_hypothesis(mind, known, chooser, match, role_set, capture_cell, weight)


@spliced
def _add_hypothesis(
    mind: Mind,
    known: Knowledge,
    chooser: Chooser,
    match: int,
    role_set: int,
    capture_cell: int,
    weight: float,
) -> None:
    state, seat, roles = known.guess, known.seats[match], ROLE_SETS[role_set]
    if chooser.planning:
        slip = known.footing.slips[likely_level(known.footing, match)]
        add_values(
            chooser.planner, slip, state, seat, capture_cell, roles, float(weight), chooser.values
        )
        return
    back = stands_back(mind.board, capture_cell, roles[seat], state[SEATS])
    moves = moves_seeing(mind, state, seat, state[SEATS], roles[seat], back)
    for move in range(MOVES):
        chooser.values[move] += weight * POLICIES[moves, move]


@spliced
def _search(mind: Mind, prey: Floats, predators: Ints, seat: int) -> int:
    """The moves towards where the prey would most likely be in sight."""
    router = mind.router
    for cell in range(len(prey)):
        router.reward[cell] = router.blocked[cell] = 0.0
        for other in range(len(prey)):
            router.reward[cell] += mind.in_sight[cell, other] * prey[other]
    for other in range(SEATS):
        router.blocked[predators[other]] = 1.0
    return best_moves(router, predators[seat])
