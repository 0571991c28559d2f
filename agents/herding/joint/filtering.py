"""The filter of `bayes`: equations 2 to 10 of Grizou et al., with the prey's cell hidden too."""

from typing import NamedTuple

import numpy as np

from pursuit.agents.herding.evidence import (
    NEVER,
    Past,
    chance_of,
    explain,
    fits_sight,
    prey_lands,
    recall,
    surrounded,
)
from pursuit.agents.herding.joint.posterior import ANY, Posterior, normalised, prior, relinked
from pursuit.agents.herding.lists import Lists, language_of
from pursuit.agents.herding.member import ROLES, SEATS, Mind, member_moves, report_chance
from pursuit.agents.herding.specialist import read_reports
from pursuit.world.batches import Views
from pursuit.world.board import MOVES, NOWHERE
from pursuit.world.compiled import Floats, Ints, allocating, inlined, kernel
from pursuit.world.physics import Physics, blocked_sides, occupied
from pursuit.world.speech import NOTHING, meaning_of


class Model(NamedTuple):
    """All that `bayes` knows beforehand, and its working space."""

    mind: Mind
    physics: Physics
    lists: Lists
    seats: Ints  # [match]
    rows: Ints  # for `relinked`
    reports: Ints  # [seat]
    fits: Floats  # [move]
    chances: Floats  # [role, capture cell's coordinate on the role's axis]


def model_of(mind: Mind, physics: Physics, lists: Lists, seats: Ints) -> Model:
    # One more of each, at the end, where ANY finds it.
    rows = np.full((lists.protocols + 1, len(mind.belief) + 1), -1)
    chances = np.empty((ROLES, max(mind.board.width, mind.board.height)))
    reports = np.empty(SEATS, np.int64)
    return Model(mind, physics, lists, seats, rows, reports, np.empty(MOVES), chances)


