"""Shortest paths round the other agents, with the ties of Barrett's A* search."""

from pursuit.agents.classic.arena import Arena
from pursuit.world.board import STAY, distance
from pursuit.world.compiled import Ints, inlined, inner, kernel

NO_ROUTE = -1

_CELL_BITS = 20
_CELL = (1 << _CELL_BITS) - 1


@kernel
def route(arena: Arena, state: Ints, start: int, goal: int) -> int:
    """The first move of a shortest path, or NO_ROUTE. Every agent is a wall, except on `goal`."""
    if start == goal:
        return STAY
    board = arena.board
    heap, steps, first, visits = arena.search[0], arena.search[1], arena.search[2], arena.search[3]
    visit = visits[len(visits) - 1] = visits[len(visits) - 1] + 1
    for cell in state:
        visits[cell], steps[cell] = visit, 0
    visits[start], steps[start], heap[0], size = visit, 0, start, 1
    while size:
        size -= 1
        cell = _pop(heap, size) & _CELL
        for move in range(STAY):
            onward, opening = board.moved[cell, move], move if cell == start else first[cell]
            if onward == goal:
                return opening
            queued = visits[onward] == visit
            if queued and steps[onward] <= steps[cell] + 1:
                continue
            visits[onward], steps[onward], first[onward] = visit, steps[cell] + 1, opening
            entry = (steps[onward] + distance(board, onward, goal)) << _CELL_BITS | onward
            if queued:
                _requeue(heap, size, entry)
            else:
                _rise(heap, 0, size, entry)
                size += 1
    return NO_ROUTE


@inlined
def _before(entry: int, other: int) -> bool:
    """Entries compare on their estimate alone, so the heap's layout breaks the ties."""
    return entry | _CELL < other


@inlined
def _rise(heap: Ints, top: int, place: int, entry: int) -> None:
    while place > top and _before(entry, heap[(place - 1) >> 1]):
        heap[place] = heap[(place - 1) >> 1]
        place = (place - 1) >> 1
    heap[place] = entry


@inlined
def _sink(heap: Ints, size: int, top: int, entry: int) -> None:
    place = top
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += (child + 1 < size) & (not _before(heap[child], heap[child + 1]))
        heap[place] = heap[child]
        place = child
    _rise(heap, top, place, entry)


@inlined
def _pop(heap: Ints, remaining: int) -> int:
    least = int(heap[0])
    _sink(heap, remaining, 0, heap[remaining])
    return least


@inner
def _requeue(heap: Ints, size: int, entry: int) -> None:
    for place in range(size):
        if heap[place] & _CELL == entry & _CELL:
            heap[place] = entry
    for top in range(size // 2 - 1, -1, -1):
        _sink(heap, size, top, heap[top])
