"""The worker's side: it unpacks entrants, keeps them alive, and plays the runs that it is sent."""

import io
import re
import tarfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from msgspec import structs

from pursuit.containers.entrants import sandboxed
from pursuit.launching.arena import AnyWatcher, Arena
from pursuit.launching.specs import AgentSpec, parse_agent
from pursuit.protocols.errors import HostFault, PursuitError
from pursuit.tournament.finding import is_built_in
from pursuit.tournament.fixtures import Fixture, Program
from pursuit.world import RULES_VERSION
from pursuit.world.compiled import Ints
from pursuit.world.faults import Fault
from pursuit.world.loop import Outcome

Archives = Mapping[str, Path | bytes]
"""Entrants' files by digest: where they lie, or on a cluster the bytes themselves."""

_RETRIES = 2


class CannotLaunch(PursuitError):
    """A program cannot be run at all. Others may play on."""


class Bench:
    """Keeps the last line-up alive for the next runs."""

    def __init__(self, scratch: str | None = None, echo: bool = False) -> None:
        self.cast: object = None
        self._arena: Arena | None = None
        self._scratch, self._echo = scratch, echo
        self._seated = ExitStack()

    def play(
        self, fixture: Fixture, runs: Ints, archives: Archives, watcher: AnyWatcher | None = None
    ) -> Outcome:
        """A run in which an external team fails is played again, and no entrant is blamed."""
        if fixture.rules_version != RULES_VERSION:
            raise PursuitError(
                f"these runs follow version {fixture.rules_version} of the rules, but the"
                f" adhoc-pursuit that is to play them has version {RULES_VERSION}"
            )
        try:
            outcome = self._play(self._seat(fixture, archives), fixture, runs, watcher)
        except PursuitError as error:
            if isinstance(error, HostFault) or all(is_built_in(p.agent) for p in fixture.lineup):
                raise
            raise CannotLaunch(self._without_root(str(error))) from None
        for run, forfeit in outcome.forfeits.items():
            if forfeit.player in fixture.hosts:
                team = fixture.lineup[forfeit.player].agent
                raise PursuitError(f"the team {team} keeps failing, as in run {run}: {forfeit}")
        return outcome

    def close(self) -> None:
        self._arena = self.cast = None
        self._seated.close()

    def _play(
        self, arena: Arena, fixture: Fixture, runs: Ints, watcher: AnyWatcher | None
    ) -> Outcome:
        scores, void = np.empty(len(runs), np.int64), runs.tolist()
        faults: dict[int, list[Fault]] = {}
        for attempt in range(1 if watcher else 1 + _RETRIES):
            if attempt:
                arena.forget()
            played = arena.play(fixture.scenario, fixture.seed, np.array(void), watcher)
            scores[np.isin(runs, void)] = played.scores
            faults |= {run: list(map(self._tidied, played.faults.get(run, ()))) for run in void}
            void = [run for run in void if any(f.player in fixture.hosts for f in faults[run])]
            if not void:
                break
        return Outcome(runs, scores, {run: some for run, some in faults.items() if some})

    def _seat(self, fixture: Fixture, archives: Archives) -> Arena:
        if not self._arena or self.cast != cast_of(fixture):
            self.close()
            copies = TemporaryDirectory(None, "pursuit-", self._scratch, ignore_cleanup_errors=True)
            self._root = Path(self._seated.enter_context(copies)).resolve()
            lineup = [self._spec(program, archives) for program in fixture.lineup]
            arena = Arena(lineup, "auto", fixture.members, self._echo)
            self._arena, self.cast = self._seated.enter_context(arena), cast_of(fixture)
        return self._arena

    def _spec(self, program: Program, archives: Archives) -> AgentSpec:
        folder = self._root / (program.archive or "empty")
        if program.archive and not folder.exists():
            _unpack(archives[program.archive], folder)
        (folder / program.start).mkdir(parents=True, exist_ok=True)
        spec = parse_agent(program.agent, folder / program.start)
        return sandboxed(spec, program.sandbox, folder=folder) if program.sandbox else spec

    def _tidied(self, fault: Fault) -> Fault:
        detail, stderr = map(self._without_root, (fault.detail, fault.stderr))
        return structs.replace(fault, detail=detail, stderr=stderr)

    def _without_root(self, text: str) -> str:
        """Paths as the entrant's author knows them, and the same on every worker."""
        return re.sub(rf"{re.escape(str(self._root))}/\w+/?", "", text)


def cast_of(fixture: Fixture) -> object:
    return fixture.lineup, fixture.members


def _unpack(archive: Path | bytes, folder: Path) -> None:
    try:
        with io.BytesIO(archive) if isinstance(archive, bytes) else archive.open("rb") as packed:
            # Not `extractall`: its `filter` is missing before Python 3.11.4, and expected after.
            for member in (opened := tarfile.TarFile(fileobj=packed)):
                contents, file = opened.extractfile(member), folder / member.name
                assert contents and file.resolve().is_relative_to(folder)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(contents.read())
                file.chmod(member.mode)
    except (OSError, tarfile.TarError) as error:
        raise HostFault(f"cannot unpack an entrant's files: {error}") from None


# A cluster's worker may run several tasks at once, on any of its threads.
_idle: list[Bench] = []
_lock = threading.Lock()


@contextmanager
def borrowed(fixture: Fixture, scratch: str | None) -> Iterator[Bench]:
    """One of this process's benches: if there is one, that on which the line-up already sits."""
    with _lock:
        _idle.sort(key=lambda bench: bench.cast == cast_of(fixture))
        bench = _idle.pop() if _idle else Bench(scratch)
    try:
        yield bench
    except BaseException:
        bench.close()
        raise
    with _lock:
        _idle.append(bench)


def dismiss_all() -> None:
    with _lock:
        while _idle:
            _idle.pop().close()


class Timed(NamedTuple):
    outcome: Outcome
    seconds: float


def play_parcel(fixture: Fixture, archives: Archives, scratch: str | None, runs: range) -> Timed:
    with borrowed(fixture, scratch) as bench:
        began = time.monotonic()
        outcome = bench.play(fixture, np.arange(runs.start, runs.stop), archives)
        return Timed(outcome, time.monotonic() - began)
