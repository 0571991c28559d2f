"""The ROUTER socket, and the thin loop between it and the switchboard."""

import secrets
import time
from collections.abc import Mapping
from contextlib import suppress
from math import ceil

import zmq

from pursuit.broker.switchboard import FromPlayer, Switchboard, ToPeer
from pursuit.protocols.errors import PursuitError
from pursuit.protocols.messages import MAX_FRAME, Message, encode

# Plain ints: pyzmq's flag enums cost microseconds to combine.
_NOW, _MORE = int(zmq.DONTWAIT), int(zmq.DONTWAIT | zmq.SNDMORE)


class Broker:
    """Routes between the world and its players. `tokens` holds each player's."""

    def __init__(self, tokens: Mapping[int, str], bind: str = "tcp://127.0.0.1:*") -> None:
        self._switchboard = Switchboard(tokens, epoch=secrets.token_hex(8))
        socket: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.ROUTER)
        self._socket = socket
        socket.router_mandatory = True
        socket.sndhwm = socket.rcvhwm = 16
        socket.maxmsgsize = MAX_FRAME
        socket.linger = 200
        try:
            socket.bind(bind)
        except zmq.ZMQError as error:
            socket.close()
            raise PursuitError(f"cannot listen on {bind}: {error.strerror}") from None
        self.address = socket.getsockopt_string(zmq.LAST_ENDPOINT)
        socket.rcvtimeo = self._waits = 0

    def send(self, player: int, message: Message) -> None:
        for delivery in self._switchboard.to_player(player, encode(message)):
            self._deliver(delivery)

    def receive(self, timeout: float) -> list[FromPlayer] | None:
        """Handle one message, and return what it holds for the world. None if none came."""
        if (waits := max(0, ceil(timeout * 1000))) != self._waits:
            self._socket.rcvtimeo = self._waits = waits
        try:
            peer, *frames = self._socket.recv_multipart()
        except zmq.Again:
            return None
        for_world = []
        for delivery in self._switchboard.receive(peer, frames, time.monotonic()):
            if isinstance(delivery, ToPeer):
                self._deliver(delivery)
            else:
                for_world.append(delivery)
        return for_world

    def close(self) -> None:
        self._socket.close()

    def _deliver(self, delivery: ToPeer) -> None:
        # A peer that has gone, or has stopped reading, misses its deadline like any other.
        with suppress(zmq.ZMQError):
            for frame in delivery.peer, *delivery.frames[:-1]:
                self._socket.send(frame, _MORE)
            self._socket.send(delivery.frames[-1], _NOW)
