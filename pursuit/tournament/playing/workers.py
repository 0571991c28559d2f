"""Who does the playing: this process, worker processes, or a Dask cluster."""

import logging
import os
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from pursuit.launching.bench import dismiss_all
from pursuit.launching.workers import worker_pool
from pursuit.protocols.errors import HostFault, PursuitError
from pursuit.tournament.fixtures import Fixture
from pursuit.tournament.playing.troupe import CannotLaunch
from pursuit.tournament.snapshots import archive_path

ATTEMPTS = 4

log = logging.getLogger("pursuit")


class Errand(NamedTuple):
    """A worker calls `work(fixture, archives, scratch, *arguments)`. `done` gets what it gives."""

    work: Callable[..., Any]
    fixture: Fixture
    arguments: tuple[Any, ...]
    done: Callable[[Any], None]
    refused: Callable[[str], None] = log.warning
    attempt: int = 1


class Workers(ExitStack):
    """This process alone. Its subclasses bring more hands."""

    host_faults: tuple[type[Exception], ...] = (HostFault, BrokenExecutor)
    slots = 1

    def __init__(self, shelf: Path) -> None:
        super().__init__()
        self._shelf = shelf
        self._scratch: str | None = self.enter_context(
            TemporaryDirectory(prefix="pursuit-", ignore_cleanup_errors=True)
        )
        self.callback(dismiss_all)

    def start(self) -> None:
        """Errands are about to come."""

    def run(self, errands: Iterator[Errand | None]) -> None:
        """Take an errand only when a worker is free, so that it can depend on those before.

        None stands for no errand just now.
        """
        flying: dict[Future[Any], Errand] = {}
        while True:
            self._count_slots()
            while len(flying) < self.slots and (errand := next(errands, None)):
                flying[self._send(errand)] = errand
            if not flying:
                return
            for future in wait(flying, 5, FIRST_COMPLETED).done:
                if again := self._settle(flying.pop(future), future):
                    flying[self._send(again)] = again

    def _settle(self, errand: Errand, future: Future[Any]) -> Errand | None:
        try:
            result = future.result()
        except CannotLaunch as error:
            errand.refused(str(error))
        except self.host_faults as error:
            if errand.attempt == ATTEMPTS:
                raise HostFault(f"{error} (tried {ATTEMPTS} times; no one is blamed)") from None
            log.warning("Playing again after a fault of the host: %s", error)
            return errand._replace(attempt=errand.attempt + 1)
        else:
            errand.done(result)
        return None

    def _send(self, errand: Errand) -> Future[Any]:
        digests = {program.archive for program in errand.fixture.lineup}
        archives = {digest: self._archive(digest) for digest in digests if digest}
        return self._submit(errand.work, errand.fixture, archives, self._scratch, *errand.arguments)

    def _count_slots(self) -> None:
        """For workers that come and go."""

    def _archive(self, digest: str) -> object:
        return archive_path(self._shelf, digest)

    def _submit(self, work: Callable[..., Any], *arguments: Any) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future.set_result(work(*arguments))
        except PursuitError as error:
            future.set_exception(error)
        return future


class Processes(Workers):
    def __init__(self, shelf: Path, count: int) -> None:
        super().__init__(shelf)
        self.slots, self._hired = count, self.enter_context(ExitStack())
        self._pool: Executor | None = None

    def start(self) -> None:
        self._pool = self._pool or self._hired.enter_context(worker_pool(self.slots, __name__))

    def _submit(self, work: Callable[..., Any], *arguments: Any) -> Future[Any]:
        self.start()
        assert self._pool
        try:
            return self._pool.submit(work, *arguments)
        except BrokenExecutor:
            self._hired.close()
            self._pool = self._hired.enter_context(worker_pool(self.slots, __name__))
            return self._pool.submit(work, *arguments)


def hire(shelf: Path, workers: int | None, scheduler: str | None) -> Workers:
    if scheduler:
        try:
            from pursuit.tournament.playing.cluster import Cluster
        except ModuleNotFoundError:
            raise PursuitError("a cluster needs Dask: pip install 'adhoc-pursuit[dask]'") from None
        return Cluster(shelf, scheduler)
    count = workers or min(os.cpu_count() or 1, 8)
    return Processes(shelf, count) if count > 1 else Workers(shelf)
