"""What a seat sees and hears in one step, and what it may tell of its own mind."""

from typing import Annotated

from msgspec import Meta, Struct

from pursuit.protocols.grid import Cell, Grid


class Positions(Struct, frozen=True, gc=False):
    predators: tuple[Cell, ...]
    prey: Cell


class Observation(Struct, frozen=True, gc=False, omit_defaults=True):
    """One seat's view of one step.

    `prey` is None out of sight. `heard` holds a symbol or an `Air` state per seat, and is empty
    until the speaking is over. `before_reset` is where everyone stood when the last step ended a
    round. `late` says that this seat's previous answer missed its deadline.
    """

    match: int
    step: int
    seat: int
    grid: Grid
    predators: tuple[Cell, ...]
    prey: Cell | None
    heard: tuple[int, ...] = ()
    before_reset: Positions | None = None
    late: bool = False

    @property
    def me(self) -> Cell:
        return self.predators[self.seat]

    @property
    def teammates(self) -> tuple[Cell, ...]:
        return self.predators[: self.seat] + self.predators[self.seat + 1 :]


# A little over 1, because sums of floats are not exact.
Chance = Annotated[float, Meta(ge=0, le=1.001)]


class Belief(Struct, frozen=True, kw_only=True, gc=False, omit_defaults=True):
    """What an agent publishes for the viewer and the inference metrics. Every part is optional.

    `prey` and `capture_cell` run over cell numbers, `role` over the four sides, `reference` over
    absolute and relative, and `protocol` over the candidate list. Per symbol, `meanings` is the
    likeliest cell number under the likelier reference (-1 if unknown) and `confidence` its chance.
    """

    prey: list[Chance] | None = None
    capture_cell: list[Chance] | None = None
    role: list[Chance] | None = None
    reference: list[Chance] | None = None
    protocol: list[Chance] | None = None
    meanings: list[Annotated[int, Meta(ge=-1, lt=2**31)]] | None = None
    confidence: list[Chance] | None = None
    team: dict[str, Chance] | None = None
