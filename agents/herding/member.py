"""The policy of Grizou et al.'s team member. These kernels both play it and model it.

`predators` is any row that starts with the four predators' cells, such as a state. Answers are sets
of moves, as in `routes`.
"""

from functools import lru_cache
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pursuit.agents.herding.routes import Router, best_moves, distances, router_of
from pursuit.protocols.briefing import Rules
from pursuit.protocols.grid import Grid
from pursuit.world.board import MOVES, NOWHERE, STAY, Board, board_of, distance, seen_from
from pursuit.world.compiled import Bools, Floats, Ints, inlined, inner, kernel, spliced
from pursuit.world.speech import NOTHING

SEATS = 4
ROLES = 4

_MEMO_SIZE = 2_097_143  # a prime with room for every position on 7x7; larger grids share slots


class Memo(NamedTuple):
    """Answers for a prey in sight, which turning or mirroring the grid about it does not change."""

    turned: Ints  # [role, mirrored, cell seen from the prey] -> cell in a standard position
    turned_back: Ints  # [role, mirrored, set of moves]
    triples: int  # how many sets of three cells there are
    answers: NDArray[np.int32]  # [position % size] -> position // size, then the set of moves


class Mind(NamedTuple):
    """What a member thinks with. It has working space, so threads must not share one."""

    board: Board
    in_sight: Bools  # [predator's cell, cell]
    message_noise: float
    memo: Memo
    router: Router
    belief: Floats  # [cell], written by `believe`


def mind_of(rules: Rules) -> Mind:
    if rules.noise is None or rules.message_noise is None:
        raise ValueError("these rules withhold the noise: put an estimate in first")
    grid = rules.grid
    return Mind(
        board_of(grid),
        distances(grid) <= (grid.area if rules.sight is None else rules.sight),
        float(rules.message_noise),
        _memo_of(grid, rules.noise),
        router_of(grid, rules.noise),
        np.empty(grid.area),
    )


