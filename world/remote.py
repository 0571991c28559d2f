"""A player behind the wire: its requests, the checking of its answers, and its faults."""

import time
from collections.abc import Callable, Sequence
from itertools import count
from math import inf
from typing import Any, NamedTuple, Protocol

import numpy as np

from pursuit.protocols.messages import (
    MAX_BATCH,
    MAX_FRAME,
    Act,
    Answer,
    Bye,
    Choose,
    Error,
    Finish,
    Reply,
    Request,
    Speak,
    Start,
    encode,
)
from pursuit.protocols.observation import Belief, Observation
from pursuit.protocols.repeated import History
from pursuit.world.batches import Briefings, Views
from pursuit.world.board import MOVES, STAY
from pursuit.world.compiled import Ints
from pursuit.world.exchange import Exchange, Link
from pursuit.world.faults import Fault, Halt
from pursuit.world.players import Answers
from pursuit.world.scenario import Scenario
from pursuit.world.session import Lapse
from pursuit.world.sizing import LONGEST, Sizing
from pursuit.world.speech import OFF_AIR


class _Choices(NamedTuple):
    name: str
    legal: range
    default: int
    aliases: dict[Answer, int]


_MOVES = _Choices("move", range(MOVES), STAY, {})


class Keeper(Protocol):
    """The process of an agent that was launched for this world."""

    def exit_code(self) -> int | None: ...

    def stderr(self) -> str: ...

    def restart(self) -> None: ...


