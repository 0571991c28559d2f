"""A recording as pictures to draw. All that takes knowing the rules is worked out here.

Each step is a frame that shows the board as the predators found it. A capture, and the end of the
run, get a frame of their own, with the board as the moves left it.
"""

from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from pursuit.protocols.errors import PursuitError
from pursuit.recording.entries import SEATS, End, Header, Mishap, Setup, Turn
from pursuit.recording.reader import Recording, collector_paused
from pursuit.viewer.minds import Mind, Truth, mind_of, named_cells, truth_of


class Stage(Struct, kw_only=True):
    """What holds for the whole run. `sight` lists the (dx, dy) that a predator sees."""

    game: str
    width: int
    height: int
    seat: int
    agents: list[str | None]
    members: list[bool]
    sight: list[tuple[int, int]] | None
    run: int
    seed: str | None
    scenario: dict[str, object]


class Frame(Struct, kw_only=True, omit_defaults=True, gc=False):
    """`means` has the cell that each aired symbol names, `reads` what each listener takes a heard
    one for: a member by the team's language, anyone else by its own belief."""

    step: int
    kind: Literal["step", "capture", "end"]
    captures: int
    state: list[int]
    sees: list[bool]
    truth: Truth | None = None  # only in the first frame, and where it changes
    moves: list[int] | None = None
    said: list[int] | None = None
    aired: list[int] | None = None
    means: list[int | None] | None = None
    heard: list[list[int]] | None = None
    reads: list[list[int | None]] | None = None
    minds: list[Mind | None] | None = None
    faults: list[Mishap] = []
    ending: Literal["played", "forfeit", "cut"] | None = None
    score: int | None = None


def stage_of(header: Header, seed: bool) -> Stage:
    grid = header.grid
    sight = [grid.cell(n) for n in range(grid.area) if header.sight and header.in_sight(0, n)]
    return Stage(
        game=header.game,
        width=header.width,
        height=header.height,
        seat=header.seat,
        agents=header.agents,
        members=header.members,
        sight=[(x, y) for x, y in sight] or None,
        run=header.run,
        seed=header.seed if seed else None,
        scenario=header.scenario,
    )


@collector_paused()
def frames_of(recording: Recording, steps: slice, most: int) -> list[Frame]:
    """The frames of `steps`, which may span at most `most`."""
    count = len(recording.turns)
    first, stop, _ = steps.indices(count)
    if count and first >= stop:
        raise PursuitError(f"no step is in that range: this recording has steps 0:{count}")
    if stop - first > most:
        raise PursuitError(
            f"{stop - first:,} steps are too many: choose up to {most:,}, as in --steps 0:{most}"
        )
    framer = Framer(recording.header)
    for turn in recording.turns[:first]:
        framer.skip(turn)
    frames = [frame for turn in recording.turns[first:stop] for frame in framer.add(turn)]
    return [*frames, framer.end(recording.end)] if stop == count else frames


class Framer:
    """Give it a run's entries in order."""

    def __init__(self, header: Header) -> None:
        self._header, self._grid = header, header.grid
        self._step, self._captures = 0, int(header.starts_captured)
        self._state = header.start
        # A delayed symbol counts from where its speaker stood when it spoke.
        self._spoken_from: deque[list[int]] = deque(maxlen=header.delay + 1)
        self._sees = lru_cache(maxsize=1 << 16)(header.in_sight)
        self._adopt(header.setup)

    def skip(self, turn: Turn) -> None:
        self._begin(turn)
        self._advance(turn)

    def add(self, turn: Turn) -> Iterator[Frame]:
        self._begin(turn)
        frame = self._frame("step")
        frame.moves, frame.faults = turn.moves, turn.faults
        if turn.beliefs:
            frame.minds = [
                mind_of(belief, self._truth, seat, turn.before[SEATS]) if belief else None
                for seat, belief in enumerate(turn.beliefs)
            ]
        if turn.aired and turn.heard:
            frame.said, frame.aired, frame.heard = turn.said, turn.aired, turn.heard
            frame.means = named_cells(self._grid, self._truth, turn.before, turn.aired)
            frame.reads = [self._reads(frame, seat, turn.heard[seat]) for seat in range(SEATS)]
        yield frame
        self._advance(turn)
        if turn.captured and self._header.game == "herding":
            yield self._frame("capture")

    def end(self, end: End | None) -> Frame:
        """A classic run ends with its capture."""
        caught = self._captures and self._header.game == "classic"
        frame = self._frame("capture" if caught else "end")
        frame.ending = "cut"
        if end:
            frame.ending = "forfeit" if any(fault.forfeit for fault in end.faults) else "played"
            frame.score, frame.faults = end.score, end.faults
        return frame

    def _adopt(self, setup: Setup) -> None:
        self._truth, self._told = truth_of(setup, self._grid), False

    def _begin(self, turn: Turn) -> None:
        self._state = turn.before
        self._spoken_from.append(turn.before)
        if turn.setup:
            self._adopt(turn.setup)

    def _advance(self, turn: Turn) -> None:
        self._step += 1
        self._captures += turn.captured
        self._state = turn.after

    def _frame(self, kind: Literal["step", "capture", "end"]) -> Frame:
        truth, self._told = None if self._told else self._truth, True
        state = self._state
        sees = [self._sees(predator, state[SEATS]) for predator in state[:SEATS]]
        return Frame(
            step=self._step, kind=kind, captures=self._captures, state=state, sees=sees, truth=truth
        )

    def _reads(self, frame: Frame, listener: int, heard: list[int]) -> list[int | None]:
        mind = frame.minds[listener] if frame.minds else None
        origins = self._spoken_from[0].copy()
        origins[listener] = frame.state[listener]
        language = self._truth if self._header.members[listener] else mind
        return named_cells(self._grid, language, origins, heard)
