"""All that `adhoc` infers, and the order in which one view updates it.

The prey's cell, the plan and the language are weighed jointly within a step, and kept apart between
steps (Boyen and Koller 1998). That costs their sum, where `bayes` pays their product.
"""

from typing import NamedTuple

import numpy as np
from msgspec import structs

from pursuit.agents.herding.evidence import (
    NEVER,
    Past,
    chance_of,
    explain,
    past_of,
    recall,
    remember,
    surrounded,
)
from pursuit.agents.herding.factored.footing import Footing, feel, footing_of, likely_level
from pursuit.agents.herding.factored.habits import (
    ANY_MOVE,
    Habits,
    chance_of_move,
    credit,
    habits_of,
)
from pursuit.agents.herding.factored.listening import Ear, ear_of, listen
from pursuit.agents.herding.factored.plans import (
    ROLE_SETS,
    Plans,
    add_evidence,
    chance_of_role,
    conclude,
    plans_of,
)
from pursuit.agents.herding.factored.tracking import (
    add_old_news,
    flee,
    foresee,
    look,
    note_who_speaks,
)
from pursuit.agents.herding.factored.weights import copy, fill, heaviest, normalise
from pursuit.agents.herding.lists import lists_of
from pursuit.agents.herding.member import ROLES, SEATS, Mind, mind_of, stands_back
from pursuit.world.batches import Briefings, Views
from pursuit.world.board import MOVES, NOWHERE, STAY
from pursuit.world.compiled import Floats, Ints, kernel, spliced
from pursuit.world.speech import OFF_AIR

USUAL_NOISE = 0.2
"""Stands in for a withheld level in teammates' routes and in symbols, which hardly depend on it."""

_FAINT = 1e-3  # prey cells this much less likely than the likeliest are not followed up
_WORTH_A_ROUTE = 2e-3  # the chance of a prey cell and a role at which a teammate's route is planned
_SURPRISE = 1e-6  # the chance of a move that nothing explains


class Knowledge(NamedTuple):
    seats: Ints  # [match]
    prey: Floats  # [match, cell]
    plans: Plans
    habits: Habits
    footing: Footing
    past: Past
    own_moves: Ints  # [match]: the latest
    round_starts: Ints  # [match]: the step at which this round began
    spare: Floats  # [2, cell]: working space, as are the rest
    guess: Ints  # a state
    symbols: Ints  # [seat]
    fits: Floats  # [move]
    moves: Floats  # [seat, role, back]


def equipment_of(briefings: Briefings) -> tuple[Mind, Ear, Knowledge]:
    rules, matches, lists = briefings.rules, len(briefings.seats), lists_of(briefings)
    slip, garbling = (USUAL_NOISE if n is None else n for n in (rules.noise, rules.message_noise))
    mind = mind_of(structs.replace(rules, noise=slip, message_noise=garbling))
    knowledge = Knowledge(
        seats=briefings.seats,
        prey=np.zeros((matches, rules.grid.area)),
        plans=plans_of(lists, rules.grid.area),
        habits=habits_of(matches),
        footing=footing_of(rules.noise, matches),
        past=past_of(matches, rules.radio.delay + 1, rules.messages),
        own_moves=np.full(matches, STAY),
        round_starts=np.zeros(matches, np.int64),
        spare=np.empty((2, rules.grid.area)),
        guess=np.empty(SEATS + 1, np.int64),
        symbols=np.empty(SEATS, np.int64),
        fits=np.empty(MOVES),
        moves=np.empty((SEATS, ROLES, 2)),
    )
    return mind, ear_of(mind.board, lists, float(garbling)), knowledge


@kernel
def watch(mind: Mind, known: Knowledge, views: Views, tracking: bool) -> None:
    """Take in how everyone has moved since the last step, and what the agent sees now."""
    for row in range(len(views.matches)):
        match, state, reset = views.matches[row], views.states[row], views.before_reset[row]
        slot, caught = recall(known.past, match, views.step - 1), reset[0] != NOWHERE
        if slot != NEVER:
            for mover in range(SEATS + 1):
                known.guess[mover] = known.past.states[match, slot, mover]
            heard = known.past.heard[match, slot]
            _follow(mind, known, match, known.guess, heard, reset if caught else state, caught)
        if slot == NEVER or caught:
            known.round_starts[match] = views.step
        if slot == NEVER or caught or not tracking:
            fill(known.prey[match], 1.0)
        look(mind.in_sight, state, known.seats[match], known.prey[match])
        remember(known.past, views, row)


