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
from pursuit.agents.herding.factored.footing import (
    Footing,
    feel,
    footing_of,
    likely_level,
    weigh_levels,
)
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
from pursuit.world.board import NOWHERE
from pursuit.world.compiled import Bools, Floats, Ints, kernel, spliced
from pursuit.world.speech import OFF_AIR

USUAL_NOISE = 0.2
"""Stands in for a withheld level in teammates' routes and in symbols."""

_FAINT = 1e-3  # prey cells this much less likely than the likeliest are not followed up
_WORTH_A_ROUTE = 2e-3  # the chance of a prey cell and a role at which a teammate's route is planned
_SURPRISE = 1e-6  # the chance of a move that nothing explains


class Track(NamedTuple):
    """The prey, and the views that it is followed through."""

    seats: Ints  # [match]
    prey: Floats  # [match, cell]
    past: Past
    round_starts: Ints  # [match]: the step at which this round began
    spare: Floats  # [2, cell]: working space, as is the next
    guess: Ints  # a state


class Knowledge(NamedTuple):
    """Kernels take its parts one by one: a large tuple is slow to compile wherever it is read."""

    mind: Mind
    track: Track
    ear: Ear
    plans: Plans
    habits: Habits
    footing: Footing


class _Step(NamedTuple):
    """One match's last step, as far as the agent saw it."""

    match: int
    seat: int
    before: Ints  # its prey is the guess being tried
    after: Ints  # before any reset
    slip: Floats
    told: bool  # whether any symbol was on the air


def knowledge_of(briefings: Briefings) -> Knowledge:
    rules, matches, lists = briefings.rules, len(briefings.seats), lists_of(briefings)
    slip, garbling = (USUAL_NOISE if n is None else n for n in (rules.noise, rules.message_noise))
    mind = mind_of(structs.replace(rules, noise=slip, message_noise=garbling))
    track = Track(
        briefings.seats,
        np.zeros((matches, rules.grid.area)),
        past_of(matches, rules.radio.delay + 1, rules.messages),
        np.zeros(matches, np.int64),
        np.empty((2, rules.grid.area)),
        np.empty(SEATS + 1, np.int64),
    )
    return Knowledge(
        mind,
        track,
        ear_of(mind.board, lists, float(garbling)),
        plans_of(lists, rules.grid.area),
        habits_of(matches),
        footing_of(rules.noise, matches),
    )


def take_in(known: Knowledge, views: Views, tracking: bool, reading: bool) -> None:
    mind, track = known.mind, known.track
    _follow(mind, track, known.plans, known.habits, known.footing, views)
    _look(mind.in_sight, track, views, tracking)
    if views.heard.size:
        _hear(mind.in_sight, known.ear, track, views, reading)


@kernel
def _follow(
    mind: Mind, track: Track, plans: Plans, habits: Habits, footing: Footing, views: Views
) -> None:
    """Take in how everyone has moved since the last step."""
    moved, (seats, preys, past, _, spare, before) = mind.board.moved, track
    for row, match in enumerate(views.matches):
        slot, caught = recall(past, match, views.step - 1), views.before_reset[row, 0] != NOWHERE
        if slot == NEVER:
            continue
        after, prey = (views.before_reset if caught else views.states)[row], preys[match]
        told = _restore(past, match, slot, before)
        feel(footing, moved, match, before, after, seats[match])
        level = likely_level(footing, match)
        step = _Step(match, seats[match], before, after, footing.slips[level], told)
        foresee(moved, footing.prey_moves[level], before, after, prey)
        any_plan = _weigh_moves(mind, plans, habits, step, prey)
        trapped = after[SEATS] != NOWHERE and surrounded(moved, after, after[SEATS])
        conclude(plans, match, any_plan, after[SEATS] if trapped else NOWHERE, caught)
        _learn_habits(mind, plans, habits, footing, step, prey)
        flee(moved, footing.prey_moves[level], before, after, prey, spare[0])


@spliced
def _restore(past: Past, match: int, slot: int, state: Ints) -> bool:
    """Copy out a past state. Returns whether any symbol was on the air then."""
    told = False
    for mover in range(SEATS + 1):
        state[mover] = past.states[match, slot, mover]
    for symbol in past.heard[match, slot]:
        told |= symbol >= 0
    return told


