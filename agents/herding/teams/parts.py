"""A herding member whose policy is put together from whole-batch steps."""

from typing import NamedTuple

import numpy as np

from pursuit.agents.herding.member import (
    SEATS,
    Mind,
    believe,
    member_moves,
    moves_seeing,
    stands_back,
)
from pursuit.agents.herding.routes import POLICIES
from pursuit.agents.herding.specialist import Orders, Specialist, read_reports
from pursuit.world.batches import Views
from pursuit.world.board import MOVES, NOWHERE, STAY
from pursuit.world.chance import picks
from pursuit.world.compiled import Bools, Floats, Ints, allocating


class Sighting(NamedTuple):
    """The rows of some views in which the prey's cell is known, or more likely than not."""

    states: Ints  # with that cell filled in
    seats: Ints
    roles: Ints
    capture_cells: Ints

    @property
    def me(self) -> Ints:
        return self.states[np.arange(len(self.seats)), self.seats]

    @property
    def prey(self) -> Ints:
        return self.states[:, SEATS]


class Herder(Specialist):
    """The paper's member, with parts to replace."""

    def act(self, views: Views) -> Ints:
        return picks(self.briefings.keys.take(views.matches), views.step, self.chances(views))

    def roles(self, views: Views) -> Ints:
        return self.orders.roles.take(views.matches)

    def chances(self, views: Views) -> Floats:
        """[row, move]"""
        return POLICIES[_usual_moves(self.mind, self.orders, views, self.roles(views))]


class Tracker(Herder):
    """Goes by the prey's likeliest cell. With no good guess, it searches as the paper's does."""

    def chase(self, seen: Sighting) -> Floats:
        """[row, move]"""
        raise NotImplementedError

    def chances(self, views: Views) -> Floats:
        states = views.states.copy()
        _guess(self.mind, self.orders, views, states)
        known = states[:, SEATS] != NOWHERE
        lost = Views(views.step, *(array[~known] for array in views[1:]))
        matches = views.matches[known]
        seats, capture_cells = self.orders.seats[matches], self.orders.capture_cells[matches]
        chances = np.empty((len(states), MOVES))
        chances[~known] = super().chances(lost)
        chances[known] = self.chase(
            Sighting(states[known], seats, self.roles(views)[known], capture_cells)
        )
        return chances

    def gaps(self, seen: Sighting) -> Bools:
        """[row, side]: whether the prey should go that way."""
        return _gaps(self.mind, seen)

    def posts(self, seen: Sighting, gaps: Bools) -> Ints:
        """[row, side]: the cell next to the prey, or the one behind it where there is a gap."""
        moved = self.mind.board.moved
        return np.asarray(moved[moved[seen.prey, :STAY], np.where(gaps, np.arange(STAY), STAY)])

    def planned(self, seen: Sighting, gaps: Bools) -> Floats:
        """The planner's way to its role's post."""
        return POLICIES[_planned_moves(self.mind, seen, gaps)]


@allocating
def _usual_moves(mind: Mind, orders: Orders, views: Views, roles: Ints) -> Ints:
    moves, reports = np.empty(len(roles), np.int64), np.empty(SEATS, np.int64)
    for row, match in enumerate(views.matches):
        state, seat = views.states[row], orders.seats[match]
        read_reports(mind.board, orders.languages, match, state, seat, views.heard[row], reports)
        capture_cell = orders.capture_cells[match]
        moves[row] = member_moves(mind, state, seat, capture_cell, roles[row], reports)
    return moves


@allocating
def _guess(mind: Mind, orders: Orders, views: Views, states: Ints) -> None:
    reports = np.empty(SEATS, np.int64)
    for row, match in enumerate(views.matches):
        state, seat, heard = states[row], orders.seats[match], views.heard[row]
        if state[SEATS] == NOWHERE:
            read_reports(mind.board, orders.languages, match, state, seat, heard, reports)
            believe(mind, state, reports)
            for cell, chance in enumerate(mind.belief):
                state[SEATS] = cell if chance > 0.5 else state[SEATS]


@allocating
def _gaps(mind: Mind, seen: Sighting) -> Bools:
    gaps = np.empty((len(seen.seats), STAY), np.bool_)
    for row, state in enumerate(seen.states):
        for side in range(STAY):
            gaps[row, side] = stands_back(mind.board, seen.capture_cells[row], side, state[SEATS])
    return gaps


@allocating
def _planned_moves(mind: Mind, seen: Sighting, gaps: Bools) -> Ints:
    moves = np.empty(len(gaps), np.int64)
    for row, role in enumerate(seen.roles):
        state = seen.states[row]
        moves[row] = moves_seeing(mind, state, seen.seats[row], state[SEATS], role, gaps[row, role])
    return moves