@inlined
def capture_cell_of(lists: Lists, match: int, plan: int) -> int:
    return int(lists.capture_cells[match, plan // lists.roles.shape[1]])


@inlined
def role_of(lists: Lists, match: int, plan: int, seat: int) -> int:
    return int(lists.roles[match, plan % lists.roles.shape[1], seat])


@allocating
def updated(model: Model, posterior: Posterior, past: Past, views: Views, row: int) -> Posterior:
    """Take in one view. Evidence that rules out every candidate starts the filter afresh."""
    match, state, heard = views.matches[row], views.states[row], views.heard[row]
    slot, reset = recall(past, match, views.step - 1), views.before_reset[row]
    if slot != NEVER:
        before, after = past.states[match, slot], state if reset[0] == NOWHERE else reset
        _weigh_moves(model, posterior, match, before, past.heard[match, slot], after)
        posterior = _after_prey_moves(model, posterior, before, after)
        _weigh_capture(model, posterior, match, after, reset[SEATS])
    if slot == NEVER or reset[0] != NOWHERE:
        links = [(old, protocol, ANY, 1.0) for old, protocol in enumerate(posterior.protocols)]
        posterior = relinked(posterior, links, model.rows)
    posterior = _after_hearing(model, posterior, match, state, heard)
    plans = model.lists.capture_cells.shape[1] * model.lists.roles.shape[1]
    if len(posterior.plans) == 0:
        posterior = _after_hearing(model, prior(plans), match, state, heard)
    if len(posterior.plans) == 0:
        posterior = _after_hearing(model, prior(plans), match, state, heard[:0])
    return posterior


@allocating
def _weigh_moves(
    model: Model, posterior: Posterior, match: int, before: Ints, heard: Ints, after: Ints
) -> None:
    """Equations 2 to 4: each teammate's move, as each candidate would have it choose."""
    sides = model.chances.shape[1]
    blind = np.zeros((model.lists.protocols + 1, SEATS, ROLES, sides), np.int8)
    for row in range(len(posterior.preys)):
        before[SEATS], protocol = posterior.preys[row], posterior.protocols[row]
        for seat in range(SEATS):
            if seat != model.seats[match]:
                explain(model.physics.moved, model.physics.slip, before, after, seat, model.fits)
                read_as_member(model, match, protocol, before, seat, heard)
                _weigh_seat(model, posterior, row, match, before, seat, blind[protocol, seat])


@kernel
def read_as_member(
    model: Model, match: int, protocol: int, state: Ints, seat: int, heard: Ints
) -> None:
    """Set `model.reports` to those of a member in `seat` that does not see the prey."""
    board, languages = model.mind.board, model.lists.languages
    language = language_of(model.lists, match, max(protocol, 0))
    read_reports(board, languages, language, state, seat, heard, model.reports)
    model.reports[seat] = NOTHING


@kernel
def _weigh_seat(
    model: Model, posterior: Posterior, row: int, match: int, state: Ints, seat: int, blind: Ints
) -> None:
    """A teammate cares only for its role, and one coordinate of the capture cell.

    `blind` keeps its moves from row to row, for they are the same wherever an unseen prey is.
    """
    mind, chances = model.mind, model.chances
    sees = mind.in_sight[state[seat], state[SEATS]]
    chances[:] = -1.0
    for column in range(len(posterior.plans)):
        if posterior.weights[row, column] == 0:
            continue
        cell = capture_cell_of(model.lists, match, posterior.plans[column])
        role = role_of(model.lists, match, posterior.plans[column], seat)
        along = mind.board.x[cell] if role < 2 else mind.board.y[cell]
        if chances[role, along] < 0:
            moves = 0 if sees else blind[role, along]
            if moves == 0:
                moves = member_moves(mind, state, seat, cell, role, model.reports)
            if not sees:
                blind[role, along] = moves
            chances[role, along] = chance_of(moves, model.fits)
        posterior.weights[row, column] *= chances[role, along]


@allocating
def _after_prey_moves(model: Model, posterior: Posterior, before: Ints, after: Ints) -> Posterior:
    moved, links = model.physics.moved, []
    for row in range(len(posterior.preys)):
        prey = before[SEATS] = posterior.preys[row]
        if not occupied(after[:SEATS], prey):
            chances = model.physics.prey_moves[blocked_sides(moved, before)]
            for move in range(MOVES):
                cell = prey_lands(moved, after, prey, move)
                if chances[move] > 0 and after[SEATS] in (NOWHERE, cell):
                    links.append((row, posterior.protocols[row], cell, chances[move]))
    return relinked(posterior, links, model.rows)


@kernel
def _weigh_capture(
    model: Model, posterior: Posterior, match: int, after: Ints, caught: int
) -> None:
    """A round ends exactly when the prey is surrounded on the capture cell."""
    for row in range(len(posterior.preys)):
        prey = posterior.preys[row]
        if surrounded(model.physics.moved, after, prey):
            for column in range(len(posterior.plans)):
                cell = capture_cell_of(model.lists, match, posterior.plans[column])
                posterior.weights[row, column] *= (cell == prey) == (caught == prey)


@allocating
def _after_hearing(
    model: Model, posterior: Posterior, match: int, state: Ints, heard: Ints
) -> Posterior:
    """Equations 6, 9 and 10: the agent's own sight, and each seat's symbol or silence."""
    spoken, links = False, []
    for symbol in heard:
        spoken |= symbol >= 0
    for row in range(len(posterior.preys)):
        cell, known = posterior.preys[row], posterior.protocols[row]
        cells = range(len(model.mind.belief)) if cell == ANY else range(cell, cell + 1)
        split = spoken and known == ANY
        for prey in cells:
            if fits_sight(model.mind.in_sight, state, model.seats[match], prey):
                for protocol in range(model.lists.protocols) if split else range(known, known + 1):
                    chance = _chance_heard(model, match, protocol, state, heard, prey)
                    if chance > 0:
                        links.append((row, protocol, prey, chance))
    return normalised(relinked(posterior, links, model.rows))


@inlined
def _chance_heard(
    model: Model, match: int, protocol: int, state: Ints, heard: Ints, prey: int
) -> float:
    mind, language, chance = model.mind, language_of(model.lists, match, protocol), 1.0
    for seat in range(len(heard)):
        if heard[seat] == NOTHING:
            chance *= not mind.in_sight[state[seat], prey]
        elif heard[seat] >= 0:
            cell = meaning_of(mind.board, model.lists.languages, language, state[seat], heard[seat])
            chance *= report_chance(mind, state[seat], cell, prey)
    return chance
