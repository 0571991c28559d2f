"""The stepper: a batch of matches in arrays, which its caller asks to observe and to advance."""

from typing import NamedTuple

import numpy as np

from pursuit.world.batches import Views
from pursuit.world.board import MOVES, NOWHERE, Board, board_of, distance, natural
from pursuit.world.chance import Keys, run_keys, subkey
from pursuit.world.compiled import Bools, Ints, allocating, kernel
from pursuit.world.draw import Draw
from pursuit.world.physics import ANYWHERE, Physics, advance, captured, physics_of, scatter
from pursuit.world.radio import Channel
from pursuit.world.speech import languages_of


class _Arrays(NamedTuple):
    """Each has a row per match."""

    states: Ints
    before_reset: Ints
    scores: Ints
    tested_seats: Ints
    capture_cells: Ints
    motion_keys: Keys
    start_keys: Keys


class Matches:
    """Runs of one scenario in lockstep. A step is `broadcast`, if there are messages, then `move`.

    Rows that go in or come out are those of `live`: the matches that are still running.
    """

    def __init__(self, drawn: Draw) -> None:
        self.rules = rules = drawn.scenario.rules
        self.step = 0
        count, seed, runs = len(drawn.runs), drawn.seed, drawn.runs
        self._board, self._physics = board_of(rules.grid), physics_of(rules)
        self._rounds = rules.game == "herding"
        self._all = _Arrays(
            states=np.empty((count, 5), np.int64),
            before_reset=np.full((count, 5 * self._rounds), NOWHERE),
            scores=np.zeros(count, np.int64),
            tested_seats=drawn.seats[0].copy(),
            capture_cells=np.full(count, ANYWHERE),
            motion_keys=run_keys(seed, "motion", runs),
            start_keys=run_keys(seed, "start", runs),
        )
        self._adopt(drawn)
        if rules.messages:
            self._channel = Channel(
                rules, run_keys(seed, "message noise", runs), run_keys(seed, "radio loss", runs)
            )
        self._heard: Ints | None = None
        over = np.empty(count, bool)
        _begin(self._physics, self._all, over)
        self._narrow(np.arange(count) if self._rounds else np.flatnonzero(~over))

    @property
    def done(self) -> bool:
        return self.step == self.rules.steps or not len(self.live)

    @property
    def scores(self) -> Ints:
        """Per match: captures in herding, steps in classic."""
        return self._all.scores

    def observe(self, player: int) -> Views:
        return self._view(player, self._truth)

    def last_views(self, player: int) -> Views:
        """How every match of the batch stands, whether or not it is still running."""
        everyone = np.arange(len(self.scores))
        return self._view(player, self._true_views(everyone))

    def broadcast(self, said: Ints) -> Ints:
        """Put valid symbols, [player, row], on the air. Returns what they became, [row, seat]."""
        aired, self._heard = self._channel.carry(
            self.step, self.states, self._languages, self.by_seat(said)
        )
        return aired

    def move(self, moves: Ints) -> Bools:
        """Play valid moves, [player, row]. Returns which rows made a capture."""
        if self.done:
            raise RuntimeError("these matches are over")
        caught = np.empty(len(self.live), bool)
        _advance(self._physics, self._all, self.live, moves, self.step, self._rounds, caught)
        self.step += 1
        self._heard = None
        self._narrow(self.live if self._rounds else self.live[~caught])
        if self.step == self.drawn.scenario.change_at:
            self._adopt(self.drawn.changed())
        return caught

    def by_seat(self, by_player: Ints) -> Ints:
        """Turn [player, row] into [row, seat]."""
        players = (np.arange(4) - self._all.tested_seats[self.live, None]) & 3
        return np.take_along_axis(by_player.T, players, axis=1)

    def ended_in(self, matches: Ints) -> Ints:
        """Where the last move left these matches, before any reset."""
        states, before_reset = self._all.states[matches], self._all.before_reset[matches]
        return np.where(before_reset == NOWHERE, states, before_reset) if self._rounds else states

    def _adopt(self, drawn: Draw) -> None:
        self.drawn = drawn
        if secrets := drawn.secrets:
            number = self.rules.grid.number
            self._all.capture_cells[:] = [number(secret.capture_cell) for secret in secrets]
            self._languages = languages_of([secret.protocol for secret in secrets])

    def _narrow(self, live: Ints) -> None:
        self.live = live
        self._truth = self._true_views(live)
        self.states = self._truth.states

    def _true_views(self, matches: Ints) -> Views:
        states = self._all.states.take(matches, axis=0)
        before_reset = self._all.before_reset.take(matches, axis=0)
        return Views(
            self.step, matches, states, np.empty((len(matches), 0), np.int64), before_reset
        )

    def _view(self, player: int, truth: Views) -> Views:
        if self.rules.sight is None and self._heard is None:
            return truth
        seats = self.drawn.seats[player].take(truth.matches)
        states, heard = truth.states.copy(), truth.heard
        if self.rules.sight is not None:
            _hide_prey(self._board, self.rules.sight, seats, states)
        if self._heard is not None:
            heard = self._heard[truth.matches, seats]
        return Views(truth.step, truth.matches, states, heard, truth.before_reset)


@kernel
def _begin(physics: Physics, matches: _Arrays, over: Bools) -> None:
    for match in range(len(over)):
        scatter(physics, matches.states[match], subkey(matches.start_keys[match], 0))
        over[match] = captured(physics, matches.states[match], matches.capture_cells[match])


@allocating
def _advance(
    physics: Physics,
    matches: _Arrays,
    live: Ints,
    moves: Ints,
    step: int,
    rounds: bool,
    caught: Bools,
) -> None:
    _advance_rows(physics, matches, live, moves, step, np.empty(4, np.int64), caught)
    if rounds:
        _count_captures(physics, matches, caught)
    else:
        for match in live:
            matches.scores[match] += 1


@kernel
def _advance_rows(
    physics: Physics,
    matches: _Arrays,
    live: Ints,
    moves: Ints,
    step: int,
    by_seat: Ints,
    caught: Bools,
) -> None:
    # With the lengths known, the compiler unrolls the loops of a step.
    assert matches.states.shape[1] == physics.orders.shape[1] == 5
    assert physics.slip.shape[1] == physics.prey_moves.shape[1] == physics.moved.shape[1] == MOVES
    for row in range(len(live)):
        match = natural(live[row])
        for player in range(4):
            by_seat[(matches.tested_seats[match] + player) & 3] = moves[player, row]
        state = matches.states[match]
        advance(physics, state, by_seat, subkey(matches.motion_keys[match], step))
        caught[row] = captured(physics, state, matches.capture_cells[match])


@kernel
def _count_captures(physics: Physics, matches: _Arrays, caught: Bools) -> None:
    for match in range(len(caught)):
        state = matches.states[match]
        for mover in range(len(state)):
            matches.before_reset[match, mover] = state[mover] if caught[match] else NOWHERE
        if caught[match]:
            matches.scores[match] += 1
            scatter(physics, state, subkey(matches.start_keys[match], matches.scores[match]))


@kernel
def _hide_prey(board: Board, sight: int, seats: Ints, states: Ints) -> None:
    for row in range(len(states)):
        if distance(board, states[row, seats[row]], states[row, 4]) > sight:
            states[row, 4] = NOWHERE
