"""The stored format: a stream of MessagePack maps. A `Header`, a `Turn` for each step, an `End`.

These types share nothing with the wire's or the world's, so that old files outlive changes there.
A cell is its number, x * height + y. A state is the predators' cells by seat, then the prey's.
"""

from typing import Annotated, Any, Literal

import msgpack
import msgspec
from msgspec import Meta, Struct

from pursuit.protocols.grid import Grid

FORMAT = 1
SEATS = 4
TAG = "pursuit-recording"

Count = Annotated[int, Meta(ge=0, lt=2**31)]
Chance = Annotated[float, Meta(ge=0, le=1.01)]
Side = Annotated[int, Meta(ge=3, le=256)]
Seat = Annotated[int, Meta(ge=0, lt=SEATS)]
PER_SEAT = Meta(min_length=SEATS, max_length=SEATS)
State = Annotated[list[Count], Meta(min_length=SEATS + 1, max_length=SEATS + 1)]
Symbols = Annotated[list[Annotated[int, Meta(ge=-2)]], PER_SEAT]


class Setup(Struct, kw_only=True, omit_defaults=True):
    """What was drawn in secret. `protocol` is the true one's place in the newcomer's list."""

    team: Annotated[list[str], PER_SEAT]
    capture_cell: Count | None = None
    roles: Annotated[list[Seat], PER_SEAT] | None = None
    reference: Literal["absolute", "relative"] | None = None
    vocabulary: list[Count] | None = None
    protocol: Count | None = None


class Header(Struct, kw_only=True, tag=TAG):
    """`agents` has None where the scenario's own team plays; `seat` is the one under test."""

    format: int
    rules_version: int
    scenario: dict[str, Any]
    seed: str | None
    run: int
    game: Literal["herding", "classic"]
    width: Side
    height: Side
    sight: Annotated[int, Meta(ge=0, le=256)] | None
    delay: Count
    seat: Seat
    agents: Annotated[list[str | None], PER_SEAT]
    members: Annotated[list[bool], PER_SEAT]  # who was briefed with the team's secret
    setup: Setup
    start: State
    starts_captured: bool

    @property
    def grid(self) -> Grid:
        return Grid(self.width, self.height)

    def in_sight(self, predator: int, cell: int) -> bool:
        grid = self.grid
        return (
            self.sight is None or grid.distance(grid.cell(predator), grid.cell(cell)) <= self.sight
        )

    def sees(self, state: list[int]) -> list[bool]:
        """Per seat, whether the prey is in its sight."""
        return [self.in_sight(predator, state[SEATS]) for predator in state[:SEATS]]


class Published(Struct, kw_only=True, omit_defaults=True, gc=False):
    """A `Belief`, without the parts that did not fit the game: `malformed` says what they were."""

    prey: list[Chance] | None = None
    capture_cell: list[Chance] | None = None
    role: list[Chance] | None = None
    reference: list[Chance] | None = None
    protocol: list[Chance] | None = None
    meanings: list[Annotated[int, Meta(ge=-1, lt=2**31)]] | None = None
    confidence: list[Chance] | None = None
    team: dict[str, Chance] | None = None
    malformed: list[str] = []


class Mishap(Struct, kw_only=True, omit_defaults=True):
    """A `Fault`, by seat."""

    kind: str
    seat: Seat
    step: Count
    detail: str
    count: int = 1
    forfeit: bool = False
    exit_code: int | None = None
    stderr: str = ""


class Turn(Struct, kw_only=True, omit_defaults=True, gc=False, tag="step"):
    """One step. Lists run over seats, `heard` over listeners first. `after` precedes any reset."""

    setup: Setup | None = None  # only where it changes
    before: State
    said: Symbols | None = None
    aired: Symbols | None = None
    heard: Annotated[list[Symbols], PER_SEAT] | None = None
    moves: Annotated[list[Annotated[int, Meta(ge=0, le=4)]], PER_SEAT]
    after: State
    captured: bool = False
    beliefs: Annotated[list[Published | None], PER_SEAT] | None = None
    faults: list[Mishap] = []


class End(Struct, kw_only=True, tag="end"):
    """`faults` are those that belong to no whole step, such as a forfeit."""

    score: int
    faults: list[Mishap]


Entry = Header | Turn | End


def packed(entry: Entry) -> bytes:
    """Chances are kept to single precision, settings exactly."""
    plain = msgspec.to_builtins(entry)
    single = isinstance(entry, Turn)
    data: bytes = msgpack.packb(plain, use_single_float=single, unicode_errors="replace")
    return data
