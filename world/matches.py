"""The stepper: a batch of matches in arrays, which its caller asks to observe and to advance."""

from typing import NamedTuple

import numpy as np

from pursuit.world.batches import Views, no_columns
from pursuit.world.board import MOVES, NOWHERE, Board, board_of, distance, natural
from pursuit.world.chance import Keys, run_keys, subkey
from pursuit.world.compiled import Bools, Ints, inner, kernel, spliced
from pursuit.world.draw import Draw
from pursuit.world.physics import ANYWHERE, Physics, advance, captured, physics_of, scatter
from pursuit.world.radio import Channel
from pursuit.world.speech import languages_of

_PLAYERS = np.arange(4)


class _Arrays(NamedTuple):
    """Each has a row per match, but for the last, which is working space."""

    states: Ints
    before_reset: Ints
    scores: Ints
    tested_seats: Ints
    capture_cells: Ints
    motion_keys: Keys
    start_keys: Keys
    by_seat: Ints


class Matches:
    """Runs of one scenario in lockstep. A step is `broadcast`, if there are messages, then `move`.

    Rows that go in or come out are those of `live`: the matches that are still running.
    """

    # Of the step under way. The last two are None where everyone sees the truth and hears nothing.
    _truth: Views | None
    _sighted: Ints | None  # [player, row, mover]
    _heard: Ints | None  # [player, row, speaker]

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
            by_seat=np.empty(4, np.int64),
        )
        self._adopt(drawn)
        if rules.messages:
            self._channel = Channel(
                rules, run_keys(seed, "message noise", runs), run_keys(seed, "radio loss", runs)
            )
        over = np.empty(count, bool)
        _begin(self._physics, self._all, over)
        self.live = np.arange(count) if self._rounds else (~over).nonzero()[0]
        self._open_step()

    @property
    def done(self) -> bool:
        return self.step == self.rules.steps or not len(self.live)

    @property
    def scores(self) -> Ints:
        """Per match: captures in herding, steps in classic."""
        return self._all.scores

    @property
    def states(self) -> Ints:
        return self._true_views().states

    def observe(self, player: int) -> Views:
        truth = self._true_views()
        if self._sighted is None and self._heard is None:
            return truth
        states = truth.states if self._sighted is None else self._sighted[player]
        heard = truth.heard if self._heard is None else self._heard[player]
        return Views(self.step, self.live, states, heard, truth.before_reset)

    def observe_together(self, players: slice) -> Views:
        """In a batch of one match, running or not: a row for each of these players, from 0."""
        count = players.stop - players.start
        empty = no_columns(count)
        everything, sighted, heard = self._all, self._sighted, self._heard
        return Views(
            self.step,
            _PLAYERS[:count],
            everything.states.repeat(count, 0) if sighted is None else sighted[players, 0],
            empty if heard is None else heard[players, 0],
            everything.before_reset.repeat(count, 0) if self._rounds else empty,
        )

    def last_views(self, player: int) -> Views:
        """How every match of the batch stands, whether or not it is still running."""
        return self.observe(player) if self._rounds else self._views_of(np.arange(len(self.scores)))

    def broadcast(self, said: Ints) -> Ints:
        """Put valid symbols, [player, row], on the air. Returns what they became, [row, seat]."""
        states = self._all.states  # only herding has messages, and all its matches stay live
        aired, heard = self._channel.carry(self.step, states, self._languages, self.by_seat(said))
        self._heard = heard[self.live, self.drawn.seats]
        return aired

    def move(self, moves: Ints) -> Bools:
        """Play valid moves, [player, row]. Returns which rows made a capture."""
        if self.done:
            raise RuntimeError("these matches are over")
        caught = np.empty(len(self.live), bool)
        if _advance(self._physics, self._all, self.live, moves, self.step, self._rounds, caught):
            self.live = self.live[~caught]
        self.step += 1
        self._open_step()
        if self.step == self.drawn.scenario.change_at:
            self._adopt(self.drawn.changed())
        return caught

    def by_seat(self, by_player: Ints) -> Ints:
        """Turn [player, row] into [row, seat]."""
        seated = np.empty((len(self.live), 4), np.int64)
        _seat_rows(self._all.tested_seats, self.live, by_player, seated)
        return seated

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

    def _open_step(self) -> None:
        self._truth = self._sighted = self._heard = None
        if (sight := self.rules.sight) is not None:
            self._sighted = np.empty((4, len(self.live), 5), np.int64)
            _look(self._board, sight, self.drawn.seats, self._all.states, self._sighted)

    def _true_views(self) -> Views:
        self._truth = self._truth or self._views_of(self.live)
        return self._truth

    def _views_of(self, matches: Ints) -> Views:
        empty = no_columns(len(matches))
        before_reset = self._all.before_reset.take(matches, 0) if self._rounds else empty
        return Views(self.step, matches, self._all.states.take(matches, 0), empty, before_reset)


@kernel
def _begin(physics: Physics, matches: _Arrays, over: Bools) -> None:
    for match in range(len(over)):
        scatter(physics, matches.states[match], subkey(matches.start_keys[match], 0))
        over[match] = captured(physics, matches.states[match], matches.capture_cells[match])


@kernel
def _advance(
    physics: Physics,
    matches: _Arrays,
    live: Ints,
    moves: Ints,
    step: int,
    rounds: bool,
    caught: Bools,
) -> int:
    """Returns how many matches have ended."""
    # With the lengths known, the compiler unrolls the loops of a step.
    assert matches.states.shape[1] == physics.orders.shape[1] == 5
    assert physics.slip.shape[1] == physics.prey_moves.shape[1] == physics.moved.shape[1] == MOVES
    ended = 0
    for row in range(len(live)):
        match = natural(live[row])
        state = matches.states[match]
        _seat(matches.tested_seats[match], moves, row, matches.by_seat)
        advance(physics, state, matches.by_seat, subkey(matches.motion_keys[match], step))
        caught[row] = captured(physics, state, matches.capture_cells[match])
        matches.scores[match] += not rounds
        ended += caught[row] and not rounds
    if rounds:
        _count_captures(physics, matches, caught)
    return ended


@inner
def _count_captures(physics: Physics, matches: _Arrays, caught: Bools) -> None:
    for match in range(len(caught)):
        state = matches.states[match]
        for mover in range(len(state)):
            matches.before_reset[match, mover] = state[mover] if caught[match] else NOWHERE
        if caught[match]:
            matches.scores[match] += 1
            scatter(physics, state, subkey(matches.start_keys[match], matches.scores[match]))


@kernel
def _seat_rows(tested_seats: Ints, live: Ints, by_player: Ints, seated: Ints) -> None:
    for row in range(len(live)):
        _seat(tested_seats[live[row]], by_player, row, seated[row])


@spliced
def _seat(tested_seat: int, by_player: Ints, row: int, by_seat: Ints) -> None:
    for player in range(4):
        by_seat[(tested_seat + player) & 3] = by_player[player, row]


@kernel
def _look(board: Board, sight: int, seats: Ints, states: Ints, sighted: Ints) -> None:
    for player in range(4):
        for match in range(len(states)):
            for mover in range(5):
                sighted[player, match, mover] = states[match, mover]
            if distance(board, states[match, seats[player, match]], states[match, 4]) > sight:
                sighted[player, match, 4] = NOWHERE
