"""Turns the world's requests into calls on agents, and what they return into replies."""

import logging
import operator
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import msgspec

from pursuit.agents.loading import users_traceback
from pursuit.protocols.briefing import Briefing
from pursuit.protocols.messages import (
    VERSION,
    Act,
    Answer,
    Choose,
    Error,
    Failed,
    Finish,
    Hello,
    Reply,
    Request,
    Speak,
    Start,
)
from pursuit.protocols.observation import Belief, Observation
from pursuit.protocols.repeated import History

log = logging.getLogger("pursuit")


class Crew(Protocol):
    """Whatever plays one player's matches: an object for each, or one agent for them all."""

    name: str
    batch: int
    speaks: bool

    def start(self, briefings: list[Briefing]) -> None: ...

    def speak(self, observations: list[Observation]) -> list[Answer]: ...

    def act(self, observations: list[Observation]) -> list[Answer]: ...

    def choose(self, histories: list[History]) -> list[Answer]: ...

    def beliefs(self, observations: list[Observation]) -> Sequence[Belief | None] | None: ...

    def finish(self, observations: list[Observation]) -> None: ...


def hello_of(crew: Crew, token: str) -> Hello:
    return Hello(VERSION, token, crew.name[:200], crew.batch, crew.speaks)


def respond(crew: Crew, message: Request | Finish | Error) -> Reply | Failed | None:
    try:
        match message:
            case Act():
                moves = crew.act(message.observations)
                beliefs = crew.beliefs(message.observations) if message.watching else None
                return Reply(message.id, moves, list(beliefs) if beliefs else None)
            case Speak():
                return Reply(message.id, crew.speak(message.observations))
            case Choose():
                return Reply(message.id, crew.choose(message.histories))
            case Start():
                crew.start(message.briefings)
                return Reply(message.id)
            case Finish():
                crew.finish(message.observations)
            case Error():
                log.info("the world says: %s", message.message)
    except Exception as error:
        if isinstance(message, Finish | Error):
            log.warning("%s", users_traceback(error))
        else:
            return Failed(message.id, users_traceback(error))
    return None


class Individuals:
    """A user's agent: a fresh object of its class for each match."""

    def __init__(self, agent_class: Callable[[], Any]) -> None:
        self.name = agent_class.__name__
        self.batch: int = getattr(agent_class, "batch", 64)
        self.speaks = hasattr(agent_class, "speak")
        self._class = agent_class
        self._agents: dict[int, Any] = {}

    def start(self, briefings: list[Briefing]) -> None:
        self._agents = {briefing.match: self._class() for briefing in briefings}
        if hasattr(self._class, "start"):
            for briefing in briefings:
                self._agents[briefing.match].start(briefing)

    def speak(self, observations: list[Observation]) -> list[Answer]:
        return [_plain(self._agents[seen.match].speak(seen)) for seen in observations]

    def act(self, observations: list[Observation]) -> list[Answer]:
        return [_plain(self._agents[seen.match].act(seen)) for seen in observations]

    def choose(self, histories: list[History]) -> list[Answer]:
        return [_plain(self._agents[history.match].choose(history)) for history in histories]

    def beliefs(self, observations: list[Observation]) -> list[Belief | None] | None:
        if not hasattr(self._class, "belief"):
            return None
        published = [self._agents[seen.match].belief() for seen in observations]
        # NumPy's arrays and numbers are welcome; a chance above 1 is this agent's own error.
        plain = msgspec.to_builtins(published, enc_hook=lambda array: array.tolist())
        return msgspec.convert(plain, list[Belief | None])

    def finish(self, observations: list[Observation]) -> None:
        if hasattr(self._class, "finish"):
            for seen in observations:
                if seen.match in self._agents:
                    self._agents[seen.match].finish(seen)


def _plain(answer: Any) -> Answer:
    """Any integer as an int. Whatever else cannot go on the wire is described, to be refused."""
    if answer is None or isinstance(answer, str | bool | float):
        return answer if type(answer) in (type(None), str, bool, float) else str(answer)
    try:
        number = operator.index(answer)
    except TypeError:
        return repr(answer)[:80]
    return number if abs(number) < 2**31 else "a huge number"
