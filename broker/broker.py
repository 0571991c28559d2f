"""The ROUTER socket, and the thin loop between it and the switchboard."""

import re
import secrets
import time
from collections.abc import Sequence
from contextlib import ExitStack
from math import ceil
from types import SimpleNamespace
from typing import Self

import zmq

from pursuit.broker.keys import Admission
from pursuit.broker.switchboard import Delivery, Switchboard, ToPeer
from pursuit.protocols.errors import PursuitError
from pursuit.protocols.messages import MAX_FRAME, Heard, Message, encode, request_id

# Plain ints: pyzmq's flag enums cost microseconds to combine.
_NOW, _MORE = int(zmq.DONTWAIT), int(zmq.SNDMORE)
_LOOPBACK = re.compile(r"tcp://127(\.\d{1,3}){3}:(\d+|\*)|ipc://.+")


def check_bind(bind: str, admission: Admission, private_network: bool) -> None:
    if not re.fullmatch(r"tcp://[^\s;]+:(\d+|\*)|ipc://.+", bind):
        raise PursuitError(f"{bind!r} is not an address like tcp://127.0.0.1:5555")
    if not (_LOOPBACK.fullmatch(bind) or admission.secret_key or private_network):
        raise PursuitError(
            f"{bind} is open to other machines, which needs encryption: run `pursuit keys DIR` "
            "and add --key DIR/broker.key. Inside a private compose network, add --private-network."
        )


class Broker:
    """Routes between the world and its players. Close it when done."""

    def __init__(
        self, admission: Admission, bind: str = "tcp://127.0.0.1:*", private_network: bool = False
    ) -> None:
        bind = bind.replace("//localhost:", "//127.0.0.1:")
        check_bind(bind, admission, private_network)
        self.switchboard = Switchboard(admission.tokens, epoch=secrets.token_hex(8))
        with ExitStack() as stack:
            context = zmq.Context()
            stack.callback(context.term)
            socket: zmq.Socket[bytes] = stack.enter_context(context.socket(zmq.ROUTER))
            socket.router_mandatory = True
            socket.sndhwm, socket.rcvhwm = 256, 4
            # Past this, ZeroMQ hangs up without a word. Below it, we can say what is wrong.
            socket.maxmsgsize = 2 * MAX_FRAME
            socket.linger, socket.sndtimeo = 500, 100
            socket.rcvtimeo = self._waits = 0
            if admission.secret_key:
                _demand_keys(socket, admission, stack)
            try:
                socket.bind(bind)
            except zmq.ZMQError as error:
                raise PursuitError(f"cannot listen on {bind}: {error.strerror}") from None
            self.address = socket.getsockopt_string(zmq.LAST_ENDPOINT)
            self._socket, self._stack = socket, stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def send(self, player: int, message: Message) -> None:
        if peer := self.switchboard.route(player, request_id(message)):
            self.write(peer, encode(message))

    def receive(self, timeout: float) -> list[Heard] | None:
        """Handle one message, and return what it holds for the world. None if none came."""
        if (message := self.read(timeout)) is None:
            return None
        return self.deliver(self.switchboard.receive(*message, time.monotonic()))

    def deliver(self, deliveries: Sequence[Delivery]) -> list[Heard]:
        """Send what is for peers, and return the rest."""
        for_world = []
        for delivery in deliveries:
            if isinstance(delivery, ToPeer):
                self.write(*delivery, flags=_NOW)
            else:
                for_world.append(delivery)
        return for_world

    def read(self, timeout: float) -> tuple[bytes, list[bytes]] | None:
        """A message's sender and its frames, of which only the first is kept whole."""
        socket = self._socket
        if (waits := ceil(timeout * 1000)) != self._waits:
            socket.rcvtimeo = self._waits = waits
        try:
            peer = socket.recv()
        except zmq.Again:
            return None
        first = socket.recv(copy=False)
        if not first.more:
            return peer, [first.bytes]
        while socket.recv(copy=False).more:
            pass
        return peer, [first.bytes, b""]

    def write(self, peer: bytes, frame: bytes, enveloped: bool = False, flags: int = 0) -> None:
        """Waits a moment for room, unless `flags` says not to."""
        send = self._socket.send
        try:
            send(peer, flags | _MORE)
            if enveloped:
                send(b"", _MORE)
            send(frame)
        except zmq.ZMQError:
            pass  # a peer that has gone, or has stopped reading, misses its deadline like any other


def _demand_keys(socket: zmq.Socket[bytes], admission: Admission, stack: ExitStack) -> None:
    from zmq.auth.thread import ThreadAuthenticator  # brings in asyncio

    authenticator = ThreadAuthenticator(socket.context)
    authenticator.start()
    stack.callback(authenticator.stop)
    known = SimpleNamespace(callback=lambda _, key: key.decode() in admission.client_keys)
    authenticator.configure_curve_callback("pursuit", known)
    socket.curve_secretkey = str(admission.secret_key).encode()
    socket.curve_server = True
    # Without these two, any key would be admitted if the authenticator ever stopped.
    socket.zap_domain = b"pursuit"
    socket.zap_enforce_domain = True
