"""A world's connection to a broker in another process."""

import threading
import time
from contextlib import ExitStack
from math import ceil
from typing import Self

import zmq

from pursuit.broker.client import QUIET, dial, lost, post, refusal
from pursuit.broker.keys import Credentials
from pursuit.protocols.errors import HostFault
from pursuit.protocols.messages import (
    TO_WORLD,
    VERSION,
    Bye,
    Error,
    Heard,
    Hello,
    Message,
    Ping,
    Pulse,
    Relay,
    Welcome,
    decode,
    encode,
    request_id,
)


class Uplink:
    """A `Link` that reports silence only once the broker has shown that it is still there.

    So a lost broker is a `HostFault`, and never an agent's missed deadline.
    """

    def __init__(self, address: str, credentials: Credentials, patience: float) -> None:
        self._address, self._patience = address, patience
        self._lock, self._closing = threading.Lock(), threading.Event()
        with ExitStack() as stack:
            self._socket = dial(stack.enter_context(zmq.Context()), address, credentials, 0)
            stack.enter_context(self._socket)
            self._waits = -1
            self._early = self._confirm(Hello(VERSION, credentials.token))
            pulse = threading.Thread(target=self._pulse, daemon=True)
            pulse.start()
            stack.callback(pulse.join)
            stack.callback(self._closing.set)
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._stack, self._lock:
            self._socket.linger = 1000
            post(self._socket, Bye())

    def send(self, player: int, message: Message) -> None:
        with self._lock:
            post(self._socket, Relay(player, encode(message), request_id(message)))

    def receive(self, timeout: float) -> list[Heard] | None:
        if self._early:
            early, self._early = self._early, []
            return early
        with self._lock:
            if (message := self._read(timeout)) is None:
                return self._confirm(Ping()) or None
        return [message] if isinstance(message, Heard) else []

    def _confirm(self, question: Hello | Ping) -> list[Heard]:
        """Ask until the broker answers, and return what came before its answer."""
        arrivals, due = [], time.monotonic() + self._patience
        post(self._socket, question)
        while not isinstance(message := self._read(QUIET), Welcome):
            if message:
                arrivals.append(message)
            elif time.monotonic() >= due:
                raise lost(self._address, self._patience)
            else:
                post(self._socket, question)
        return arrivals

    def _read(self, timeout: float) -> Heard | Welcome | None:
        if (waits := ceil(timeout * 1000)) != self._waits:
            self._socket.rcvtimeo = self._waits = waits
        try:
            message = decode(TO_WORLD, self._socket.recv())
        except zmq.Again:
            return None
        if not isinstance(message, Error):
            return message
        if message.fatal:
            raise refusal(message)
        raise HostFault(
            "the broker does not know this connection as the world's. "
            "It has restarted, or was cut off, or was shown a player's token."
        )

    def _pulse(self) -> None:
        """Compiling, or a slow watcher, can keep the world from the socket for long."""
        while not self._closing.wait(QUIET / 2):
            with self._lock:
                post(self._socket, Pulse())