@lru_cache(maxsize=4)
def _memo_of(grid: Grid, noise: float) -> Memo:
    board = board_of(grid)
    turned = np.empty((ROLES, 2, grid.area), np.int64)
    turned_back = np.empty((ROLES, 2, 2**MOVES), np.int64)
    for role, mirrored in np.ndindex(ROLES, 2):
        signs = (-1) ** role, (-1) ** mirrored
        x, y = (board.x * signs[role // 2], board.y * signs[1 - role // 2])
        if role >= 2 and grid.width == grid.height:
            x, y = y, x
        cells = turned[role, mirrored] = x % grid.width * grid.height + y % grid.height
        becomes = (cells[board.moved[0], None] == board.moved[0]).argmax(axis=1)
        sets = np.arange(2**MOVES)[:, None] >> becomes & 1
        turned_back[role, mirrored] = sets @ (1 << np.arange(MOVES))
    return Memo(turned, turned_back, comb(grid.area, 3), np.zeros(_MEMO_SIZE, np.int32))


@inlined
def stands_back(board: Board, capture_cell: int, role: int, prey: int) -> bool:
    """Whether this role leaves a gap, because the prey should go its way."""
    if role < 2:
        ahead, side = board.x[capture_cell] - board.x[prey], board.width
    else:
        ahead, side = board.y[capture_cell] - board.y[prey], board.height
    ahead += side * (ahead < 0)
    return bool(2 * ahead >= side if role & 1 else 0 < 2 * ahead <= side)


@inlined
def post(board: Board, role: int, back: bool, prey: int) -> int:
    """The cell that a role aims for."""
    return int(board.moved[board.moved[prey, role], role if back else STAY])


@inlined
def member_moves(
    mind: Mind, state: Ints, seat: int, capture_cell: int, role: int, reports: Ints
) -> int:
    """The whole policy. The state's prey may be NOWHERE; `reports` is as for `believe`."""
    prey = state[SEATS]
    if prey != NOWHERE and mind.in_sight[state[seat], prey]:
        back = stands_back(mind.board, capture_cell, role, prey)
        return moves_seeing(mind, state, seat, prey, role, back)
    believe(mind, state, reports)
    return moves_believing(mind, state, seat, capture_cell, role)


@inlined
def moves_seeing(mind: Mind, predators: Ints, seat: int, prey: int, role: int, back: bool) -> int:
    """The moves of a member that is sure where the prey is."""
    board, memo = mind.board, mind.memo
    cells = (
        seen_from(board, prey, predators[seat]),
        seen_from(board, prey, predators[(seat + 1) & 3]),
        seen_from(board, prey, predators[(seat + 2) & 3]),
        seen_from(board, prey, predators[(seat + 3) & 3]),
    )
    plain, reflected = _position(memo, role, 0, cells), _position(memo, role, 1, cells)
    mirrored = int(reflected < plain)
    kind = back + 2 * (role >= 2 and board.width != board.height)
    position = min(plain, reflected) + kind * memo.triples * len(board.x)
    tag, slot = divmod(position, _MEMO_SIZE)
    answer = int(memo.answers[slot])
    if answer == 0 or answer >> MOVES != tag:
        goal = post(board, role, back, 0)
        moves = _solve_seeing(mind.router, memo.turned[role, mirrored], cells, goal)
        answer = memo.answers[slot] = tag << MOVES | moves
    return int(memo.turned_back[role, mirrored, answer & (2**MOVES - 1)])


@inner
def _position(memo: Memo, role: int, mirrored: int, cells: tuple[int, int, int, int]) -> int:
    """A number for the mover's cell and the set of the other three."""
    one, two = memo.turned[role, mirrored, cells[1]], memo.turned[role, mirrored, cells[2]]
    three = memo.turned[role, mirrored, cells[3]]
    low, high = min(one, two, three), max(one, two, three)
    middle = one + two + three - low - high
    others = (high * (high - 1) * (high - 2) + 3 * middle * (middle - 1)) // 6 + low
    return int(memo.turned[role, mirrored, cells[0]] * memo.triples + others)


@inner
def _solve_seeing(router: Router, turned: Ints, cells: tuple[int, int, int, int], goal: int) -> int:
    # The standard position is what gets solved, so an answer never depends on who asked first.
    for cell in range(len(turned)):
        router.reward[cell] = router.blocked[cell] = 0.0
    router.blocked[0] = 1.0
    for cell in cells:
        router.blocked[turned[cell]] = 1.0
    router.reward[turned[goal]], router.blocked[turned[goal]] = 1.0, 0.0
    return best_moves(router, turned[cells[0]])


@kernel
def believe(mind: Mind, predators: Ints, reports: Ints) -> None:
    """Set `mind.belief` to that of a member which does not see the prey.

    `reports` holds per seat the cell that it named, NOTHING or OFF_AIR. In a game without messages,
    a member's own seat has NOTHING and the others are OFF_AIR.
    """
    belief, area = mind.belief, len(mind.belief)
    for cell in range(area):
        belief[cell] = 1.0
    for seat in range(SEATS):
        speaker, report = predators[seat], reports[seat]
        if report == NOTHING:
            for cell in range(area):
                belief[cell] *= not mind.in_sight[speaker, cell]
        elif report >= 0 and _credible(mind, speaker, report):
            for cell in range(area):
                if belief[cell] > 0:
                    belief[cell] *= report_chance(mind, speaker, report, cell)
    total = 0.0
    for cell in range(area):
        total += belief[cell]
    for cell in range(area):
        belief[cell] = belief[cell] / total if total > 0 else 1 / area


@inlined
def report_chance(mind: Mind, speaker: int, report: int, prey: int) -> float:
    """The chance that a member on cell `speaker` is heard to name `report`."""
    if not mind.in_sight[speaker, prey]:
        return 0.0
    if prey == report:
        return 1 - mind.message_noise
    return mind.message_noise / 4 * (distance(mind.board, prey, report) == 1)


@spliced
def _credible(mind: Mind, speaker: int, report: int) -> bool:
    total = 0.0
    for move in range(MOVES):
        total += report_chance(mind, speaker, report, mind.board.moved[report, move])
    return total > 0


@kernel
def moves_believing(mind: Mind, predators: Ints, seat: int, capture_cell: int, role: int) -> int:
    """The moves of a member that holds `mind.belief`."""
    board, router, belief = mind.board, mind.router, mind.belief
    for cell in range(len(belief)):
        router.reward[cell], router.blocked[cell] = 0.0, belief[cell]
    for cell in range(len(belief)):
        if belief[cell] > 0:
            back = stands_back(board, capture_cell, role, cell)
            if belief[cell] == 1:
                return moves_seeing(mind, predators, seat, cell, role, back)
            # As in the published team, a later cell replaces an earlier one with the same post.
            router.reward[post(board, role, back, cell)] = belief[cell]
    for other in range(SEATS):
        if router.reward[predators[other]] == 0:
            router.blocked[predators[other]] = 1.0
    return best_moves(router, predators[seat])
