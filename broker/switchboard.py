"""The broker's logic: frames and the time go in, deliveries come out. No sockets here."""

import hmac
from collections.abc import Mapping
from typing import NamedTuple

from msgspec import structs

from pursuit.protocols.messages import (
    FROM_AGENT,
    VERSION,
    BadMessage,
    Error,
    FromAgent,
    Hello,
    Ping,
    ToWorld,
    Welcome,
    decode,
    encode,
)

RATE = 200
"""Messages a second that a player may send unasked, and the largest burst of them."""


class ToPeer(NamedTuple):
    peer: bytes
    frames: list[bytes]


class FromPlayer(NamedTuple):
    player: int
    message: ToWorld


Delivery = ToPeer | FromPlayer


class _Allowance:
    """A token bucket."""

    def __init__(self, now: float) -> None:
        self.left, self._filled = float(RATE), now

    def spend(self, now: float) -> bool:
        self.left = min(RATE, self.left + (now - self._filled) * RATE)
        self._filled = now
        if self.left < 1:
            return False
        self.left -= 1
        return True


class Switchboard:
    """Admits a connection as the player whose token it shows, and routes for it from then on."""

    def __init__(self, tokens: Mapping[int, str], epoch: str) -> None:
        self._tokens = dict(tokens)
        self._welcome = encode(Welcome(VERSION, epoch))
        self._peers: dict[int, bytes] = {}
        self._players: dict[bytes, int] = {}
        self._allowances: dict[int | None, _Allowance] = {}

    def to_player(self, player: int, frame: bytes) -> list[ToPeer]:
        if player not in self._peers:
            return []
        self._allowances[player].left += 1
        return [ToPeer(self._peers[player], [frame])]

    def receive(self, peer: bytes, frames: list[bytes], now: float) -> list[Delivery]:
        player = self._players.get(peer)
        if player is not None and not self._spend(player, now):
            problem = f"more than {RATE} unasked messages a second; send one reply to each request"
            deliveries = self._refuse(peer, Error("flood", problem, fatal=True), now)
            del self._players[self._peers.pop(player)]
            return deliveries
        try:
            message = _read(frames)
        except BadMessage as problem:
            # A REQ socket only hears replies that begin with its own empty frame.
            envelope = frames[:1] if len(frames) > 1 and not frames[0] else []
            return self._refuse(peer, Error("garbage", str(problem)), now, envelope)
        if isinstance(message, Hello):
            return self._admit(peer, message, now)
        if player is None:
            return self._refuse(peer, Error("unknown", "say hello first"), now)
        if isinstance(message, Ping):
            return [ToPeer(peer, [self._welcome])]
        return [FromPlayer(player, message)]

    def _admit(self, peer: bytes, hello: Hello, now: float) -> list[Delivery]:
        shown = hello.token.encode()
        owners = [
            n for n, token in self._tokens.items() if hmac.compare_digest(token.encode(), shown)
        ]
        if hello.protocol != VERSION:
            problem = f"this broker speaks protocol {VERSION}, not {hello.protocol}"
            return self._refuse(peer, Error("version", problem, fatal=True), now)
        # ZeroMQ's own ids start at a random number that no client is told. One that a client
        # chose could be chosen again by a stranger, who would then get the first one's frames.
        if len(peer) != 5 or peer[0]:
            problem = "do not set the socket's routing id (identity): the token says who you are"
            return self._refuse(peer, Error("token", problem, fatal=True), now)
        if not owners or self._players.get(peer, owners[0]) != owners[0]:
            problem = "this token opens no place here (and each place needs a socket of its own)"
            return self._refuse(peer, Error("token", problem, fatal=True), now)
        player, deliveries = owners[0], list[Delivery]()
        if (former := self._peers.get(player)) != peer:
            self._allowances[player] = _Allowance(now)
            if former:
                del self._players[former]
                ousted = Error("replaced", "another connection has shown this token", fatal=True)
                deliveries.append(ToPeer(former, [encode(ousted)]))
        self._peers[player], self._players[peer] = peer, player
        return [
            *deliveries,
            ToPeer(peer, [self._welcome]),
            FromPlayer(player, structs.replace(hello, token="")),
        ]

    def _refuse(
        self, peer: bytes, error: Error, now: float, envelope: list[bytes] | None = None
    ) -> list[Delivery]:
        answer = ToPeer(peer, [*(envelope or []), encode(error)])
        if peer in self._players:
            return [answer, FromPlayer(self._players[peer], error)]
        return [answer] if self._spend(None, now) else []

    def _spend(self, player: int | None, now: float) -> bool:
        """Strangers share one allowance, so that they cannot make the broker grow."""
        if player not in self._allowances:
            self._allowances[player] = _Allowance(now)
        return self._allowances[player].spend(now)


def _read(frames: list[bytes]) -> FromAgent:
    if len(frames) > 1 and not frames[0]:
        raise BadMessage("the message starts with an empty frame: use a DEALER socket, not REQ")
    if len(frames) > 1:
        raise BadMessage("a message is one frame, not several")
    return decode(FROM_AGENT, frames[0])