@spliced
def _weigh_moves(mind: Mind, plans: Plans, habits: Habits, step: _Step, prey: Floats) -> float:
    """Weigh the prey's cells, and gather the plans' evidence. Returns the part common to all."""
    board, in_sight, moves, fits = mind.board, mind.in_sight, habits.moves, habits.fits
    any_plan, faint = _SURPRISE**SEATS, _FAINT * prey[heaviest(prey)]
    for cell in range(len(prey)):
        if prey[cell] < faint:
            prey[cell] = 0.0
            continue
        step.before[SEATS], aimless, telling = cell, 1.0, False
        for seat in range(SEATS):
            explain(board.moved, step.slip, step.before, step.after, seat, fits)
            # A teammate that knows nothing of the prey is as good as random.
            moves[seat] = chance_of(ANY_MOVE, fits) + _SURPRISE
            aimless *= moves[seat, 0, 0]
            if seat != step.seat and (step.told or in_sight[step.before[seat], cell]):
                telling = True
                _weigh_posts(mind, plans, habits, step.match, step.before, seat, prey[cell])
        if telling:
            prey[cell] *= add_evidence(board, plans, step.match, cell, prey[cell], moves)
        else:
            prey[cell] *= aimless
            any_plan += prey[cell]
    normalise(prey)
    return any_plan


@spliced
def _weigh_posts(
    mind: Mind, plans: Plans, habits: Habits, match: int, state: Ints, seat: int, weight: float
) -> None:
    """Fill in the chance of one teammate's move, for each post that it may have been making for."""
    for role in range(ROLES):
        exact = weight * chance_of_role(plans, match, seat, role) > _WORTH_A_ROUTE
        for back in range(2):
            chance = chance_of_move(mind, habits, match, state, seat, role, back == 1, exact)
            habits.moves[seat, role, back] = chance + _SURPRISE


@spliced
def _learn_habits(
    mind: Mind, plans: Plans, habits: Habits, footing: Footing, step: _Step, prey: Floats
) -> None:
    """Judge each teammate's move by the likeliest prey cell and plan. It tells of the slip too."""
    board, in_sight, (match, me, before, after, slip, told) = mind.board, mind.in_sight, step
    cell = before[SEATS] = heaviest(prey)
    role_set = heaviest(plans.role_sets[match])
    capture_cell = heaviest(plans.chances[match, role_set])
    for seat in range(SEATS):
        sees, role = in_sight[before[seat], cell], ROLE_SETS[role_set, seat]
        aware = sees or told
        if seat == me or not aware or prey[cell] <= 0.5:
            continue
        back = stands_back(board, capture_cell, role, cell)
        if sees and len(footing.slips) > 1:
            for extreme in range(2):
                explain(board.moved, footing.slips[-extreme], before, after, seat, habits.fits)
                chance = chance_of_move(mind, habits, match, before, seat, role, back, aware)
                footing.fits[extreme] = chance
            weigh_levels(footing.chances[match], footing.fits[0], footing.fits[1])
        explain(board.moved, slip, before, after, seat, habits.fits)
        chance_of_move(mind, habits, match, before, seat, role, back, aware)
        credit(habits, match, seat, int(not sees))


@kernel
def _look(in_sight: Bools, track: Track, views: Views, tracking: bool) -> None:
    seats, preys, past, round_starts, _, _ = track
    for row, match in enumerate(views.matches):
        lost = recall(past, match, views.step - 1) == NEVER or views.before_reset[row, 0] != NOWHERE
        if lost:
            round_starts[match] = views.step
        if lost or not tracking:
            fill(preys[match], 1.0)
        look(in_sight, views.states[row], seats[match], preys[match])
        remember(past, views, row)


@kernel
def _hear(in_sight: Bools, ear: Ear, track: Track, views: Views, reading: bool) -> None:
    """Take in what teammates said, which on a slow radio is about an earlier step."""
    moved, (seats, preys, past, round_starts, spare, symbols) = ear.board.moved, track
    delay, news = past.steps.shape[1] - 1, spare[1]
    for row, match in enumerate(views.matches):
        slot, spoken = recall(past, match, views.step - delay), False
        if slot == NEVER:
            continue
        for seat in range(SEATS):
            symbols[seat] = OFF_AIR if seat == seats[match] else views.heard[row, seat]
            spoken |= symbols[seat] >= 0
        then, about = past.states[match, slot], news if delay else preys[match]
        if delay:
            fill(news, 1.0)
            look(in_sight, then, seats[match], news)
        note_who_speaks(in_sight, then, symbols, about)
        if spoken:
            copy(about, spare[0])
            listen(ear, match, then, symbols, about if reading else spare[0])
        if delay and views.step - delay >= round_starts[match]:
            add_old_news(moved, news, delay, preys[match], spare[0])
