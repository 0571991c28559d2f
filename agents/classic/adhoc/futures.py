"""Many imagined matches at once, each with teammates of its own styles."""

from typing import NamedTuple

import numpy as np

from pursuit.agents.classic.adhoc.styles import LAPSES, intend, target_of
from pursuit.agents.classic.arena import SEATS
from pursuit.agents.classic.simulation import SPARE_DRAW, Simulator, draw_move, step
from pursuit.world.chance import Key, Keys, pick, subkey, uniform
from pursuit.world.compiled import Bools, Ints, inlined, kernel


class Futures(NamedTuple):
    states: Ints  # [row, mover], centred
    seats: Ints  # [row]: mine
    styles: Ints  # [row, seat, trait]
    keys: Keys  # [row]

    def take(self, rows: Ints) -> "Futures":
        states, styles = self.states.take(rows, axis=0), self.styles.take(rows, axis=0)
        return Futures(states, self.seats[rows], styles, self.keys[rows])


def branch(simulator: Simulator, futures: Futures, now: int, moves: Ints) -> tuple[Futures, Bools]:
    """Play my [row, option] moves against the same luck. Returns a row and a capture for each."""
    onward = futures.take(np.arange(len(moves)).repeat(moves.shape[1]))
    caught = np.empty(moves.size, bool)
    _branch(simulator, onward, now, np.ascontiguousarray(moves), caught)
    return onward, caught


@kernel
def _branch(simulator: Simulator, futures: Futures, now: int, moves: Ints, caught: Bools) -> None:
    options = moves.shape[1]
    for source in range(len(moves)):
        first = source * options
        seat, key = futures.seats[first], subkey(futures.keys[first], now)
        for turn in range(1, SEATS):
            teammate = (seat + turn) & 3
            _choose(
                simulator, futures.states[first], teammate, futures.styles[first, teammate], key
            )
        for option in range(options):
            simulator.moves[seat] = moves[source, option]
            caught[first + option] = step(simulator, futures.states[first + option], key)


@inlined
def _choose(simulator: Simulator, state: Ints, seat: int, style: Ints, key: Key) -> None:
    arena, aim, gait, waits, lapse = simulator.arena, style[0], style[1], style[2], style[3]
    intend(arena, state, seat, target_of(arena, state, seat, aim), gait, waits, simulator.chances)
    draw_move(simulator, seat, key)
    if lapse:
        intended = simulator.moves[seat]
        simulator.moves[seat] = pick(LAPSES[lapse, intended], uniform(key, 2 * SPARE_DRAW + seat))
