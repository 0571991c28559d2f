"""Turns the world's requests into calls on agents, and what they return into replies."""

import inspect
import logging
import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Protocol

import msgspec

from pursuit.agents.footprint import Footprint
from pursuit.agents.loading import users_traceback
from pursuit.broker.client import News, Respond
from pursuit.protocols.briefing import Briefing
from pursuit.protocols.messages import (
    MAX_FRAME,
    VERSION,
    Act,
    Answer,
    Choose,
    Error,
    Failed,
    Finish,
    Hello,
    Opening,
    Reply,
    Speak,
    Start,
    encode,
)
from pursuit.protocols.observation import Belief, Observation
from pursuit.protocols.repeated import History

log = logging.getLogger("pursuit")

_METHODS = "start", "speak", "act", "choose", "belief", "finish"


class Crew(Protocol):
    """Whatever plays one player's matches: an object for each, or one agent for them all."""

    name: str
    speaks: bool
    finishes: bool

    @property
    def batch(self) -> int: ...

    def start(self, briefings: list[Briefing]) -> None: ...

    def speak(self, observations: list[Observation]) -> list[Answer]: ...

    def act(self, observations: list[Observation]) -> list[Answer]: ...

    def choose(self, histories: list[History]) -> list[Answer]: ...

    def beliefs(self, observations: list[Observation]) -> Sequence[Belief | None] | None: ...

    def finish(self, observations: list[Observation]) -> None: ...


def hello_of(crew: Crew) -> Hello:
    name = crew.name[:200]
    return Hello(VERSION, name=name, batch=crew.batch, speaks=crew.speaks, finishes=crew.finishes)


def responder(crew: Crew) -> Respond:
    """`respond` for any crew. One that awaits gets an event loop of its own."""
    if isinstance(crew, Individuals) and crew.awaits:
        from pursuit.agents.awaiting import blocking  # brings in asyncio

        return blocking(crew)
    return partial(respond, crew)


def respond(crew: Crew, message: News) -> Reply | Failed | None:
    try:
        match message:
            case Act():
                moves = crew.act(message.observations)
                beliefs = crew.beliefs(message.observations) if message.watching else None
                return (
                    with_beliefs(message, moves, beliefs) if beliefs else Reply(message.id, moves)
                )
            case Speak():
                return Reply(message.id, crew.speak(message.observations))
            case Choose():
                return Reply(message.id, crew.choose(message.histories))
            case Start():
                crew.start(message.briefings)
                return Reply(message.id, batch=crew.batch)
            case Opening():
                crew.start(message.briefings)
                return respond(crew, message.first)
            case Finish():
                crew.finish(message.observations)
            case Error():
                log.info("the world says: %s", message.message)
    except Exception as error:
        return failure(message, error)
    return None


def with_beliefs(
    request: Act, moves: list[Answer], beliefs: Sequence[Belief | None] | None
) -> Reply | Failed:
    reply = Reply(request.id, moves, list(beliefs) if beliefs else None)
    if len(encode(reply)) > MAX_FRAME:
        return Failed(request.id, f"its beliefs take more than {MAX_FRAME:,} bytes")
    return reply


def failure(message: News, error: Exception) -> Failed | None:
    report = users_traceback(error)[-4000:].encode(errors="replace").decode()
    if isinstance(message, Finish | Error):
        log.warning("%s", report)
        return None
    return Failed(message.id, report)


class Individuals:
    """A user's agent: a fresh object of its class for each match."""

    def __init__(self, agent_class: Callable[[], Any]) -> None:
        self.name = agent_class.__name__
        batch = getattr(agent_class, "batch", None)
        self._fixed_batch = batch if type(batch) is int and batch > 0 else None
        self._footprint = Footprint()
        self.speaks, self.finishes = hasattr(agent_class, "speak"), hasattr(agent_class, "finish")
        methods = (getattr(agent_class, name, None) for name in _METHODS)
        self.awaits = any(map(inspect.iscoroutinefunction, methods))
        self.agents: dict[int, Any] = {}
        self._class = agent_class

    @property
    def batch(self) -> int:
        return self._fixed_batch or self._footprint.room

    def create(self, briefings: list[Briefing]) -> None:
        if self.agents and not self._fixed_batch:
            self._footprint.weigh(len(self.agents))
        self.agents = {}  # or two batches would be in memory at once
        self.agents = {briefing.match: self._class() for briefing in briefings}

    def start(self, briefings: list[Briefing]) -> None:
        self.create(briefings)
        if hasattr(self._class, "start"):
            for briefing in briefings:
                self.agents[briefing.match].start(briefing)

    def speak(self, observations: list[Observation]) -> list[Answer]:
        return [plain(self.agents[seen.match].speak(seen)) for seen in observations]

    def act(self, observations: list[Observation]) -> list[Answer]:
        return [plain(self.agents[seen.match].act(seen)) for seen in observations]

    def choose(self, histories: list[History]) -> list[Answer]:
        return [plain(self.agents[history.match].choose(history)) for history in histories]

    def beliefs(self, observations: list[Observation]) -> list[Belief | None] | None:
        if not hasattr(self._class, "belief"):
            return None
        return as_beliefs([self.agents[seen.match].belief() for seen in observations])

    def finish(self, observations: list[Observation]) -> None:
        if self.finishes:
            for seen in observations:
                if seen.match in self.agents:
                    self.agents[seen.match].finish(seen)


def as_beliefs(published: list[Any]) -> list[Belief | None]:
    """NumPy's arrays and numbers are welcome; a chance above 1 is this agent's own error."""
    builtins = msgspec.to_builtins(published, enc_hook=lambda array: array.tolist())
    return msgspec.convert(builtins, list[Belief | None])


def plain(answer: Any) -> Answer:
    """Any integer as an int. Whatever else cannot go on the wire is described, to be refused."""
    if answer is None or answer is True or answer is False:
        return answer
    try:
        number = operator.index(answer)
    except TypeError:
        text = answer if isinstance(answer, str) else repr(answer)
        return text[:200].encode(errors="replace").decode()
    return number if -(2**31) < number < 2**31 else "a huge number"
