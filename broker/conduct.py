"""The rules that an agent's messages must keep, over ZeroMQ and over JSON lines alike."""

from math import inf

from pursuit.protocols.messages import RATE, VERSION, Error, Failed, Hello, Ping, Reply


class Allowance:
    """A token bucket."""

    def __init__(self, now: float = inf) -> None:
        self._left, self._filled = float(RATE), now

    def spend(self, now: float) -> bool:
        idle, self._filled = max(0, now - self._filled), now
        # While we were not reading, a hello a second will have piled up. That is no flood.
        self._left = max(self._left, min(RATE, self._left + idle * RATE), 2 * idle)
        if self._left < 1:
            return False
        self._left -= 1
        return True


class Conduct:
    """One connection's. The reply to the open request is free, and all else is rationed."""

    def __init__(self, now: float) -> None:
        self.open: int | None = None
        self._allowance = Allowance(now)

    def objection(self, message: Hello | Ping | Reply | Failed | Error, now: float) -> Error | None:
        """What is wrong with `message`. An `Error` stands for one that could not be read."""
        if isinstance(message, (Reply, Failed)):
            if message.id == self.open:
                self.open = None
                return None
            problem = f"reply {message.id} answers no open request: send one, with the request's id"
            message = Error("garbage", problem)
        if not self._allowance.spend(now):
            problem = f"more than {RATE} unasked messages a second: send one reply to each request"
            return Error("flood", problem, fatal=True)
        return message if isinstance(message, Error) else None


def wrong_version(hello: Hello) -> Error | None:
    if hello.protocol == VERSION:
        return None
    return Error("version", f"this is protocol {VERSION}, not {hello.protocol}", fatal=True)
