"""A process that speaks JSON lines. It is its own link to the world."""

import os
import select
import time

from pursuit.broker.client import News
from pursuit.broker.lines import Transcript
from pursuit.launching.process import AgentProcess, Command
from pursuit.protocols.errors import PursuitError
from pursuit.protocols.messages import (
    MAX_FRAME,
    Bye,
    Error,
    Failed,
    Heard,
    Hello,
    Message,
    Reply,
    ToWorld,
    request_id,
)


class PipedProcess(AgentProcess):
    """Never blocks on the agent: what it does not read waits here."""

    _talking: bool
    _blocked: bool

    def __init__(self, command: Command, player: int, echo: bool = False) -> None:
        self._player = player
        super().__init__(command, {"PURSUIT_CONNECT": "stdio"}, echo)

    def send(self, player: int, message: Message) -> None:
        if len(self._unsent) < MAX_FRAME or request_id(message) is not None:
            self._unsent += self._transcript.write(message)
            self._flush()

    def receive(self, timeout: float) -> list[Heard] | None:
        if not self._poll.poll(timeout * 1000):
            return None
        if self._unsent:
            self._flush()
        try:
            chunk = os.read(self._output, 2**16) if self._talking else b""
        except BlockingIOError:
            return []
        if not chunk and self._talking:
            self._poll.unregister(self._output)
            self._talking = False
            chunk = b"\n"
        arrivals = []
        for line in self._transcript.read(chunk, time.monotonic()):
            if isinstance(line, bytes):
                self._note(line.decode(errors="replace") if line.strip() else "")
                continue
            if isinstance(line, Error):
                self.send(self._player, line)
            arrivals.append(Heard(self._player, line))
        return arrivals

    def await_exit(self, seconds: float | None) -> None:
        due = time.monotonic() + (seconds or 0)
        assert self._process.stdin
        while self._talking and (left := due - time.monotonic()) > 0:
            if not self._unsent:
                self._process.stdin.close()
            self.receive(min(left, 0.05))
        super().await_exit(max(0, due - time.monotonic()))

    def close(self) -> None:
        super().close()
        assert self._process.stdin and self._process.stdout
        self._process.stdin.close()
        self._process.stdout.close()

    def _launch(self) -> None:
        super()._launch()
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin.fileno(), self._process.stdout.fileno()
        os.set_blocking(self._input, False)
        os.set_blocking(self._output, False)
        self._poll = select.poll()
        self._poll.register(self._output, select.POLLIN)
        self._transcript, self._unsent = Transcript(time.monotonic()), bytearray()
        self._talking, self._blocked = True, False

    def _flush(self) -> None:
        assert self._process.stdin
        try:
            del self._unsent[: self._process.stdin.write(self._unsent) or 0]
        except (BrokenPipeError, ValueError):  # one end or the other is closed
            self._unsent.clear()
        if self._unsent and not self._blocked:
            self._poll.register(self._input, select.POLLOUT)
        elif self._blocked and not self._unsent:
            self._poll.unregister(self._input)
        self._blocked = bool(self._unsent)


class Bridge:
    """Answers for a JSON-lines process, so that it can play through a broker."""

    def __init__(self, process: PipedProcess) -> None:
        self._process = process
        hello = self._next()
        assert isinstance(hello, Hello)
        self.hello = hello

    def respond(self, message: News) -> Reply | Failed | None:
        self._process.send(0, message)
        if request_id(message) is None:
            return None
        reply = self._next()
        if isinstance(reply, (Reply, Failed)):
            return reply
        return Reply(request_id(message) or 0)  # with no answers, which the world calls garbage

    def dismiss(self) -> None:
        self._process.send(0, Bye())
        self._process.await_exit(1.0)

    def _next(self) -> ToWorld:
        while not (arrivals := self._process.receive(0.05)):
            if arrivals is None and (code := self._process.exit_code()) is not None:
                raise PursuitError(f"the agent's command exited with code {code}")
        for heard in arrivals:
            if not isinstance(heard.message, Error):
                return heard.message
            if heard.message.fatal:
                raise PursuitError(
                    f"the agent's command broke the protocol: {heard.message.message}"
                )
        return arrivals[0].message
