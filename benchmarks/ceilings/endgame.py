"""How few steps are possible on 20x20? About seven minutes, and 3 GB.

The whole game has billions of states, so this solves its endgame exactly: the two million states
in which everyone is within five cells of the prey. Whoever strays beyond is put back on the edge,
which errs towards fewer steps. TA tells its seats apart and has six times as many states, so it is
only timed to the start of the endgame.
"""

from itertools import combinations

import numpy as np
from numba import njit

from pursuit.agents.classic.adhoc.futures import branch
from pursuit.agents.classic.adhoc.judge import judge_for
from pursuit.agents.classic.adhoc.styles import PAPERS_STYLES
from pursuit.agents.classic.exact.bellman import least_steps
from pursuit.agents.classic.exact.outcomes import outcomes_of
from pursuit.agents.classic.models import policy_named, probabilities
from pursuit.agents.classic.simulation import simulator_of
from pursuit.training.classic import random_starts
from pursuit.world.physics import physics_of
from pursuit.world.scenario import Classic

RADIUS, RUNS = 5, 100_000
GAME = Classic(size=20)
PATCH = 2 * RADIUS + 3  # a torus with room for one more step, whose cells fit the solver's bytes


def offsets_of(side):
    return np.indices((side, side)).reshape(2, -1).T - side // 2


ORDER = np.abs(offsets_of(PATCH)).sum(axis=1).argsort(kind="stable")
AROUND = offsets_of(PATCH)[ORDER]  # the patch's cells, renumbered outwards from the prey
NEAR = AROUND[1 : 2 * RADIUS * (RADIUS + 1) + 1]
CELLS = (NEAR + 10) @ [20, 1]  # the same, on the real grid
DIGITS = len(NEAR) ** np.arange(3, -1, -1)


def nearest(offsets):
    """The near cells, in order of their distance from each offset."""
    gaps = offsets[..., None, :] - NEAR
    return (np.abs(gaps).sum(axis=-1) + 0.01 * (gaps**2).sum(axis=-1)).argsort(kind="stable")


def endgames():
    """[state, predator] -> near cell: mine, then the teammates' in order. None is a capture."""
    teams = np.array(list(combinations(range(len(NEAR)), 3)))
    states = np.c_[np.arange(len(NEAR)).repeat(len(teams)), np.tile(teams, (len(NEAR), 1))]
    states = states[(states[:, :1] != states[:, 1:]).all(axis=1) & (states.max(axis=1) > 3)]
    return states[np.abs(NEAR).sum(axis=1)[states].sum(axis=1).argsort(kind="stable")]


@njit
def numbered(states, neighbours):
    """[four near cells, raveled] -> state. Two that were put back on one cell are parted."""
    count = len(neighbours)
    rows, numbers = np.full(count**4, len(states), np.int32), np.empty(count**4, np.int32)
    for row, state in enumerate(states):
        rows[(state * DIGITS).sum()] = row
    for raveled in range(count**4):
        cells = raveled // DIGITS % count
        for mover in range(1, 4):
            for cell in neighbours[cells[mover]]:
                cells[mover] = cell
                if cell not in cells[:mover]:
                    break
        cells[1:].sort()
        numbers[raveled] = rows[(cells * DIGITS).sum()]
    return numbers


def solved(team, states, numbers):
    """[four near cells, raveled] -> the fewest expected steps."""
    physics = physics_of(Classic(size=PATCH).rules)
    physics = physics._replace(moved=ORDER.argsort()[physics.moved[ORDER]])
    turned = nearest(AROUND - AROUND[: len(NEAR), None])[..., 0].copy()
    real = np.c_[CELLS[states], np.full(len(states), 10 * 20 + 10)]
    chances = [probabilities(policy_named(team), GAME.grid, real, seat) for seat in (1, 2, 3)]
    return least_steps(
        outcomes_of(physics, turned, numbers),
        np.c_[states + 1, np.zeros(len(states), int)],
        np.stack(chances, axis=1),
        tolerance=0.05,
        entries=160_000_000,
    )[numbers]


def played(team):
    """The network's runs, told the team: each step's runs, and their near cells or -1."""
    simulator, judge = simulator_of(GAME.rules, 0.0), judge_for(GAME.grid)
    futures, runs = random_starts(GAME.grid, np.random.default_rng(0), RUNS), np.arange(RUNS)
    futures.styles[:] = PAPERS_STYLES[team]
    near, steps = np.full(GAME.grid.area, -1), []
    near[CELLS] = np.arange(len(NEAR))
    while len(runs):
        mine_first = (futures.seats[:, None] + np.arange(4)) % 4
        steps.append((runs, near[np.take_along_axis(futures.states, mine_first, axis=1)]))
        moves = judge.steps(futures).argmin(axis=1)[:, None]
        futures, caught = branch(simulator, futures, len(steps), moves)
        futures, runs = futures.take(np.flatnonzero(~caught)), runs[~caught]
    return steps


def arrivals(steps, movers):
    """Per run, the first step at which the movers were all near, and their cells then."""
    when, where = np.zeros(RUNS), np.zeros((RUNS, 4), int)
    for step, (runs, cells) in reversed(list(enumerate(steps))):
        inside = (cells[:, movers] >= 0).all(axis=1)
        when[runs[inside]], where[runs[inside]] = step, cells[inside]
    return when, where[:, movers]


if __name__ == "__main__":
    states = endgames()
    numbers = numbered(states, nearest(NEAR))
    for team in PAPERS_STYLES:
        steps = played(team)
        (all_in, cells), (mates_in, mates) = (
            arrivals(steps, [0, 1, 2, 3]),
            arrivals(steps, [1, 2, 3]),
        )
        print(f"{team}: the network takes {sum(len(runs) for runs, _ in steps) / RUNS:.2f} steps")
        print(f"  the teammates are all near after {mates_in.mean():.2f}", flush=True)
        if team != "teammate-aware":
            values, anywhere = solved(team, states, numbers), np.arange(len(NEAR))
            print(f"  with a perfect endgame {(all_in + values[cells @ DIGITS]).mean():.2f}")
            leaps = values[(mates @ DIGITS[1:])[:, None] + anywhere * DIGITS[0]]
            leaps[(mates[..., None] == anywhere).any(axis=1)] = np.inf
            print(
                f"  and a leap to the best cell first {(mates_in + leaps.min(axis=1)).mean():.2f}"
            )
