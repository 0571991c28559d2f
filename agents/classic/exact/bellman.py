"""Value iteration for the fewest expected steps, in bounded memory.

A noisy team has thousands of outcomes a state: too many to store, and slow to list. So the sweeps
run on a sketch of a few outcomes a move, and a pass over all of them corrects the sketch's error.
The fixed point is that of the exact equations.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pursuit.agents.classic.exact.outcomes import Outcomes, expand
from pursuit.protocols.errors import PursuitError
from pursuit.world.board import MOVES
from pursuit.world.chance import uniform
from pursuit.world.compiled import Floats, Ints, inlined, kernel

_WIDEST_SKETCH = 48
_MOST_SWEEPS = 3000
_MOST_PASSES = 30


class Sketch(NamedTuple):
    starts: Ints  # [state * MOVES + actual move] -> its first entry
    successors: NDArray[np.uint32]
    chances: NDArray[np.float32]
    costs: Floats  # [state, actual move]: one step, plus the sketch's error


def least_steps(
    outcomes: Outcomes,
    states: Ints,
    teammates: Floats,
    tolerance: float = 1e-3,
    entries: int = 24_000_000,
) -> Floats:
    """The value of each state, then 0 for a capture. `teammates` is [state, seat, actual move].

    No equation is left out by more than `tolerance`. The sketch holds up to `entries` outcomes.
    """
    rows = len(states) * MOVES
    width = min(entries // rows, _WIDEST_SKETCH)
    sketch = Sketch(
        np.zeros(rows + 1, np.int64),
        np.empty(rows * width, np.uint32),
        np.empty(rows * width, np.float32),
        np.ones((len(states), MOVES)),
    )
    _draw_sketch(outcomes, states, teammates, width, sketch)
    values, slip = np.zeros(len(states) + 1), outcomes.physics.slip
    exact, sketched = np.empty((2, len(states), MOVES))
    for _ in range(_MOST_PASSES):
        changes = (_sweep(sketch, slip, values, sketched) for _ in range(_MOST_SWEEPS))
        if not any(change < tolerance / 20 for change in changes):
            break
        look_ahead(outcomes, states, teammates, values, exact)
        if np.abs((exact @ slip.T).min(axis=1) - values[:-1]).max() < tolerance:
            return values
        sketch.costs[:] += exact - sketched
    raise PursuitError("the exact solver did not converge: this team hardly ever makes a capture")


@kernel
def look_ahead(
    out: Outcomes, states: Ints, teammates: Floats, values: Floats, steps: Floats
) -> None:
    """Write the exact expected steps, [state, actual move], given the values one step on."""
    for state in range(len(states)):
        expand(out, states[state], teammates[state])
        for move in range(MOVES):
            total = 1.0
            for outcome in range(out.ends[move], out.ends[move + 1]):
                total += out.chances[outcome] * values[out.successors[outcome]]
            steps[state, move] = total


@kernel
def _draw_sketch(
    out: Outcomes, states: Ints, teammates: Floats, width: int, sketch: Sketch
) -> None:
    for state in range(len(states)):
        expand(out, states[state], teammates[state])
        for move in range(MOVES):
            _sample(out, move, width, sketch, state * MOVES + move)


@inlined
def _sample(out: Outcomes, move: int, width: int, sketch: Sketch, row: int) -> None:
    """Keep every outcome if they fit, and otherwise a systematic sample."""
    first, end, entry = out.ends[move], out.ends[move + 1], sketch.starts[row]
    passed = 0.001 + 0.998 * uniform(np.uint64(0), row)
    for outcome in range(first, end):
        chance = out.chances[outcome]
        if end - first > width:
            chance = (int(passed + chance * width) - int(passed)) / width
            passed += out.chances[outcome] * width
        if chance > 0:
            sketch.successors[entry], sketch.chances[entry] = out.successors[outcome], chance
            entry += 1
    sketch.starts[row + 1] = entry


@kernel
def _sweep(sketch: Sketch, slip: Floats, values: Floats, steps: Floats) -> float:
    """One Gauss-Seidel sweep. Returns the largest change."""
    change = 0.0
    for state in range(len(steps)):
        for move in range(MOVES):
            total, row = sketch.costs[state, move], state * MOVES + move
            for entry in range(sketch.starts[row], sketch.starts[row + 1]):
                total += sketch.chances[entry] * values[sketch.successors[entry]]
            steps[state, move] = total
        best = np.inf
        for chosen in range(MOVES):
            total = 0.0
            for move in range(MOVES):
                total += slip[chosen, move] * steps[state, move]
            best = min(best, total)
        change = max(change, abs(best - values[state]))
        values[state] = best
    return change
