"""A watcher that writes one run down as it is played."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import structs

from pursuit.agents.catalogue import BUILT_INS
from pursuit.protocols.errors import PursuitError
from pursuit.recording.beliefs import fitted
from pursuit.recording.entries import FORMAT, SEATS, End, Header, Mishap, Setup, Turn, packed
from pursuit.recording.sinks import Sink
from pursuit.scenarios import settings_of
from pursuit.world import RULES_VERSION
from pursuit.world.draw import Draw, draw
from pursuit.world.faults import Fault
from pursuit.world.loop import Outcome, Step, Watcher
from pursuit.world.matches import Matches
from pursuit.world.scenario import Scenario, TeamScenario

_LONGEST_TEXT = 4000


def recordable(scenario: Scenario) -> TeamScenario:
    if not isinstance(scenario, TeamScenario):
        raise PursuitError(
            f"{scenario.rules.game} cannot be recorded or watched: its agent picks behaviours, not "
            "moves on a board. `pursuit play` prints every round of it."
        )
    return scenario


class Recorder:
    """Follows `run` in whatever batch it is played, and starts afresh if it is played again.

    `agents` are the players' labels, from the one under test on; the scenario's own team needs
    none. `members` are the players briefed with the team's secret: by default, the built-in
    members. Each step is passed on to `watcher`.
    """

    def __init__(
        self,
        scenario: Scenario,
        seed: str,
        run: int,
        agents: Sequence[str],
        sinks: Sequence[Sink],
        watcher: Watcher | None = None,
        members: Sequence[int] | None = None,
    ) -> None:
        drawn = draw(recordable(scenario), seed, np.array([run]))
        self._header = _header(drawn, agents, members)
        self._sinks, self._watcher = sinks, watcher
        self._protocols = len(drawn.candidates[0].protocols) if drawn.candidates else 0
        self._started = False
        self._noted: Counter[tuple[str, int]] = Counter()

    def __call__(self, step: Step) -> None:
        for row in np.flatnonzero(step.drawn.runs[step.matches] == self._header.run).tolist():
            if step.step == 0:
                self._start()
            self._write(self._turn(step, row))
        if self._watcher:
            self._watcher(step)

    def finish(self, outcome: Outcome) -> None:
        """Write the score, and the faults that no step carried."""
        if not self._started:
            self._start()
        run, rest = self._header.run, []
        for fault in outcome.faults.get(run, ()):
            noted = 0 if fault.forfeit else self._noted[fault.kind, fault.player]
            if fault.count > noted:
                rest.append(self._mishap(structs.replace(fault, count=fault.count - noted)))
        self._write(End(score=outcome.scores[outcome.runs == run].item(), faults=rest))

    def _start(self) -> None:
        self._started = True
        self._noted.clear()
        self._write(self._header)

    def _write(self, entry: Header | Turn | End) -> None:
        data = packed(entry)
        for sink in self._sinks:
            sink.write(data, first=entry is self._header)

    def _turn(self, step: Step, row: int) -> Turn:
        match, players = step.matches[row], _players(self._header.seat)
        turn = Turn(
            before=step.before[row].tolist(),
            moves=step.moves[row].tolist(),
            after=step.after[row].tolist(),
            captured=bool(step.captured[row]),
        )
        if step.step == step.drawn.scenario.change_at:
            turn.setup = _setup(step.drawn, match)
        if step.said is not None and step.aired is not None:
            turn.said, turn.aired = step.said[row].tolist(), step.aired[row].tolist()
            turn.heard = [step.heard[player][row].tolist() for player in players]
        beliefs = [rows[row] if (rows := step.beliefs[player]) else None for player in players]
        if any(beliefs):
            area = self._header.grid.area
            turn.beliefs = [fitted(one, area, self._protocols) if one else None for one in beliefs]
        for fault in (fault for owner, fault in step.faults if owner == match):
            self._noted[fault.kind, fault.player] += fault.count
            turn.faults.append(self._mishap(fault))
        return turn

    def _mishap(self, fault: Fault) -> Mishap:
        return Mishap(
            kind=fault.kind,
            seat=_players(self._header.seat).index(fault.player),
            step=fault.step,
            detail=fault.detail[-_LONGEST_TEXT:],
            count=fault.count,
            forfeit=fault.forfeit,
            exit_code=fault.exit_code,
            stderr=fault.stderr[-_LONGEST_TEXT:],
        )


def _players(tested: int) -> list[int]:
    """Who sits in each seat."""
    return [(seat - tested) % SEATS for seat in range(SEATS)]


def _is_member(label: str) -> bool:
    built_in = BUILT_INS.get(label.partition(":")[0])
    return built_in is not None and built_in.member


def _header(drawn: Draw, agents: Sequence[str], members: Sequence[int] | None) -> Header:
    rules, matches, tested = drawn.scenario.rules, Matches(drawn), int(drawn.seats[0, 0])
    assert rules.game in ("herding", "classic")
    labels = {n: label for n, label in enumerate(agents) if n == 0 or label != "member"}
    if members is None:
        members = [n for n in range(SEATS) if _is_member(labels.get(n, "member"))]
    return Header(
        format=FORMAT,
        rules_version=RULES_VERSION,
        scenario=settings_of(drawn.scenario),
        seed=drawn.seed,
        run=int(drawn.runs[0]),
        game=rules.game,
        width=rules.grid.width,
        height=rules.grid.height,
        sight=rules.sight,
        delay=rules.radio.delay,
        seat=tested,
        agents=[labels.get(player) for player in _players(tested)],
        members=[player in members for player in _players(tested)],
        setup=_setup(drawn, 0),
        start=matches.ended_in(np.array([0]))[0].tolist(),
        starts_captured=matches.done,
    )


def _setup(drawn: Draw, match: int) -> Setup:
    scenario = drawn.scenario
    setup = Setup(team=[scenario.team_names[kind] for kind in drawn.teams[match]])
    if not drawn.secrets:
        return setup
    secret = drawn.secrets[match]
    setup.capture_cell, setup.roles = scenario.grid.number(secret.capture_cell), list(secret.roles)
    if scenario.rules.messages:
        protocol = secret.protocol
        listed = drawn.candidates[match].protocols if drawn.candidates else ()
        setup.reference, setup.vocabulary = protocol.reference, list(protocol.vocabulary)
        setup.protocol = listed.index(protocol) if protocol in listed else None
    return setup
