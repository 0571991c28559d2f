"""The wire: one string-keyed map a message, in MessagePack or JSON, told apart by its `type`."""

from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from pursuit.protocols.briefing import Briefing
from pursuit.protocols.observation import Belief, Observation
from pursuit.protocols.repeated import History

VERSION = 1
MAX_FRAME = 8 * 2**20
MAX_BATCH = 1024
RATE = 200
"""Messages a second that an agent may send unasked, and the largest burst of them."""

Id = Annotated[int, Meta(ge=0, le=2**31 - 1)]
Batch = Annotated[int, Meta(ge=1)]
PER_MATCH = Meta(max_length=MAX_BATCH)


class Message(Struct, frozen=True, gc=False, tag=str.lower):
    """Unknown fields are ignored, so either side may add some."""


class Hello(Message, frozen=True):
    """Claims the place that `token` stands for.

    `batch` is how many matches the agent takes at once. One that is only reconnecting gives the id
    of the `last` request that it handled, and so keeps its matches' state. One that has no use for
    `finish` sets `finishes` to false.
    """

    protocol: int
    token: Annotated[str, Meta(max_length=200)] | None = None
    name: Annotated[str, Meta(max_length=200)] | None = None
    batch: Batch | None = None
    speaks: bool | None = None
    last: Id | None = None
    finishes: bool | None = None


class Welcome(Message, frozen=True):
    """The broker's answer to `hello` and to `ping`. A new `epoch` means a restarted broker."""

    protocol: int
    epoch: str


class Ping(Message, frozen=True):
    """Asks whether the broker is there, and still knows this connection."""


ErrorCode = Literal[
    "version", "token", "replaced", "unknown", "garbage", "flood", "late", "illegal", "host"
]


class Error(Message, frozen=True):
    """What was wrong with a message. After a `fatal` one, trying again is no use."""

    code: ErrorCode
    message: str
    fatal: bool = False


class Start(Message, frozen=True):
    """Begins these matches, with fresh state. `deadline` is in seconds, nil for none."""

    id: int
    deadline: float | None
    briefings: list[Briefing]


class Speak(Message, frozen=True):
    """Asks for a symbol per observation."""

    id: int
    deadline: float | None
    observations: list[Observation]


class Act(Message, frozen=True):
    """Asks for a move per observation, and for beliefs if someone is `watching`."""

    id: int
    deadline: float | None
    observations: list[Observation]
    watching: bool = False


class Choose(Message, frozen=True):
    """Asks for a pick per history, in a two-predator game."""

    id: int
    deadline: float | None
    histories: list[History]


class Finish(Message, frozen=True):
    """The matches' last states. It takes no reply."""

    observations: list[Observation]


class Bye(Message, frozen=True):
    """The world is done."""


Answer = int | float | str | bool | None
"""Wider than any legal answer, so that an illegal one is not mistaken for garbage."""


class Reply(Message, frozen=True, omit_defaults=True):
    """Echoes a request's id, with one answer per match: a symbol, a move or a pick.

    In a reply to `start`, `batch` replaces that of `hello`.
    """

    id: Id
    answers: Annotated[list[Answer], PER_MATCH] | None = None
    beliefs: Annotated[list[Belief | None], PER_MATCH] | None = None
    batch: Batch | None = None


class Failed(Message, frozen=True):
    """Sent in place of a reply by an agent that has caught its own crash."""

    id: Id
    message: str


Request = Start | Speak | Act | Choose
ToAgent = Request | Finish | Bye | Welcome | Error
FromAgent = Hello | Ping | Reply | Failed
ToWorld = Hello | Reply | Failed | Error
"""An `Error` here is a copy of one that the player was given."""


class Opening(Message, frozen=True):
    """To a built-in agent alone: a `Start` and the request after it, in one round trip.

    It has the time of both, which another agent could spend on its first move.
    """

    id: int
    deadline: float | None
    briefings: list[Briefing]
    first: Speak | Act | Choose


class Relay(Message, frozen=True):
    """From a world in another process: a frame for a player, with its id if it is a request."""

    player: int
    frame: bytes
    asks: int | None


class Pulse(Message, frozen=True):
    """From a world in another process: it is busy, not lost."""


class Heard(Message, frozen=True):
    """To a world in another process: what a player has sent."""

    player: int
    message: ToWorld


M = TypeVar("M")

encode = msgspec.msgpack.encode
Decoder = msgspec.msgpack.Decoder
TO_AGENT: Decoder[ToAgent | Opening] = Decoder(ToAgent | Opening)
FROM_AGENT: Decoder[FromAgent] = Decoder(FromAgent)
TO_WORLD: Decoder[Heard | Welcome | Error] = Decoder(Heard | Welcome | Error)
FROM_WORLD: Decoder[Relay | Pulse | Ping | Hello | Bye] = Decoder(
    Relay | Pulse | Ping | Hello | Bye
)
TOO_LONG = f"the message is longer than {MAX_FRAME:,} bytes"


class BadMessage(Exception):
    """The peer's mistake, in words that its author can act on."""


def decode(decoder: Decoder[M] | msgspec.json.Decoder[M], frame: bytes) -> M:
    try:
        return decoder.decode(frame)
    except msgspec.ValidationError as error:
        raise BadMessage(f"the message does not fit the protocol: {error}"[:500]) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise BadMessage(f"the message is not one map: {error}"[:500]) from None
    except RecursionError:
        raise BadMessage("the message is nested too deeply") from None


def request_id(message: Message) -> int | None:
    """The id that a reply must echo, or None if the message takes no reply."""
    return getattr(message, "id", None)
