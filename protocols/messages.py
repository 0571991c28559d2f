"""The wire: one string-keyed MessagePack map a frame, told apart by its `type`."""

from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from pursuit.protocols.briefing import Briefing
from pursuit.protocols.observation import Belief, Observation
from pursuit.protocols.repeated import History

VERSION = 1
MAX_FRAME = 8 * 2**20
MAX_BATCH = 1024


class Message(Struct, frozen=True, gc=False, tag=str.lower):
    """Unknown fields are ignored, so either side may add some."""


class Hello(Message, frozen=True):
    """Claims the place that `token` stands for.

    `batch` is how many matches the agent takes at once. One that is only reconnecting gives the id
    of the `last` request that it handled, and so keeps its matches' state.
    """

    protocol: int
    token: str
    name: Annotated[str, Meta(max_length=200)] | None = None
    batch: Annotated[int, Meta(ge=1)] | None = None
    speaks: bool | None = None
    last: int | None = None


class Welcome(Message, frozen=True):
    """The broker's answer to `hello` and to `ping`. A new `epoch` means a restarted broker."""

    protocol: int
    epoch: str


class Ping(Message, frozen=True):
    pass


ErrorCode = Literal[
    "version", "token", "replaced", "unknown", "garbage", "flood", "late", "illegal"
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
    id: int
    deadline: float | None
    histories: list[History]


class Finish(Message, frozen=True):
    """The matches' last states. It takes no reply."""

    observations: list[Observation]


class Bye(Message, frozen=True):
    pass


Answer = int | float | str | bool | None
"""Wider than any legal answer, so that an illegal one is not mistaken for garbage."""


class Reply(Message, frozen=True, omit_defaults=True):
    """Echoes a request's id, with one answer per match: a symbol, a move or a pick."""

    id: int
    answers: list[Answer] | None = None
    beliefs: list[Belief | None] | None = None


class Failed(Message, frozen=True):
    """Sent in place of a reply by an agent that has caught its own crash."""

    id: int
    message: str


class Relay(Message, frozen=True):
    """Between the broker and a world in another process: a frame from or to a player."""

    player: int
    frame: bytes


Request = Start | Speak | Act | Choose
ToAgent = Request | Finish | Bye | Welcome | Error
FromAgent = Hello | Ping | Reply | Failed
ToWorld = Hello | Reply | Failed | Error
"""An `Error` here is a copy of one that the broker gave the player."""

M = TypeVar("M")

encode = msgspec.msgpack.encode
TO_AGENT: msgspec.msgpack.Decoder[ToAgent] = msgspec.msgpack.Decoder(ToAgent)
FROM_AGENT: msgspec.msgpack.Decoder[FromAgent] = msgspec.msgpack.Decoder(FromAgent)


class BadMessage(Exception):
    """The peer's mistake, in words that its author can act on."""


def decode(decoder: msgspec.msgpack.Decoder[M], frame: bytes) -> M:
    try:
        return decoder.decode(frame)
    except msgspec.ValidationError as error:
        raise BadMessage(f"the message does not fit the protocol: {error}"[:500]) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise BadMessage(f"the frame is not one MessagePack map: {error}"[:500]) from None
    except RecursionError:
        raise BadMessage("the message is nested too deeply") from None
