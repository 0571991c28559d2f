"""The exact best response of one seat to teammates that it knows, on small grids."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np

from pursuit.agents.classic.arena import arena_of
from pursuit.agents.classic.exact.bellman import least_steps, look_ahead
from pursuit.agents.classic.exact.outcomes import outcomes_of
from pursuit.agents.classic.models import Policy, policy_named, probabilities
from pursuit.protocols.briefing import Rules
from pursuit.protocols.errors import PursuitError
from pursuit.protocols.grid import Grid
from pursuit.world.board import MOVES, STAY
from pursuit.world.compiled import Floats, Ints, cache_folder
from pursuit.world.physics import physics_of

MOST_CELLS = 30

_STORE = "best-responses-1"
_MOST_STORED = 128


class Solution:
    """The fewest expected steps to capture, if the cap on steps is never reached.

    `optimum` is their mean over the starts, with 0 for a start that is already a capture.
    """

    def __init__(self, rules: Rules, policies: Sequence[Policy], seat: int) -> None:
        self._grid, self._physics = rules.grid, physics_of(rules)
        self._columns = [seat, *(other for other in range(5) if other != seat)]
        self._policies, self._turned = policies, _turned(rules.grid)
        states, starts = _running_states(rules.grid)
        teammates = self._teammates(states)
        kept, numbers = _lumped(rules.grid, states, teammates)
        self._numbers = np.full(rules.grid.area**4, len(kept), np.int32)
        self._numbers[_raveled(rules.grid, states)] = numbers
        self._outcomes = partial(outcomes_of, self._physics, self._turned, self._numbers)
        states, teammates = states[kept], teammates[kept]
        self._values = _stored(
            (states, teammates, self._physics.moved, self._physics.slip, self._physics.prey_moves),
            lambda: least_steps(self._outcomes(), states, teammates),
        )
        self.optimum = float(self._values[numbers].sum() / starts)

    def steps(self, states: Ints) -> Floats:
        """[row, move]: the expected steps if the seat makes that move, then plays at its best."""
        centred = np.ascontiguousarray(self._turned[states[:, 4:], states[:, self._columns]])
        steps = np.empty((len(states), MOVES))
        look_ahead(self._outcomes(), centred, self._teammates(centred), self._values, steps)
        return _mixed(steps, self._physics.slip.T)

    def _teammates(self, states: Ints) -> Floats:
        seated = states[:, np.argsort(self._columns)]
        chosen = [
            probabilities(self._policies[seat], self._grid, seated, seat)
            for seat in self._columns[1:4]
        ]
        return _mixed(np.stack(chosen, axis=1), self._physics.slip)


def solve(rules: Rules, policies: Sequence[Policy], seat: int) -> Solution:
    """The best response of `seat`, given a policy for each seat. Its own is not used."""
    if rules.game != "classic" or rules.grid.area > MOST_CELLS:
        raise PursuitError(
            f"the exact solver takes the classic game on up to {MOST_CELLS} cells, such as 5x6,"
            f" not {rules.game} on {rules.grid.width}x{rules.grid.height}"
        )
    if rules.noise is None:
        raise PursuitError("the exact solver needs the noise: set reveal_noise=true")
    return _solve(rules, tuple(policies), seat)


_solve = lru_cache(maxsize=32)(Solution)


def optimum(rules: Rules, team: str | Sequence[str], seat: int | None = None) -> float:
    """The best response's mean steps with a team: a name, or one for each seat.

    Without a seat, it is the mean over all four.
    """
    names = team.split("+") if isinstance(team, str) else team
    policies = [policy_named(names[other % len(names)]) for other in range(4)]
    seats = range(4) if seat is None else [seat]
    return sum(solve(rules, policies, one).optimum for one in seats) / len(seats)


def _mixed(rows: Floats, matrix: Floats) -> Floats:
    # Not `@`: its rounding depends on the number of rows, and ties would then depend on the batch.
    mixed: Floats = np.einsum("...i,ij->...j", rows, matrix, order="C")
    return mixed


def _turned(grid: Grid) -> Ints:
    board = arena_of(grid).board
    x = (board.x - board.x[:, None] + grid.width // 2) % grid.width
    y = (board.y - board.y[:, None] + grid.height // 2) % grid.height
    turned: Ints = x * grid.height + y
    return turned


@lru_cache(maxsize=1)
def _running_states(grid: Grid) -> tuple[Ints, int]:
    """The centred states without a capture, nearest to one first, and the number of all states."""
    arena = arena_of(grid)
    cells = np.indices((grid.area,) * 4).reshape(4, -1).T
    states = np.column_stack([cells, np.full(len(cells), arena.centre)])
    states = states[np.diff(np.sort(states), axis=1).all(axis=1)]
    away = arena.reach[states[:, :4], STAY].sum(axis=1)
    return states[np.argsort(away, kind="stable")[(away == 4).sum() :]], len(states)


def _raveled(grid: Grid, states: Ints) -> Ints:
    return states[:, :4] @ grid.area ** np.arange(3, -1, -1)


def _lumped(grid: Grid, states: Ints, teammates: Floats) -> tuple[Ints, Ints]:
    """The rows to solve, and which of them stands for each state.

    If the teammates can swap cells without changing anything, one row serves for six.
    """
    rows = np.arange(len(states))
    row_of = np.empty(grid.area**4, np.int64)
    row_of[_raveled(grid, states)] = rows
    order = states[:, 1:4].argsort(axis=1)
    sorted_states = np.column_stack([states[:, 0], states[rows[:, None], 1 + order]])
    twins = row_of[_raveled(grid, sorted_states)]
    if np.abs(teammates[rows[:, None], order] - teammates[twins]).max() > 1e-9:
        return rows, rows
    return np.flatnonzero(twins == rows), (np.cumsum(twins == rows) - 1)[twins]


def _stored(problem: Sequence[Ints | Floats], compute: Callable[[], Floats]) -> Floats:
    """Solve once for all seats and processes that pose the same problem."""
    digest = hashlib.sha256()
    for array in problem:
        digest.update(array.astype(np.float32).tobytes())
    file = cache_folder() / _STORE / f"{digest.hexdigest()[:32]}.npy"
    with suppress(OSError, ValueError, EOFError):
        found: Floats = np.load(file)
        return found
    values = compute()
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=file.parent, delete=False) as draft:
            np.save(draft, values)
        Path(draft.name).replace(file)
        for old in sorted(file.parent.iterdir(), key=lambda f: -f.stat().st_mtime)[_MOST_STORED:]:
            old.unlink()
    return values
