"""A policy is one kernel. The same machine code plays a teammate and models it for planners."""

from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any, ClassVar
from zlib import crc32

import numpy as np
from numba import typeof, types
from numba.core.serialize import dumps
from numba.extending import intrinsic

from pursuit.agents.batch import BatchAgent
from pursuit.agents.catalogue import teammate_class
from pursuit.agents.classic.arena import SEATS, Arena, arena_of, recentre
from pursuit.protocols.errors import PursuitError
from pursuit.protocols.grid import Grid
from pursuit.world.batches import Briefings, Views
from pursuit.world.board import MOVES, Board, natural
from pursuit.world.chance import Keys, pick, uniform
from pursuit.world.compiled import Floats, Ints, kernel

Policy = Callable[[Arena, Ints, int, Floats], None]
"""`policy(arena, state, seat, out)` writes the chances of the seat's five moves into `out`.

The state is centred: the predators' cells in seat order, then the prey's, which is `arena.centre`.
"""


class Teammate(BatchAgent):
    """Plays `policy`."""

    policy: ClassVar[Policy]

    def __init__(self, briefings: Briefings) -> None:
        self.briefings = briefings
        board, *tables = arena_of(briefings.rules.grid)
        # Plain tuples: at every call, Numba would read each field's name of a named one.
        self._arena, self._play = (tuple(board), tuple(tables)), _player(type(self).policy)
        self._work = np.empty(briefings.rules.predators + 1, np.int64), np.empty(MOVES)

    def act(self, views: Views) -> Ints:
        moves = np.empty(len(views.matches), np.int64)
        self._play(
            self._arena,
            (self.briefings.seats, self.briefings.keys),
            (views.step, views.matches, views.states),
            self._work,
            moves,
        )
        return moves


def teammate(policy: Policy) -> type[Teammate]:
    """The agent that plays `policy`."""
    return type(policy.__name__, (Teammate,), {"policy": staticmethod(policy)})


def policy_named(name: str) -> Policy:
    """The policy of a built-in teammate."""
    found = teammate_class(name, "classic")
    if not issubclass(found, Teammate):
        raise PursuitError(f"team {name!r} is not one fixed policy, so no planner can model it")
    return found.policy


def probabilities(policy: Policy, grid: Grid, states: Ints, seats: Ints | int) -> Floats:
    """[row, move] for rows of cell numbers, predators then prey. They need not be centred."""
    states = np.array(states, np.int64, order="C")
    if states.ndim != 2 or not ((states >= 0) & (states < grid.area)).all():
        raise ValueError(f"states must be rows of cell numbers below {grid.area}")
    if states.shape[1] > SEATS + 1:
        raise ValueError(f"there can be at most {SEATS} predators")
    seats = np.broadcast_to(seats, len(states)).astype(np.int64)
    if not ((seats >= 0) & (seats < states.shape[1] - 1)).all():
        raise ValueError(f"seats must be from 0 to {states.shape[1] - 2}")
    out = np.full((len(states), MOVES), np.nan)
    _tabulate(address_of(policy), arena_of(grid), states, seats, out)
    return out


@cache
def address_of(policy: Any) -> int:
    """Where a policy's machine code is, for `consult`. It is valid in this process only."""
    arguments = typeof(arena_of(Grid(3, 3))), types.int64[::1], types.int64, types.float64[::1]
    policy.compile(arguments)
    compiled = policy.overloads[arguments]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def _consult(_: Any, address: Any, arena: Any, state: Any, seat: Any, out: Any) -> Any:
    # Numba's own function values cost microseconds to pass in, and cannot sit in an array.
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        convention, arguments = context.call_conv, signature.args[1:]
        pointer = convention.get_function_type(types.none, arguments).as_pointer()
        function = builder.inttoptr(values[0], pointer)
        status, _ = convention.call_function(builder, function, types.none, arguments, values[1:])
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return context.get_dummy_value()

    cells, chances = types.int64[::1], types.float64[::1]
    return types.none(types.int64, arena, cells, types.int64, chances), generate


consult: Callable[[int, Arena, Ints, int, Floats], None] = intrinsic(_consult)
"""Inside a kernel, call the policy at an address."""


@cache
def _player(policy: Any) -> Callable[..., None]:
    """A copy of `_play` with the policy compiled in, which is twice as fast as `consult`.

    It is cached as if the policy's file held it, under a name that tells closures apart.
    """
    source = policy.py_func
    code = _play.__code__.replace(co_filename=source.__code__.co_filename)
    copy = FunctionType(code, globals() | {"_policy": policy})
    bound = dumps([cell.cell_contents for cell in source.__closure__ or ()])
    copy.__qualname__ = f"play_{source.__name__}_{source.__code__.co_firstlineno}_{crc32(bound)}"
    return kernel(copy)


_policy: Policy


def _play(
    parts: tuple[tuple[Any, ...], tuple[Any, ...]],
    briefed: tuple[Ints, Keys],
    seen: tuple[int, Ints, Ints],
    work: tuple[Ints, Floats],
    moves: Ints,
) -> None:
    arena = Arena(Board(*parts[0]), *parts[1])
    (seats, keys), (step, matches, states), (centred, chances) = briefed, seen, work
    # With the lengths known, the compiler unrolls every loop below.
    assert states.shape[1] == len(centred) == SEATS + 1 and len(chances) == MOVES
    for row in range(len(moves)):
        match = natural(matches[row])
        recentre(arena, states[row], centred)
        _policy(arena, centred, seats[match], chances)  # noqa: F821
        moves[row] = pick(chances, uniform(keys[match], step))


@kernel
def _tabulate(address: int, arena: Arena, states: Ints, seats: Ints, out: Floats) -> None:
    for row in range(len(states)):
        recentre(arena, states[row], states[row])
        consult(address, arena, states[row], seats[row], out[row])