class RemotePlayer:
    """Call `limit` before a scenario is played. Then it is a `Player`."""

    def __init__(
        self,
        exchange: Exchange,
        link: Link,
        number: int,
        member: bool,
        keeper: Keeper | None = None,
        built_in: bool = False,
    ) -> None:
        self.member = member
        self._exchange, self._number, self._keeper = exchange, number, keeper
        self._built_in = built_in
        self._session = exchange.add(number, link)
        self._ids = count(1)
        self._faults: list[tuple[int, Fault]] = []
        self._step = 0
        self._size = 1  # of the batch under way
        self._sizing, self._fitting = Sizing(), MAX_BATCH
        self._broken = self._used = self._unfinished = False

    @property
    def name(self) -> str | None:
        """What the agent calls itself."""
        return self._session.hello.name if self._session.hello else None

    def limit(self, scenario: Scenario, most: int = MAX_BATCH) -> None:
        """`most` caps its batches."""
        self._deadline, self._startup, self._most = scenario.deadline, scenario.startup, most
        self._session.grace = scenario.grace

    def forget(self) -> None:
        """Runs are to be played again. A user's agent must not know how they go."""
        self._broken |= not self._built_in

    def muster(self) -> None:
        """Wait for the agent's hello. Raises `Halt` if it dies or does not come in time."""
        self._revive()
        self._session.muster(self._startup, time.monotonic())
        self._exchange.wait(self._number, self._check_alive)
        self._judge(missed=False)

    def capacity(self) -> int:
        hello = self._session.hello
        return min(self._sizing.size, self._fitting, self._most, (hello and hello.batch) or 1)

    def start(self, briefings: Briefings) -> Callable[[], object]:
        if self._unfinished and len(briefings.seats) < self._size:  # the last batch was halted
            self.forget()
        self._revive()
        self._unfinished = True
        listed = briefings.listed()
        self._grid, self._seats = briefings.rules.grid, [one.seat for one in listed]
        self._size, self._step, self._slowest = len(listed), 0, 0.0
        # Long candidate lists must not make the next batch's start too big to send.
        self._fitting = max(1, MAX_FRAME // 2 // len(encode(listed[0])))
        allowance = self._startup and self._startup + (self._allow(self._size - 1) or 0)
        start = Start(next(self._ids), allowance, listed)
        if self._built_in and self._session.postpone(start):
            return lambda: None
        self._ask(start)
        return self._await

    def speak(self, views: Views) -> Callable[[], Answers]:
        hello = self._session.hello
        if hello and not hello.speaks:
            return lambda: np.full(len(views.matches), OFF_AIR)
        self._ask(Speak(next(self._ids), self._allow(len(views.matches)), self._listed(views)))
        symbols = _Choices("symbol", range(OFF_AIR, self._grid.area), OFF_AIR, {None: OFF_AIR})
        return lambda: self._answers(views.matches, symbols)

    def act(self, views: Views, watching: bool) -> Callable[[], Answers]:
        matches = views.matches
        self._ask(Act(next(self._ids), self._allow(len(matches)), self._listed(views), watching))
        return lambda: self._answers(matches, _MOVES)

    def choose(self, histories: Sequence[History]) -> Callable[[], Ints]:
        self._step = histories[0].round
        matches = np.array([history.match for history in histories])
        self._ask(Choose(next(self._ids), self._allow(len(matches)), list(histories)))
        names: dict[Answer, int] = {n: i for i, n in enumerate(histories[0].behaviours)}
        picks = _Choices("pick", range(len(names)), 0, names)
        return lambda: np.array(self._answers(matches, picks))

    def finish(self, views: Callable[[], Views] | None) -> None:
        self._session.settle()
        self._judge(missed=False)
        self._unfinished = False
        hello = self._session.hello
        if views and not (hello and hello.finishes is False):
            self._exchange.send(self._number, [Finish(self._listed(views()))])
        self._sizing.succeeded(self._size, self._slowest / (self._deadline or inf))

    def dismiss(self) -> None:
        self._exchange.send(self._number, [Bye()])

    def beliefs(self) -> Sequence[Belief | None] | None:
        reply = self._session.reply
        if reply and reply.beliefs and len(reply.beliefs) == len(reply.answers or ()):
            return reply.beliefs
        return None

    def take_faults(self) -> Sequence[tuple[int, Fault]]:
        faults, self._faults = self._faults, []
        return faults

    def _revive(self) -> None:
        """A forfeit that is still unjudged belongs to a batch that another player halted."""
        forfeit = self._session.forfeit
        broken = self._broken or (forfeit and forfeit.kind != "crash")
        if self._keeper and self._used and (broken or self._keeper.exit_code() is not None):
            self._keeper.restart()
            self._session.disconnected()
        self._used = True
        self._broken, self._session.forfeit = False, None

    def _allow(self, matches: int) -> float | None:
        return self._deadline and self._deadline * min(matches, LONGEST)

    def _listed(self, views: Views) -> list[Observation]:
        self._step = views.step
        return views.listed(self._grid, self._seats, self._session.behind)

    def _ask(self, request: Request) -> None:
        self._asked_at = time.monotonic()
        self._exchange.send(self._number, self._session.ask(request, self._asked_at))

    def _await(self) -> Reply | None:
        self._exchange.wait(self._number, self._check_alive)
        self._slowest = max(self._slowest, time.monotonic() - self._asked_at)
        self._judge(missed=self._session.reply is None)
        return self._session.reply

    def _check_alive(self) -> None:
        if self._keeper and (code := self._keeper.exit_code()) is not None:
            ending = f"exited with code {code}" if code >= 0 else f"was killed by signal {-code}"
            self._session.fail(Lapse("exit", f"its process {ending}"))

    def _judge(self, missed: bool) -> None:
        session = self._session
        if not (missed or session.lapses or session.forfeit):
            return
        lapses, session.lapses = session.lapses, []
        if session.forfeit or self._size > 1:
            lapse = session.forfeit or Lapse("late", "a batch went wrong")
            self._broken = lapse.kind != "crash"
            if self._size > 1:
                self._sizing.failed(self._size)
            raise Halt(self._fault(lapse, fatal=self._broken))
        self._faults += [(0, self._fault(lapse)) for lapse in lapses]

    def _answers(self, matches: Ints, choices: _Choices) -> list[int]:
        name, legal, default, aliases = choices
        reply = self._await()
        if reply is None:
            return [default] * len(matches)
        answers: list[Any] = reply.answers or []
        if len(answers) != len(matches):
            problem = f"`answers` has {len(answers)} entries for {len(matches)} matches"
            self._exchange.send(self._number, [Error("garbage", problem)])
            self._session.lapses.append(Lapse("garbage", problem))
            self._judge(missed=True)
            return [default] * len(matches)
        problem = ""
        for row, answer in enumerate(answers):
            if type(answer) is int and answer in legal:
                continue
            answers[row] = aliases.get(answer, default)
            if answer not in aliases:
                problem = f"{answer!r:.80} is not a {name}: give {legal.start} to {legal.stop - 1}"
                self._faults.append((int(matches[row]), self._fault(Lapse("illegal", problem))))
        if problem:
            self._exchange.send(self._number, [Error("illegal", problem)])
        return answers

    def _fault(self, lapse: Lapse, fatal: bool = False) -> Fault:
        keeper = self._keeper if fatal else None
        return Fault(
            kind=lapse.kind,
            player=self._number,
            step=self._step,
            detail=lapse.detail,
            count=lapse.times,
            exit_code=keeper.exit_code() if keeper else None,
            stderr=keeper.stderr() if keeper else "",
        )
