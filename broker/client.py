"""An agent's connection to the broker: it says hello, and says it again when it has to."""

import time
from collections.abc import Callable
from contextlib import suppress

import zmq
from msgspec import structs

from pursuit.protocols.errors import HostFault, PursuitError
from pursuit.protocols.messages import (
    TO_AGENT,
    Bye,
    Error,
    Finish,
    Hello,
    Message,
    Ping,
    Request,
    Start,
    ToAgent,
    Welcome,
    decode,
    encode,
)

QUIET = 1.0
"""Seconds of silence after which a client checks that the broker is still there."""

Respond = Callable[[Request | Finish | Error], Message | None]


class Visit:
    """The client's logic: messages and the time go in, messages to send come out."""

    def __init__(self, hello: Hello, respond: Respond, patience: float, now: float) -> None:
        self.over = False
        self._hello, self._respond, self._patience = hello, respond, patience
        self._admitted = False
        self._quiet_since: float | None = now
        self._last: tuple[int, Message | None] | None = None

    def greeting(self) -> Hello:
        return structs.replace(self._hello, last=self._last[0] if self._last else None)

    def receive(self, message: ToAgent) -> Message | None:
        self._quiet_since = None
        match message:
            case Welcome():
                self._admitted = True
            case Bye():
                self.over = True
            case Error(fatal=True):
                raise PursuitError(f"the broker refused this agent: {message.message}")
            case Error(code="unknown"):
                self._admitted = False
                return self.greeting()
            case Error() | Finish():
                self._respond(message)
            case _:
                # A request comes twice when a reconnection has lost its reply.
                if not self._last or self._last[0] != message.id or isinstance(message, Start):
                    self._last = message.id, self._respond(message)
                return self._last[1]
        return None

    def silence(self, now: float) -> Message:
        """Call after each `QUIET` spell."""
        if self._quiet_since is None:
            self._quiet_since = now - QUIET
        if now - self._quiet_since >= self._patience:
            raise HostFault(f"no answer from the broker for {self._patience:g} s")
        return Ping() if self._admitted else self.greeting()


def attend(address: str, hello: Hello, respond: Respond, patience: float = 10.0) -> None:
    """Answer the world's requests until it says bye."""
    visit = Visit(hello, respond, patience, time.monotonic())
    with zmq.Context() as context, context.socket(zmq.DEALER) as socket:
        socket.linger = socket.sndtimeo = 0
        socket.sndhwm = 4
        socket.rcvtimeo = int(QUIET * 1000)
        try:
            socket.connect(address)
        except zmq.ZMQError:
            raise PursuitError(f"{address!r} is not an address like tcp://HOST:PORT") from None
        outgoing: Message | None = visit.greeting()
        while not visit.over:
            if outgoing:
                with suppress(zmq.Again):
                    socket.send(encode(outgoing))
            try:
                outgoing = visit.receive(decode(TO_AGENT, socket.recv()))
            except zmq.Again:
                outgoing = visit.silence(time.monotonic())
