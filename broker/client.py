"""An agent's connection to the broker: it says hello, and says it again when it has to."""

import logging
import time
from collections.abc import Callable
from typing import Any, TypeGuard

import zmq
from msgspec import structs

from pursuit.broker.keys import Credentials
from pursuit.protocols.errors import HostFault, PursuitError
from pursuit.protocols.messages import (
    TO_AGENT,
    Bye,
    Error,
    Failed,
    Finish,
    Hello,
    Message,
    Opening,
    Ping,
    Reply,
    Request,
    Start,
    ToAgent,
    decode,
    encode,
    request_id,
)

QUIET = 1.0
"""Seconds of silence after which a client checks that the broker is still there."""
PATIENCE = 60.0

News = Request | Opening | Finish | Error
Respond = Callable[[News], Reply | Failed | None]

log = logging.getLogger("pursuit")


class Visit:
    """The client's logic: messages and the time go in, messages to send come out."""

    def __init__(self, address: str, hello: Hello, patience: float, now: float) -> None:
        self.over = False
        self._address, self._hello, self._patience = address, hello, patience
        self._quiet_since: float | None = now
        self._warned = False
        self._last: Reply | Failed | None = None

    def greeting(self) -> Hello:
        return structs.replace(self._hello, last=self._last.id if self._last else None)

    def is_news(self, message: ToAgent | Opening) -> TypeGuard[News]:
        """Whether the agent should see it. A request comes twice if its reply was lost."""
        if (asks := request_id(message)) is not None:
            return not self._last or asks != self._last.id or isinstance(message, Start)
        if isinstance(message, Error):
            return not message.fatal and message.code != "unknown"
        return isinstance(message, Finish)

    def receive(self, message: ToAgent | Opening, reply: Reply | Failed | None) -> Message | None:
        """`reply` is the agent's, if the message was news."""
        self._quiet_since = None
        if request_id(message) is not None:
            self._last = reply or self._last
            return self._last
        if isinstance(message, Error):
            if message.fatal:
                raise refusal(message)
            return self.greeting() if message.code == "unknown" else None
        self.over = isinstance(message, Bye)
        return None

    def silence(self, now: float) -> Hello:
        """Call after each `QUIET` spell."""
        if self._quiet_since is None:
            self._quiet_since = now - QUIET
        if now - self._quiet_since >= self._patience:
            raise lost(self._address, self._patience)
        if now - self._quiet_since >= 3 * QUIET and self._patience < 3600 and not self._warned:
            log.warning("waiting up to %g s for the broker at %s", self._patience, self._address)
            self._warned = True
        return self.greeting()


def attend(
    address: str, credentials: Credentials, hello: Hello, respond: Respond, patience: float
) -> None:
    """Answer the world's requests until it says bye."""
    hello = structs.replace(hello, token=credentials.token)
    visit = Visit(address, hello, patience, time.monotonic())
    with zmq.Context() as context, dial(context, address, credentials) as socket:
        outgoing: Message | None = visit.greeting()
        while not visit.over:
            if outgoing:
                post(socket, outgoing)
            try:
                message = decode(TO_AGENT, socket.recv())
            except zmq.Again:
                outgoing = visit.silence(time.monotonic())
            else:
                reply = respond(message) if visit.is_news(message) else None
                outgoing = visit.receive(message, reply)


def probe(address: str, timeout: float = 3.0) -> None:
    """Raises `HostFault` unless an unencrypted broker answers at `address`."""
    with zmq.Context() as context, dial(context, address, Credentials("")) as socket:
        post(socket, Ping())
        if not socket.poll(int(timeout * 1000)):
            raise lost(address, timeout)


def dial(context: zmq.Context[Any], address: str, credentials: Credentials, queue: int = 64) -> Any:
    """A DEALER that does not wait to send or to close. `queue` bounds what waits to be sent."""
    socket = context.socket(zmq.DEALER)
    socket.linger = 0
    socket.sndtimeo = 1  # at 0, ZeroMQ may refuse a send without looking whether there is room
    socket.sndhwm = queue
    socket.rcvtimeo = int(QUIET * 1000)
    socket.tcp_maxrt = 10_000  # or a cut connection is kept, and not redialled, for many minutes
    if credentials.broker_key and credentials.public_key and credentials.secret_key:
        socket.curve_serverkey = credentials.broker_key.encode()
        socket.curve_publickey = credentials.public_key.encode()
        socket.curve_secretkey = credentials.secret_key.encode()
    try:
        socket.connect(address)
    except zmq.ZMQError:
        socket.close()
        raise PursuitError(f"{address!r} is not an address like tcp://HOST:PORT") from None
    return socket


def post(socket: zmq.Socket[bytes], message: Message) -> None:
    try:
        socket.send(encode(message))
    except zmq.Again:
        return  # there is no broker, which the next wait finds out


def lost(address: str, seconds: float) -> HostFault:
    return HostFault(
        f"no answer from a broker at {address} for {seconds:g} s. "
        "If one is running, check the address, and that it knows your key."
    )


def refusal(error: Error) -> PursuitError:
    if error.code == "host":
        return HostFault(error.message)
    return PursuitError(f"the broker refused this connection: {error.message}")
