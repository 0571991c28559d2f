"""UCT over a table of states, with eligibility traces, as Barrett and Stone (2012) use it."""

from math import inf, log, sqrt
from typing import NamedTuple

import numpy as np

from pursuit.agents.classic.arena import SEATS, recentre
from pursuit.agents.classic.mcts.table import Table, claim, expect, find, name_of
from pursuit.agents.classic.models import consult
from pursuit.agents.classic.simulation import SPARE_DRAW, Simulator, draw_move, step
from pursuit.world.board import MOVES
from pursuit.world.chance import Key, below, pick, subkey, uniform
from pursuit.world.compiled import Floats, Ints, inlined, kernel
from pursuit.world.physics import occupied

DEPTH = 100
DISCOUNT = 0.95
TRACE = 0.8
EXPLORATION = 0.5

_STINT = 400_000  # rollouts times cells. A kernel hears no Ctrl-C, so a long search is cut up


class Problem(NamedTuple):
    """One decision."""

    state: Ints
    seat: int
    now: int  # the real step
    key: Key
    models: Ints  # [model, seat] -> a policy's address
    weights: Floats  # [model]


class _Trail(NamedTuple):
    """One rollout."""

    state: Ints
    names: Ints  # [depth]
    pairs: Ints  # [depth]: the name plus the move


def search(simulator: Simulator, table: Table, problem: Problem, rollouts: int) -> int:
    """Add rollouts to the table, each with a model drawn by its weight. Returns the best move."""
    trail = _Trail(np.empty(SEATS + 1, np.int64), *np.empty((2, DEPTH + 1), np.int64))
    stint = max(1, _STINT // len(simulator.arena.reach))
    for first in range(0, rollouts, stint):
        best = _search(simulator, table, problem, first, min(first + stint, rollouts), trail)
    return best


@kernel
def _search(
    sim: Simulator, table: Table, problem: Problem, first: int, end: int, trail: _Trail
) -> int:
    key = subkey(problem.key, problem.now)
    for rollout in range(first, end):
        recentre(sim.arena, problem.state, trail.state)
        model = problem.models[pick(problem.weights, uniform(key, 2 * rollout + 1))]
        depth, caught = _roll(sim, table, model, problem.seat, subkey(key, 2 * rollout + 2), trail)
        back_up(table, trail.names[: depth + 1], trail.pairs[:depth], caught, problem.now + 1)
    return _best(table, find(table, trail.names[0]), 0.0, key, 0)


@inlined
def _roll(
    sim: Simulator, table: Table, model: Ints, seat: int, key: Key, trail: _Trail
) -> tuple[int, bool]:
    for depth in range(DEPTH):
        name = trail.names[depth] = name_of(trail.state)
        expect(table, name)
        step_key = subkey(key, depth)
        for turn in range(1, SEATS):
            teammate = (seat + turn) & 3
            consult(model[teammate], sim.arena, trail.state, teammate, sim.chances)
            draw_move(sim, teammate, step_key)
        move = _best(table, find(table, name), EXPLORATION, step_key, SPARE_DRAW + seat)
        sim.moves[seat], trail.pairs[depth] = move, name + move
        if step(sim, trail.state, step_key):
            return depth + 1, True
    trail.names[DEPTH] = name_of(trail.state)
    return DEPTH, False


@inlined
def _best(table: Table, place: int, exploration: float, key: Key, draw: int) -> int:
    """The move with the highest upper bound. Ties are broken evenly."""
    if place < 0:
        return below(key, draw, MOVES)
    entry, highest, tied, ties = table[place], -inf, 0, 0
    spread = exploration**2 * log(entry.visits) if entry.visits >= MOVES else 0.0
    for move in range(MOVES):
        bound = entry.values[move] + sqrt(spread / max(entry.tries[move], 1))
        bound = inf if (exploration > 0) & (entry.tries[move] == 0) else bound
        ties *= bound <= highest
        highest = max(highest, bound)
        tied = tied << 3 | move if bound == highest else tied
        ties += bound == highest
    return tied >> 3 * below(key, draw, ties) & 7


@inlined
def back_up(table: Table, names: Ints, pairs: Ints, caught: bool, now: int) -> None:
    """Learn from a rollout, last step first. Only the earliest use of a pair counts."""
    last = len(pairs)
    onward = 0.0 if caught else _largest(table, find(table, names[last]))
    for depth in range(last - 1, -1, -1):
        onward = (caught & (depth == last - 1)) + DISCOUNT * onward
        if not occupied(pairs[:depth], pairs[depth]):
            place, move = claim(table, names[depth], now), pairs[depth] - names[depth] & 7
            entry = table[place]
            entry.visits += 1
            entry.tries[move] += 1
            entry.values[move] += (onward - entry.values[move]) / entry.tries[move]
            onward = TRACE * onward + (1 - TRACE) * _largest(table, place)


@inlined
def _largest(table: Table, place: int) -> float:
    largest = 0.0
    if place >= 0:
        for move in range(MOVES):
            largest = max(largest, table[place].values[move])
    return largest
