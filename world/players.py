"""What the match loop needs of whoever plays a predator."""

from collections.abc import Callable, Sequence
from typing import Protocol

from pursuit.protocols.observation import Belief
from pursuit.protocols.repeated import History
from pursuit.world.batches import Briefings, Views
from pursuit.world.compiled import Ints
from pursuit.world.faults import Fault

Answers = Ints | list[int]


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

    def speak(self, views: Views) -> Callable[[], Answers]: ...

    def act(self, views: Views, watching: bool) -> Callable[[], Answers]: ...

    def choose(self, histories: Sequence[History]) -> Callable[[], Ints]: ...

    def finish(self, views: Callable[[], Views] | None) -> None:
        """End the batch, with its last states if the game shows any."""

    def beliefs(self) -> Sequence[Belief | None] | None:
        """What it published with its last moves, if someone was watching."""

    def take_faults(self) -> Sequence[tuple[int, Fault]]:
        """The (match, fault) pairs since the last call that did not halt the batch."""
