"""The team member of Grizou, Barrett, Stone and Lopes (2016)."""

from typing import NamedTuple

import numpy as np

from pursuit.agents.batch import BatchAgent
from pursuit.agents.herding.member import SEATS, Mind, member_moves, mind_of
from pursuit.agents.herding.routes import POLICIES
from pursuit.protocols.errors import PursuitError
from pursuit.world.batches import Briefings, Views
from pursuit.world.board import NOWHERE, Board
from pursuit.world.chance import Keys, pick, uniform
from pursuit.world.compiled import Ints, inlined, kernel
from pursuit.world.speech import NOTHING, OFF_AIR, Languages, languages_of, meaning_of, symbol_for


class Orders(NamedTuple):
    """What a member is told, with a row per match."""

    seats: Ints
    capture_cells: Ints
    roles: Ints
    languages: Languages
    keys: Keys


def orders_of(briefings: Briefings) -> Orders:
    if (secrets := briefings.secrets) is None:
        raise PursuitError("this agent plays as a member, but was briefed as a newcomer")
    return Orders(
        briefings.seats,
        np.array([briefings.rules.grid.number(secret.capture_cell) for secret in secrets]),
        np.array([secret.roles[seat] for secret, seat in zip(secrets, briefings.seats.tolist())]),
        languages_of([secret.protocol for secret in secrets]),
        briefings.keys,
    )


class Specialist(BatchAgent):
    """Holds its role's side of the prey, and names the prey's cell whenever it sees it."""

    def __init__(self, briefings: Briefings) -> None:
        super().__init__(briefings)
        self.orders = orders_of(briefings)
        self.mind = mind_of(briefings.rules)
        self._reports = np.empty(SEATS, np.int64)

    def speak(self, views: Views) -> Ints:
        said = np.empty(len(views.matches), np.int64)
        _speak(self.mind.board, self.orders, views, said)
        return said

    def act(self, views: Views) -> Ints:
        moves = np.empty(len(views.matches), np.int64)
        _act(self.mind, self.orders, views, self._reports, moves)
        return moves


@inlined
def read_reports(
    board: Board,
    languages: Languages,
    language: int,
    predators: Ints,
    seat: int,
    heard: Ints,
    reports: Ints,
) -> None:
    """Turn what `seat` heard, which is empty without messages, into `reports` for `believe`."""
    for speaker in range(SEATS):
        if len(heard) == 0:
            reports[speaker] = NOTHING if speaker == seat else OFF_AIR
        elif heard[speaker] < 0:
            reports[speaker] = heard[speaker]
        else:
            reports[speaker] = meaning_of(
                board, languages, language, predators[speaker], heard[speaker]
            )


@kernel
def _speak(board: Board, orders: Orders, views: Views, said: Ints) -> None:
    for row in range(len(said)):
        match, prey = views.matches[row], views.states[row, SEATS]
        me = views.states[row, orders.seats[match]]
        said[row] = (
            NOTHING if prey == NOWHERE else symbol_for(board, orders.languages, match, me, prey)
        )


@kernel
def _act(mind: Mind, orders: Orders, views: Views, reports: Ints, moves: Ints) -> None:
    for row in range(len(moves)):
        match, state = views.matches[row], views.states[row]
        seat, role = orders.seats[match], orders.roles[match]
        read_reports(mind.board, orders.languages, match, state, seat, views.heard[row], reports)
        best = member_moves(mind, state, seat, orders.capture_cells[match], role, reports)
        moves[row] = pick(POLICIES[best], uniform(orders.keys[match], views.step))