@spliced
def _follow(
    mind: Mind, known: Knowledge, match: int, before: Ints, heard: Ints, after: Ints, caught: bool
) -> None:
    moved, prey, footing = mind.board.moved, known.prey[match], known.footing
    feel(footing, moved, match, before, after, known.seats[match], known.own_moves[match])
    level, told = likely_level(footing, match), False
    for seat in range(len(heard)):
        told |= heard[seat] >= 0
    foresee(moved, footing.prey_moves[level], before, after, prey)
    any_plan = _weigh_moves(mind, known, match, before, after, footing.slips[level], told)
    trapped = after[SEATS] != NOWHERE and surrounded(moved, after, after[SEATS])
    conclude(known.plans, match, any_plan, after[SEATS] if trapped else NOWHERE, caught)
    _learn_habits(mind, known, match, before, after, footing.slips[level], told)
    flee(moved, footing.prey_moves[level], before, after, prey, known.spare[0])


@spliced
def _weigh_moves(
    mind: Mind, known: Knowledge, match: int, before: Ints, after: Ints, slip: Floats, told: bool
) -> float:
    """Weigh the prey's cells, and gather the plans' evidence. Returns the part common to all."""
    prey, any_plan = known.prey[match], _SURPRISE**SEATS
    faint = _FAINT * prey[heaviest(prey)]
    for cell in range(len(prey)):
        if prey[cell] < faint:
            prey[cell] = 0.0
            continue
        before[SEATS], aimless, telling = cell, 1.0, False
        for seat in range(SEATS):
            aware = seat != known.seats[match] and (told or mind.in_sight[before[seat], cell])
            explain(mind.board.moved, slip, before, after, seat, known.fits)
            # A teammate that knows nothing of the prey is as good as random.
            chance = chance_of(ANY_MOVE, known.fits) + _SURPRISE
            aimless, telling = aimless * chance, telling or aware
            for role in range(ROLES):
                exact = (
                    aware
                    and prey[cell] * chance_of_role(known.plans, match, seat, role) > _WORTH_A_ROUTE
                )
                for back in range(2):
                    if aware:
                        chance = _SURPRISE + chance_of_move(
                            mind,
                            known.habits,
                            match,
                            before,
                            seat,
                            role,
                            back == 1,
                            known.fits,
                            exact,
                        )
                    known.moves[seat, role, back] = chance
        if telling:
            prey[cell] *= add_evidence(
                mind.board, known.plans, match, cell, prey[cell], known.moves
            )
        else:
            prey[cell] *= aimless
            any_plan += prey[cell]
    normalise(prey)
    return any_plan


@spliced
def _learn_habits(
    mind: Mind, known: Knowledge, match: int, before: Ints, after: Ints, slip: Floats, told: bool
) -> None:
    """Judge each teammate's move by the likeliest prey cell and plan."""
    prey = before[SEATS] = heaviest(known.prey[match])
    role_set = heaviest(known.plans.role_sets[match])
    capture_cell = heaviest(known.plans.chances[match, role_set])
    for seat in range(SEATS):
        sees, role = mind.in_sight[before[seat], prey], ROLE_SETS[role_set, seat]
        if seat != known.seats[match] and (sees or told) and known.prey[match, prey] > 0.5:
            back = stands_back(mind.board, capture_cell, role, prey)
            explain(mind.board.moved, slip, before, after, seat, known.fits)
            chance_of_move(
                mind, known.habits, match, before, seat, role, back, known.fits, sees or told
            )
            credit(known.habits, match, seat, int(not sees))


@kernel
def hear(mind: Mind, ear: Ear, known: Knowledge, views: Views, reading: bool) -> None:
    """Take in what teammates said, which on a slow radio is about an earlier step."""
    delay, symbols, news = known.past.steps.shape[1] - 1, known.symbols, known.spare[1]
    for row in range(len(views.matches)):
        match, spoken = views.matches[row], False
        slot, prey = recall(known.past, match, views.step - delay), known.prey[match]
        if slot == NEVER:
            continue
        for seat in range(SEATS):
            symbols[seat] = OFF_AIR if seat == known.seats[match] else views.heard[row, seat]
            spoken |= symbols[seat] >= 0
        then, about = known.past.states[match, slot], news if delay else prey
        if delay:
            fill(news, 1.0)
            look(mind.in_sight, then, known.seats[match], news)
        note_who_speaks(mind.in_sight, then, symbols, about)
        if spoken:
            copy(about, known.spare[0])
            listen(ear, match, then, symbols, about if reading else known.spare[0])
        if delay and views.step - delay >= known.round_starts[match]:
            add_old_news(mind.board.moved, news, delay, prey, known.spare[0])
