"""A link to a user's agent in this very process, so that it meets the wire's own checks."""

from pursuit.agents.responder import Crew, hello_of, respond
from pursuit.protocols.messages import Bye, Failed, Message, Request, ToWorld


class Loopback:
    def __init__(self, crew: Crew, player: int) -> None:
        self._crew, self._player = crew, player
        self._outbox: list[tuple[int, ToWorld]] = [(player, hello_of(crew, token=""))]

    def send(self, player: int, message: Message) -> None:
        if isinstance(message, Bye):
            return
        try:
            reply = respond(self._crew, message)  # type: ignore[arg-type]
        except SystemExit as leaving:
            called = f"called sys.exit({leaving.code!r})"
            reply = Failed(message.id, called) if isinstance(message, Request) else None
        if reply:
            self._outbox.append((self._player, reply))

    def receive(self, timeout: float) -> list[tuple[int, ToWorld]] | None:
        arrivals, self._outbox = self._outbox, []
        return arrivals or None
