"""What the match loop needs of whoever plays a predator, and how a player can fail."""

from collections.abc import Callable, Sequence
from typing import Literal, Protocol

from msgspec import Struct

from pursuit.protocols.observation import Belief
from pursuit.protocols.repeated import History
from pursuit.world.batches import Briefings, Views
from pursuit.world.compiled import Ints

FaultKind = Literal["crash", "exit", "hang", "late", "illegal", "garbage", "flood"]


class Fault(Struct, frozen=True, kw_only=True):
    """Something that a player did wrong, `count` times in one run, first at `step`."""

    kind: FaultKind
    player: int
    step: int
    detail: str
    count: int = 1
    forfeit: bool = False
    exit_code: int | None = None
    stderr: str = ""


class Halt(Exception):
    """A fault that ends the batch: a forfeit, or a miss that no one match can be blamed for."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.detail)
        self.fault = fault


class Player(Protocol):
    """An agent, inline or behind the wire.

    Each request returns a function that waits for its valid answers, so that all players think at
    once. That function raises `Halt` if the batch cannot go on.
    """

    @property
    def member(self) -> bool:
        """Whether it is briefed with the team's secret."""

    def capacity(self) -> int:
        """How many matches it takes at once."""

    def start(self, briefings: Briefings) -> Callable[[], object]: ...

    def speak(self, views: Views) -> Callable[[], Ints]: ...

    def act(self, views: Views, watching: bool) -> Callable[[], Ints]: ...

    def choose(self, histories: Sequence[History]) -> Callable[[], Ints]: ...

    def finish(self, views: Callable[[], Views]) -> None: ...

    def beliefs(self) -> Sequence[Belief | None] | None:
        """What it published with its last moves, if someone was watching."""

    def take_faults(self) -> Sequence[tuple[int, Fault]]:
        """The (match, fault) pairs since the last call that did not halt the batch."""
