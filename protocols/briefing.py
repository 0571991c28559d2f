"""What a seat is told before a run."""

from typing import Literal

from msgspec import Struct

from pursuit.protocols.grid import Cell, Grid
from pursuit.protocols.language import Protocol
from pursuit.protocols.repeated import Terms

Game = Literal["herding", "classic", "leading", "teaching"]
Prey = Literal["fleeing", "random", "avoiding"]
Roles = tuple[int, ...]
"""Per seat, the side of the prey that it takes, as the `Move` from the prey to that side."""


class Radio(Struct, frozen=True):
    """Faults of the link between two seats. A message that does not arrive is off the air."""

    loss: float = 0.0
    delay: int = 0
    range: int | None = None


class Rules(Struct, frozen=True, kw_only=True):
    """The public rules. A noise level is None where the scenario withholds it."""

    game: Game
    grid: Grid
    steps: int
    predators: int = 4
    prey: Prey = "random"
    noise: float | None = 0.0
    sight: int | None = None
    messages: bool = False
    message_noise: float | None = 0.0
    radio: Radio = Radio()


class Secret(Struct, frozen=True):
    """What a herding team has agreed: its task, roles and language."""

    capture_cell: Cell
    roles: Roles
    protocol: Protocol


class Candidates(Struct, frozen=True):
    """Lists for a newcomer: one entry of each makes a candidate for the team's secret."""

    capture_cells: tuple[Cell, ...]
    roles: tuple[Roles, ...]
    protocols: tuple[Protocol, ...]


class Briefing(Struct, frozen=True, kw_only=True):
    """The start of a run. Only a member gets `secret`; `team` names each seat's behaviour."""

    match: int
    seat: int
    seed: str
    rules: Rules
    team: tuple[str, ...] | None = None
    secret: Secret | None = None
    candidates: Candidates | None = None
    terms: Terms | None = None
