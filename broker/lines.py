"""The same messages as JSON lines, among whatever else an agent prints. No pipes here."""

import re
from io import BytesIO

import msgspec

from pursuit.broker.conduct import Conduct, wrong_version
from pursuit.protocols.messages import (
    MAX_FRAME,
    TOO_LONG,
    BadMessage,
    Error,
    Failed,
    FromAgent,
    Hello,
    Message,
    Ping,
    Reply,
    ToWorld,
    decode,
    request_id,
)

_FROM_AGENT: msgspec.json.Decoder[FromAgent] = msgspec.json.Decoder(FromAgent)
_ADDRESSED = re.compile(rb'"type"\s*:\s*"(?:hello|reply|failed)"')
_OPENING = re.compile(rb'\{\s*"')


def as_line(message: Message) -> bytes:
    return msgspec.json.encode(message) + b"\n"


class Transcript:
    """Tells one process's messages from its prints. Bytes and the time go in."""

    def __init__(self, now: float) -> None:
        self._conduct = Conduct(now)
        self._unfinished = bytearray()
        self._skipping = self._greeted = self._expelled = False
        self._answered: int | None = None

    def write(self, message: Message) -> bytes:
        if (asks := request_id(message)) is not None:
            self._conduct.open = asks
        return as_line(message)

    def read(self, chunk: bytes, now: float) -> list[ToWorld | bytes]:
        """The lines that `chunk` completes: messages, each `Error` to give back, and prints."""
        if self._skipping:
            _, newline, chunk = chunk.partition(b"\n")
            self._skipping = not newline
        ended, newline, rest = chunk.rpartition(b"\n")
        text = b""
        if newline:
            text, self._unfinished = bytes(self._unfinished) + ended + newline, bytearray()
        self._unfinished += rest
        if len(self._unfinished) > MAX_FRAME:
            text += self._unfinished
            self._unfinished, self._skipping = bytearray(), True
        # Prints can come by the million, so a stretch without a message stays in one piece.
        lines = BytesIO(text) if _ADDRESSED.search(text) else [text]
        return [self._heard(line, now) or line for line in lines if line and not self._expelled]

    def _heard(self, line: bytes, now: float) -> ToWorld | None:
        message = _message_in(line)
        if message is None or isinstance(message, Ping):
            return None
        # Logging a message as well as sending it does no harm.
        if isinstance(message, Hello) and self._greeted:
            return None
        if isinstance(message, (Reply, Failed)):
            if message.id == self._answered != self._conduct.open:
                return None
            if message.id == self._conduct.open:
                self._answered = message.id
        objection = self._conduct.objection(message, now)
        if isinstance(message, Hello):
            objection = objection or wrong_version(message)
            self._greeted = True
        elif objection and not self._greeted:
            objection = Error(
                "garbage", f"the first message must be hello: {objection.message}", True
            )
        self._expelled = bool(objection and objection.fatal)
        return objection or message


def _message_in(line: bytes) -> FromAgent | Error | None:
    if not _ADDRESSED.search(line):
        return None
    if len(line) > MAX_FRAME:
        return Error("garbage", TOO_LONG)
    # A print without a newline may stand before the message.
    opening = _OPENING.search(line)
    start = opening.start() if opening else 0
    try:
        return decode(_FROM_AGENT, line[start:])
    except BadMessage as problem:
        return None if line[:start].strip() else Error("garbage", str(problem))
