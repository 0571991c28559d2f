"""The worker's side: it unpacks a line-up's files, launches it, and plays the runs it is sent."""

import io
import re
import tarfile
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from msgspec import structs

from pursuit.containers.entrants import sandboxed
from pursuit.launching.arena import AnyWatcher, Arena
from pursuit.launching.bench import kept_alive
from pursuit.launching.specs import AgentSpec, parse_agent
from pursuit.protocols.errors import HostFault, PursuitError
from pursuit.tournament.finding import is_built_in
from pursuit.tournament.fixtures import Fixture, Program
from pursuit.world import RULES_VERSION
from pursuit.world.faults import Fault
from pursuit.world.loop import Outcome

Archives = Mapping[str, Path | bytes]
"""Entrants' files by digest: where they lie, or on a cluster the bytes themselves."""


class CannotLaunch(PursuitError):
    """A program cannot be run at all. Others may play on."""


class Troupe(ExitStack):
    """A fixture's programs, running from copies of their files. It plays any with that line-up."""

    def __init__(
        self, fixture: Fixture, archives: Archives, scratch: str | None = None, echo: bool = False
    ) -> None:
        super().__init__()
        self._lineup = fixture.lineup
        with ExitStack() as stack, self._launching():
            copies = TemporaryDirectory(None, "pursuit-", scratch, ignore_cleanup_errors=True)
            self._root = Path(stack.enter_context(copies)).resolve()
            specs = [self._spec(program, archives) for program in fixture.lineup]
            self._arena = stack.enter_context(Arena(specs, "auto", fixture.members, echo))
            self.push(stack.pop_all())
        self.members = self._arena.members

    def play(
        self, fixture: Fixture, runs: range, watcher: AnyWatcher | None = None, due: float = inf
    ) -> Outcome:
        if fixture.rules_version != RULES_VERSION:
            raise PursuitError(
                f"these runs follow version {fixture.rules_version} of the rules, but the"
                f" adhoc-pursuit that is to play them has version {RULES_VERSION}"
            )
        numbers = np.arange(runs.start, runs.stop)
        hosts = () if watcher else fixture.hosts  # a recording holds one attempt
        with self._launching():
            outcome = self._arena.play(
                fixture.scenario, fixture.seed, numbers, watcher, hosts=hosts, due=due
            )
        outcome.faults = {run: [*map(self._tidied, some)] for run, some in outcome.faults.items()}
        return outcome

    @contextmanager
    def _launching(self) -> Iterator[None]:
        """An agent may be launched at any time, as it gets a new process after a forfeit."""
        try:
            yield
        except PursuitError as error:
            if isinstance(error, HostFault) or all(is_built_in(p.agent) for p in self._lineup):
                raise
            raise CannotLaunch(self._without_root(str(error))) from None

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


class Timed(NamedTuple):
    outcome: Outcome
    seconds: float


def play_parcel(
    fixture: Fixture, archives: Archives, scratch: str | None, runs: range, seconds: float
) -> Timed:
    """The first of `runs`, and as many more as can be begun within `seconds`."""
    launch = partial(Troupe, fixture, archives, scratch)
    with kept_alive((fixture.lineup, fixture.members, scratch), launch) as troupe:
        began = time.monotonic()
        outcome = troupe.play(fixture, runs, due=began + seconds)
        return Timed(outcome, time.monotonic() - began)
