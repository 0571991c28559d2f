"""A link to a user's agent in this very process, so that it meets the wire's own checks."""

from pursuit.agents.responder import Crew, hello_of, responder
from pursuit.protocols.messages import Bye, Failed, Heard, Message, Request


class Loopback:
    def __init__(self, crew: Crew, player: int) -> None:
        self._respond, self._player = responder(crew), player
        self._outbox = [Heard(player, hello_of(crew))]

    def send(self, player: int, message: Message) -> None:
        if isinstance(message, Bye):
            return
        try:
            reply = self._respond(message)  # type: ignore[arg-type]
        except SystemExit as leaving:
            called = f"called sys.exit({leaving.code!r})"
            reply = Failed(message.id, called) if isinstance(message, Request) else None
        if reply:
            self._outbox.append(Heard(self._player, reply))

    def receive(self, timeout: float) -> list[Heard] | None:
        arrivals, self._outbox = self._outbox, []
        return arrivals or None
