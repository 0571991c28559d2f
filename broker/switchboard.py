"""The broker's logic: frames and the time go in, deliveries come out. No sockets here."""

import hmac
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import structs

from pursuit.broker.conduct import Allowance, Conduct, wrong_version
from pursuit.protocols.messages import (
    FROM_AGENT,
    MAX_FRAME,
    TOO_LONG,
    VERSION,
    BadMessage,
    Error,
    FromAgent,
    Heard,
    Hello,
    Ping,
    Welcome,
    decode,
    encode,
)

WORLD = -1
"""The place of a world in another process."""


class ToPeer(NamedTuple):
    peer: bytes
    frame: bytes
    enveloped: bool = False  # a REQ socket only hears what follows an empty frame


Delivery = ToPeer | Heard


class Switchboard:
    """Admits a connection to the place whose token it shows, and routes for it from then on."""

    def __init__(self, tokens: Mapping[int, str], epoch: str) -> None:
        self.peers: dict[int, bytes] = {}
        self.welcome = encode(Welcome(VERSION, epoch))
        self._tokens = {place: token.encode() for place, token in tokens.items()}
        self._places: dict[bytes, int] = {}
        self._conducts: dict[int, Conduct] = {}
        self._strangers = Allowance()  # one for them all, so that they cannot make us grow

    def route(self, player: int, asks: int | None) -> bytes | None:
        """The connection for a message to `player`. `asks` is its id, if it is a request."""
        peer = self.peers.get(player)
        if peer and asks is not None:
            self._conducts[player].open = asks
        return peer

    def receive(self, peer: bytes, frames: Sequence[bytes], now: float) -> list[Delivery]:
        message = _read(frames)
        place = self._places.get(peer)
        if place is None:
            if isinstance(message, Hello):
                return self._admit(peer, message, now)
            error = message if isinstance(message, Error) else Error("unknown", "say hello first")
            return self._turn_away(peer, error, now, enveloped=len(frames) > 1 and not frames[0])
        if objection := self._conducts[place].objection(message, now):
            if objection.fatal:
                del self._places[self.peers.pop(place)]
            return [ToPeer(peer, encode(objection)), Heard(place, objection)]
        if isinstance(message, Hello) and self._place_for(message) != place:
            return self._turn_away(
                peer, Error("token", "each place needs its own socket", True), now
            )
        # A client repeats its hello until it is answered. The world must hear it only once.
        if isinstance(message, (Hello, Ping)):
            return [ToPeer(peer, self.welcome)]
        return [Heard(place, message)]

    def _admit(self, peer: bytes, hello: Hello, now: float) -> list[Delivery]:
        place = self._place_for(hello)
        if place is None:
            return self._turn_away(peer, Error("token", "this token opens no place", True), now)
        if refusal := wrong_version(hello) or _chosen_id(peer):
            return self._turn_away(peer, refusal, now)
        deliveries: list[Delivery] = []
        if former := self.peers.get(place):
            if place == WORLD:
                return self._turn_away(peer, Error("token", "a world is here already", True), now)
            del self._places[former]
            ousted = Error("replaced", "another connection has shown this token", fatal=True)
            deliveries.append(ToPeer(former, encode(ousted)))
        self.peers[place], self._places[peer] = peer, place
        self._conducts[place] = Conduct(now)
        arrival = Heard(place, structs.replace(hello, token=None))
        return [*deliveries, ToPeer(peer, self.welcome), arrival]

    def _place_for(self, hello: Hello) -> int | None:
        shown = (hello.token or "").encode()
        places = (n for n, token in self._tokens.items() if hmac.compare_digest(token, shown))
        return next(places, None)

    def _turn_away(
        self, peer: bytes, error: Error, now: float, enveloped: bool = False
    ) -> list[Delivery]:
        return [ToPeer(peer, encode(error), enveloped)] if self._strangers.spend(now) else []


def _chosen_id(peer: bytes) -> Error | None:
    # ZeroMQ's own ids start at a random number that no client is told. One that a client chose
    # could be chosen again by a stranger, who would then get the first one's frames.
    if len(peer) == 5 and not peer[0]:
        return None
    return Error("token", "do not set the socket's routing id: the token says who you are", True)


def _read(frames: Sequence[bytes]) -> FromAgent | Error:
    if len(frames) > 1 and not frames[0]:
        return Error("garbage", "the message starts with an empty frame: use DEALER, not REQ")
    if len(frames) > 1:
        return Error("garbage", "a message is one frame, not several")
    if len(frames[0]) > MAX_FRAME:
        return Error("garbage", TOO_LONG)
    try:
        return decode(FROM_AGENT, frames[0])
    except BadMessage as problem:
        hint = ". ZeroMQ carries MessagePack, not JSON" * frames[0].startswith(b"{")
        return Error("garbage", f"{problem}{hint}")
