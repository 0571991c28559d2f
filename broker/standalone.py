"""A broker in a process of its own, which serves one world from its hello to its bye."""

import logging
import time

from pursuit.broker.broker import Broker
from pursuit.broker.switchboard import WORLD
from pursuit.protocols.errors import HostFault
from pursuit.protocols.messages import (
    FROM_WORLD,
    BadMessage,
    Bye,
    Error,
    Heard,
    Hello,
    Message,
    Ping,
    Relay,
    decode,
)

log = logging.getLogger("pursuit")


def serve_world(broker: Broker, patience: float) -> None:
    """Returns when the world is done. Raises `HostFault` after `patience` seconds without it."""
    hellos: dict[int, Heard] = {}
    farewell: Message = Error("host", "the broker was stopped", fatal=True)
    world_seen = time.monotonic()
    try:
        while time.monotonic() - world_seen < patience:
            if not (message := broker.read(min(patience / 4, 1.0))):
                continue
            peer, frames = message
            now = time.monotonic()
            if peer != broker.switchboard.peers.get(WORLD):
                for heard in broker.deliver(broker.switchboard.receive(peer, frames, now)):
                    _pass_on(broker, heard, hellos)
            elif _obey(broker, peer, frames[0]):
                farewell = Bye()
                return
            if peer == broker.switchboard.peers.get(WORLD):
                world_seen = now
        farewell = Error("host", f"no word from the world for {patience:g} s", fatal=True)
        raise HostFault(farewell.message)
    finally:
        for place in broker.switchboard.peers:
            broker.send(place, farewell)


def _pass_on(broker: Broker, heard: Heard, hellos: dict[int, Heard]) -> None:
    """A world that comes after its players is told who is there."""
    if heard.player == WORLD:
        log.info("the world is here")
        for hello in hellos.values():
            broker.send(WORLD, hello)
        return
    if isinstance(heard.message, Hello):
        log.info("player %d is here", heard.player)
        hellos[heard.player] = heard
    broker.send(WORLD, heard)


def _obey(broker: Broker, world: bytes, frame: bytes) -> bool:
    """Do as the world says. True if that was bye."""
    try:
        message = decode(FROM_WORLD, frame)
    except BadMessage as problem:
        raise HostFault(f"the world sent garbage: {problem}") from None
    if isinstance(message, Relay):
        if peer := broker.switchboard.route(message.player, message.asks):
            broker.write(peer, message.frame)
    elif isinstance(message, (Ping, Hello)):
        broker.write(world, broker.switchboard.welcome)
    return isinstance(message, Bye)
