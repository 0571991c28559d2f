"""The search's memory: a hash table of a fixed size, with one cache line for each state."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.core.cgutils import ir
from numba.extending import intrinsic
from numpy.typing import NDArray

from pursuit.agents.classic.arena import SEATS
from pursuit.world.board import MOVES
from pursuit.world.chance import subkey
from pursuit.world.compiled import Ints, inlined

Table = NDArray[Any]

MOST_ENTRIES = 2**20
_ENTRY = np.dtype(
    [
        ("name", np.int64),
        ("used_at", np.int64),  # the real step whose search last updated it
        ("visits", np.int64),
        ("values", np.float32, MOVES),
        ("tries", np.float32, MOVES),
    ]
)


def empty_table(entries: int) -> Table:
    """Room for about this many states, up to MOST_ENTRIES. Each has a pair of places to go in."""
    size = min(1 << max(entries - 1, 1).bit_length(), MOST_ENTRIES) * _ENTRY.itemsize
    pair = 2 * _ENTRY.itemsize
    memory = np.zeros(size + pair, np.uint8)
    return memory[-memory.ctypes.data % pair :][:size].view(_ENTRY)


@inlined
def name_of(state: Ints) -> int:
    """A number that no other centred state has, with its bits well mixed."""
    cells = 0
    for seat in range(SEATS):
        cells = cells << 16 | state[seat]
    return int(np.int64(subkey(np.uint64(cells), -1)))


@inlined
def _pair(table: Table, name: int) -> int:
    return name & len(table) - 2


@inlined
def find(table: Table, name: int) -> int:
    """A state's place, or -1."""
    place = _pair(table, name)
    place += table[place + 1].name == name
    return place if table[place].name == name else -1


@inlined
def claim(table: Table, name: int, now: int) -> int:
    """A state's place. A new state ousts the staler of two others, or else the less visited."""
    place = find(table, name)
    if place < 0:
        place = _pair(table, name)
        one, other = table[place], table[place + 1]
        place += (other.used_at << 40) + other.visits < (one.used_at << 40) + one.visits
        entry = table[place]
        entry.name, entry.visits = name, 0
        for move in range(MOVES):
            entry.values[move] = entry.tries[move] = 0
    table[place].used_at = now
    return place


@inlined
def expect(table: Table, name: int) -> None:
    """Start to fetch a state's places from memory, while other work goes on."""
    first = table.ctypes.data + _pair(table, name) * table.itemsize
    _prefetch(np.int64(first))
    _prefetch(np.int64(first) + table.itemsize)


def _emit_prefetch(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = builder.inttoptr(values[0], ir.IntType(8).as_pointer())
        arguments = [pointer, *map(ir.IntType(32), (0, 3, 1))]  # to read, keep near, as data
        kind = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
        builder.call(builder.module.declare_intrinsic("llvm.prefetch", fnty=kind), arguments)
        return context.get_dummy_value()

    return types.none(types.int64), generate


_prefetch: Callable[[Any], None] = intrinsic(_emit_prefetch)
