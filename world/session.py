"""The world's side of its talk with one agent: messages and the time go in, messages come out."""

from math import inf
from typing import NamedTuple

from msgspec import structs

from pursuit.protocols.messages import (
    Error,
    Failed,
    Hello,
    Message,
    Opening,
    Reply,
    Request,
    Start,
    ToWorld,
)
from pursuit.world.faults import FaultKind

MISSES = 3
"""This many missed requests in a row forfeit a run, once the grace time has passed too."""


class Lapse(NamedTuple):
    kind: FaultKind
    detail: str
    times: int = 1


class Session:
    """Keeps one request in flight, so that a late reply can never answer a later question.

    After `ask` or `muster`, feed it `receive` and `tick` while it is `waiting`. Then there is a
    `reply`, or a `forfeit`, or neither, and the agent gets the default for this request.
    """

    def __init__(self, grace: float = 5.0) -> None:
        self.grace = grace
        self.hello: Hello | None = None
        self.reply: Reply | None = None
        self.forfeit: Lapse | None = None
        self.lapses: list[Lapse] = []
        self.due = inf
        self.in_flight: int | None = None
        self.waiting = False
        self._wanted: Request | Opening | None = None
        self._start: Start | None = None
        self._briefed = self._postponed = False
        self._asked_at = self._missing_since = 0.0
        self._misses = 0  # in a row
        self._unexplained = 0  # of those, the ones not yet known to be lateness or a restart
        self._garbled: Lapse | None = None

    @property
    def behind(self) -> bool:
        return self._misses > 0

    def muster(self, allowance: float | None, now: float) -> None:
        """Wait for the agent's hello."""
        self.waiting, self._wanted = not self.hello, None
        self._asked_at, self.due = now, now + (allowance or inf)

    def postpone(self, start: Start) -> bool:
        """Have `start` go with the next request, if the agent is idle and has started before."""
        if not (self.hello and self._briefed and self.in_flight is None):
            return False
        self._begin(start, postponed=True)
        return True

    def ask(self, request: Request, now: float) -> list[Message]:
        wanted: Request | Opening = request
        if isinstance(request, Start):
            self._begin(request, postponed=False)
        elif self._postponed and (start := self._start):
            both = start.deadline and request.deadline and start.deadline + request.deadline
            wanted, self._postponed = Opening(request.id, both, start.briefings, request), False
        self.waiting, self._wanted, self._asked_at = True, wanted, now
        self.due = now + (wanted.deadline or inf)
        self.reply = self._garbled = None
        return self._send()

    def receive(self, message: ToWorld) -> list[Message]:
        if isinstance(message, (Reply, Failed)):
            # Any other id was asked of a process or a connection that has since been given up.
            return self._answered(message) if message.id == self.in_flight else []
        if isinstance(message, Hello):
            self._greeted(message)
        elif message.fatal:
            if self.hello or message.code != "flood":
                self.fail(Lapse("flood" if message.code == "flood" else "garbage", message.message))
            self.disconnected()
        elif self.hello:
            self._garbled = Lapse("garbage", message.message)
            self.lapses.append(self._garbled)
        return self._send()

    def excuse(self, seconds: float) -> None:
        """Stop the agent's clock for time that the host has lost."""
        self.due += seconds
        self._asked_at += seconds
        self._missing_since += seconds

    def tick(self, now: float) -> None:
        if not self.waiting or now < self.due:
            return
        missed, self.waiting, self._wanted = self._wanted, False, None
        if missed is None or isinstance(missed, (Start, Opening)):
            self.fail(self._garbled or self._silence(now - self._asked_at))
            return
        if not self._misses:
            self._missing_since = self._asked_at
        self._misses += 1
        if self._garbled:
            # That was its reply, so it is free for the next request.
            self.in_flight = None
        else:
            self._unexplained += 1
        spell = now - self._missing_since
        if self._misses >= MISSES and spell >= self.grace:
            self.fail(self._garbled or self._silence(spell))

    def fail(self, lapse: Lapse) -> None:
        self.forfeit, self.waiting, self._wanted = self.forfeit or lapse, False, None

    def settle(self) -> None:
        """At the end of a run, misses that are still open count as lateness."""
        self._explain("late", "no answer by the deadline")

    def disconnected(self) -> None:
        self.hello = self.in_flight = self._garbled = None

    def _begin(self, start: Start, postponed: bool) -> None:
        self._start, self._briefed, self._postponed = start, False, postponed
        self._misses = self._unexplained = 0
        self.lapses.clear()

    def _send(self) -> list[Message]:
        request = self._wanted
        if request and not (self._briefed or isinstance(request, Opening)):
            request = self._start
        if not (request and self.hello and self.in_flight is None):
            return []
        self.in_flight = request.id
        return [request]

    def _answered(self, message: Reply | Failed) -> list[Message]:
        self.in_flight = None
        start_id = self._start.id if self._start else 0
        if message.id < start_id:  # from a batch that was given up
            return self._send()
        if isinstance(message, Failed):
            self.fail(Lapse("crash", message.message[-4000:]))
            return []
        self._briefed = True
        if message.batch and self.hello and message.id == start_id:
            self.hello = structs.replace(self.hello, batch=message.batch)
        if self._wanted and message.id == self._wanted.id:
            self.reply, self.waiting, self._wanted, self._misses = message, False, None, 0
            return []
        if message.id == start_id:  # a restarted agent has caught up
            return self._send()
        self._explain("late", "answered after the deadline")
        return [Error("late", f"reply {message.id} came too late, and was dropped"), *self._send()]

    def _greeted(self, hello: Hello) -> None:
        fresh = hello.last is None
        if self.hello and self._start and fresh:
            self._explain("exit", "restarted")
        elif self.hello:
            self._explain("late", "lost its connection")
        self._briefed = bool(self._start and hello.last and hello.last >= self._start.id)
        self.hello, self.in_flight = hello, None
        self.waiting = self._wanted is not None

    def _explain(self, kind: FaultKind, detail: str) -> None:
        if self._unexplained:
            self.lapses.append(Lapse(kind, detail, self._unexplained))
            self._unexplained = 0

    def _silence(self, spell: float) -> Lapse:
        if not self.hello:
            return Lapse("hang", f"no hello within {spell:.1f} s")
        if self._unexplained < self._misses:
            return Lapse("late", f"missed {self._misses} deadlines in a row, over {spell:.1f} s")
        return Lapse("hang", f"no answer for {spell:.1f} s")
