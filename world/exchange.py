"""Runs the sessions of several players over one link, against the clock."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from pursuit.protocols.messages import Message, ToWorld
from pursuit.world.session import Session

_GLANCE = 0.05
_BACKLOG = 256


class Link(Protocol):
    """The world's way to its players: a broker in this process, or a connection to one."""

    def send(self, player: int, message: Message) -> None: ...

    def receive(self, timeout: float) -> Sequence[tuple[int, ToWorld]] | None:
        """What the next message holds for the world, or None if none comes in time."""


class Exchange:
    def __init__(self, link: Link, players: Iterable[int]) -> None:
        self._link = link
        self.sessions = {player: Session() for player in players}

    def send(self, player: int, messages: Iterable[Message]) -> None:
        for message in messages:
            self._link.send(player, message)

    def wait(self, player: int, check_alive: Callable[[], None]) -> None:
        """Serve every session until this player's request is answered or given up."""
        session = self.sessions[player]
        while session.waiting:
            left = session.due - time.monotonic()
            if left <= 0:
                # The world itself may have been held up: what has arrived is not late.
                self.drain()
                session.tick(time.monotonic())
            elif not self.serve(min(left, _GLANCE)):
                check_alive()

    def drain(self) -> None:
        for _ in range(_BACKLOG):
            if not self.serve(0):
                return

    def serve(self, timeout: float) -> bool:
        arrivals = self._link.receive(timeout)
        for player, message in arrivals or ():
            self.send(player, self.sessions[player].receive(message))
        return arrivals is not None
