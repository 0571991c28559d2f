"""A built-in agent in the world's own process: no messages, no deadlines, no faults."""

from collections.abc import Callable, Sequence
from typing import Protocol

from pursuit.protocols.observation import Belief
from pursuit.protocols.repeated import History
from pursuit.world.batches import Briefings, Views
from pursuit.world.compiled import Ints
from pursuit.world.faults import Fault


class ArrayAgent(Protocol):
    def speak(self, views: Views) -> Ints: ...

    def act(self, views: Views) -> Ints: ...

    def choose(self, histories: Sequence[History]) -> Ints: ...

    def beliefs(self, views: Views) -> Sequence[Belief | None] | None: ...


class InlinePlayer:
    def __init__(self, make: Callable[[Briefings], ArrayAgent], member: bool, batch: int) -> None:
        self._make, self.member, self._batch = make, member, batch

    def capacity(self) -> int:
        return self._batch

    def start(self, briefings: Briefings) -> Callable[[], object]:
        self._agent = self._make(briefings)
        return lambda: None

    def speak(self, views: Views) -> Callable[[], Ints]:
        return lambda: self._agent.speak(views)

    def act(self, views: Views, watching: bool) -> Callable[[], Ints]:
        self._views = views
        return lambda: self._agent.act(views)

    def choose(self, histories: Sequence[History]) -> Callable[[], Ints]:
        return lambda: self._agent.choose(histories)

    def finish(self, views: Callable[[], Views] | None) -> None:
        pass

    def beliefs(self) -> Sequence[Belief | None] | None:
        return self._agent.beliefs(self._views)

    def take_faults(self) -> Sequence[tuple[int, Fault]]:
        return ()
