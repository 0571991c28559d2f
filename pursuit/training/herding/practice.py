"""Endless matches with the real team, and the lessons that are drawn from them."""

from typing import NamedTuple

import numpy as np
from msgspec import structs

from pursuit.agents.baselines import Member
from pursuit.agents.herding.planning.features import FEATURES, TURNED, Lens, describe, lens_of
from pursuit.agents.herding.planning.network import MOVE_STEPS, SHARED_STEPS
from pursuit.agents.networks import Singles
from pursuit.training.learner import Learner
from pursuit.world.board import MOVES
from pursuit.world.chance import Key, pick, subkey, uniform
from pursuit.world.compiled import Bools, Ints, allocating, kernel
from pursuit.world.draw import draw
from pursuit.world.matches import Matches
from pursuit.world.physics import Physics, advance, captured, physics_of
from pursuit.world.scenario import Herding

_DISCOUNT = 0.99  # keeps the steps finite where a team hardly ever captures
_EXPLORATION = 0.08
_REMEMBERED = 64  # steps


class _Situations(NamedTuple):
    """The learner always has seat 0, so a player's number is its seat."""

    states: Ints
    moves: Ints  # [row, seat], as chosen
    capture_cells: Ints
    roles: Ints


class Practice:
    """The learner plays seat 0, told the secret and the prey's cell, and speaks as a member would.

    Teammates' moves are the dear part of a step and owe nothing to the learner's, so each step is
    remembered and played again several times, with fresh luck and with each move of the learner's.
    """

    def __init__(self, scenario: Herding, matches: int, random: np.random.Generator) -> None:
        endless = structs.replace(scenario, steps=1_000_000, seat=0)
        drawn = draw(endless, str(random.integers(2**63)), np.arange(matches))
        assert drawn.secrets
        self._random = random
        self._matches = Matches(drawn)
        self._members = [Member(drawn.briefings(seat, member=True)) for seat in range(4)]
        self._lens = lens_of(scenario.rules)
        # Lessons draw the slips themselves, since the learner's own move must go as given.
        self._physics = physics_of(scenario.rules)._replace(noisy=False)
        self._capture_cells = np.array(
            [scenario.grid.number(s.capture_cell) for s in drawn.secrets]
        )
        self._roles = np.array([secret.roles for secret in drawn.secrets])
        self._states = np.empty((_REMEMBERED * matches, 5), np.int64)
        self._moves = np.empty((_REMEMBERED * matches, 4), np.int64)

    @property
    def captures(self) -> int:
        return int(self._matches.scores.sum())

    def play(self, learner: Learner | None) -> None:
        """One step of every match. With no learner, the member that it replaces moves."""
        matches, members = self._matches, self._members
        rows = matches.step % _REMEMBERED * len(matches.live) + matches.live
        self._states[rows] = matches.states
        if matches.rules.messages:
            said = [member.speak(matches.observe(seat)) for seat, member in enumerate(members)]
            matches.broadcast(np.array(said))
        own = self._choose(learner, rows) if learner else members[0].act(matches.observe(0))
        moves = np.array([own, *(members[seat].act(matches.observe(seat)) for seat in (1, 2, 3))])
        self._moves[rows] = moves.T
        matches.move(moves)

    def lessons(self, learner: Learner, count: int) -> tuple[Ints, Singles]:
        """Remembered situations' features, and their steps to capture by a one-step backup."""
        filled = min(self._matches.step, _REMEMBERED) * len(self._roles)
        situations = self._recall(self._random.integers(filled, size=count))
        features, frames = _described(self._lens, self._physics, situations)
        key = self._random.integers(2**64, dtype=np.uint64)
        following, over = _followed(self._lens, self._physics, situations, frames, key)
        chosen = self._physics.slip.astype(np.float32) @ steps_after(learner, following).T
        remaining = np.where(over, 0, chosen.min(axis=0).clip(1, 1 / (1 - _DISCOUNT)))
        return features, (1 + _DISCOUNT * remaining).reshape(count, MOVES).astype(np.float32)

    def _choose(self, learner: Learner, rows: Ints) -> Ints:
        features, frames = _described(self._lens, self._physics, self._recall(rows))
        steps = np.take_along_axis(steps_after(learner, features), TURNED[frames], axis=1)
        best = (steps @ self._physics.slip.T).argmin(axis=1)
        exploring = self._random.random(len(rows)) < _EXPLORATION
        return np.where(exploring, self._random.integers(MOVES, size=len(rows)), best)

    def _recall(self, rows: Ints) -> _Situations:
        matches = rows % len(self._roles)
        return _Situations(
            self._states.take(rows, axis=0),
            self._moves.take(rows, axis=0),
            self._capture_cells.take(matches),
            self._roles.take(matches, axis=0),
        )


def steps_after(learner: Learner, features: Ints) -> Singles:
    """[row, actual move in the row's frame] -> the steps to capture."""
    outputs = learner.outputs(features)
    return SHARED_STEPS * outputs[:, MOVES:] + MOVE_STEPS * outputs[:, :MOVES]


@allocating
def _described(lens: Lens, physics: Physics, situations: _Situations) -> tuple[Ints, Ints]:
    """Each situation's features and frame."""
    states, _, capture_cells, roles = situations
    features, frames = np.empty((len(states), FEATURES), np.int64), np.empty(len(states), np.int64)
    for row in range(len(states)):
        frames[row] = describe(
            lens, physics.slip, states[row], 0, capture_cells[row], roles[row], features[row]
        )
    return features, frames


@allocating
def _followed(
    lens: Lens, physics: Physics, situations: _Situations, frames: Ints, key: Key
) -> tuple[Ints, Bools]:
    """Per situation and move in its frame: the features a step later, and if that is a capture."""
    features = np.empty((len(frames) * MOVES, FEATURES), np.int64)
    over = np.empty(len(features), np.bool_)
    _follow(lens, physics, situations, frames, key, np.empty((2, 5), np.int64), features, over)
    return features, over


@kernel
def _follow(
    lens: Lens,
    physics: Physics,
    situations: _Situations,
    frames: Ints,
    key: Key,
    scratch: Ints,
    features: Ints,
    over: Bools,
) -> None:
    state, moves = scratch[0], scratch[1]
    for row in range(len(frames)):
        luck, capture_cell = subkey(key, row), situations.capture_cells[row]
        for seat in range(1, 4):
            moves[seat] = pick(physics.slip[situations.moves[row, seat]], uniform(luck, seat))
        for move in range(MOVES):
            moves[0] = move
            for piece in range(5):
                state[piece] = situations.states[row, piece]
            advance(physics, state, moves, luck)
            out = row * MOVES + TURNED[frames[row], move]
            over[out] = captured(physics, state, capture_cell)
            describe(
                lens, physics.slip, state, 0, capture_cell, situations.roles[row], features[out]
            )
