"""Runs the players' sessions over their links, against the clock."""

from collections.abc import Callable, Iterable, Sequence
from time import monotonic, thread_time
from typing import Protocol

from pursuit.protocols.messages import Heard, Message
from pursuit.world.session import Session

_GLANCE = 0.05


class Link(Protocol):
    """The world's way to some players: a broker, a connection to one, or an agent's pipes."""

    def send(self, player: int, message: Message) -> None: ...

    def receive(self, timeout: float) -> Sequence[Heard] | None:
        """What the next message holds for the world, or None if none comes in time."""


class Exchange:
    def __init__(self) -> None:
        self._links: dict[int, Link] = {}
        self._sessions: dict[int, Session] = {}

    def add(self, player: int, link: Link) -> Session:
        self._links[player], self._sessions[player] = link, Session()
        return self._sessions[player]

    def send(self, player: int, messages: Iterable[Message]) -> None:
        for message in messages:
            self._links[player].send(player, message)

    def wait(self, player: int, check_alive: Callable[[], None]) -> None:
        """Serve every session until this player's request is answered or given up."""
        session, link = self._sessions[player], self._links[player]
        chores = monotonic() + _GLANCE
        while session.waiting:
            now = monotonic()
            if now < chores and now < session.due:
                self._serve(link, min(session.due - now, _GLANCE), now)
                continue
            # What has arrived is not late, and a process's last words come before its death.
            self.drain()
            if session.waiting:
                check_alive()
            session.tick(monotonic())
            chores = monotonic() + _GLANCE

    def drain(self) -> None:
        """Serve what has arrived, but for a bounded time if it keeps coming."""
        for link in set(self._links.values()):
            enough = thread_time() + _GLANCE
            while self._serve(link, 0, monotonic()) and thread_time() < enough:
                pass

    def _serve(self, link: Link, timeout: float, now: float) -> bool:
        arrivals = link.receive(timeout)
        # The world was suspended or starved, or its broker was: that is no agent's time.
        if (stall := monotonic() - now - timeout) > _GLANCE:
            for session in self._sessions.values():
                session.excuse(stall)
        if arrivals is None:
            return False
        for heard in arrivals:
            # A token for a place that is not open is idle.
            if self._links.get(heard.player) is link:
                self.send(heard.player, self._sessions[heard.player].receive(heard.message))
        return True
