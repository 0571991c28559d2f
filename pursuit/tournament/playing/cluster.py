"""Workers on a Dask cluster. They share no disk with the tournament, so files travel with runs."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker

from pursuit.launching.bench import dismiss_all
from pursuit.protocols.errors import HostFault
from pursuit.tournament.playing.workers import Workers, log
from pursuit.tournament.snapshots import archive_path


class Cluster(Workers):
    host_faults = HostFault, KilledWorker, CancelledError

    def __init__(self, shelf: Path, address: str) -> None:
        try:
            self._client = Client(address, set_as_default=False)
        except (OSError, ValueError) as error:
            raise HostFault(f"cannot reach a Dask scheduler at {address}: {error}") from None
        super().__init__(shelf)
        self.enter_context(self._client)
        self.callback(self._dismiss)
        self._scratch = None
        self._executor = self._client.get_executor(pure=False)
        self._uploaded = lru_cache(maxsize=16)(self._upload)
        if not self._client.nthreads():
            log.warning("Waiting for a worker to join the cluster at %s.", address)

    def _count_slots(self) -> None:
        try:
            self.slots = max(1, sum(self._client.nthreads().values()))
        except (OSError, RuntimeError, AttributeError):
            raise HostFault("the Dask scheduler has gone: run again to resume") from None

    def _archive(self, digest: str) -> object:
        return self._uploaded(digest)

    def _upload(self, digest: str) -> object:
        # A task, not scattered data: the scheduler can then replace a copy that a worker lost.
        return self._client.submit(bytes, archive_path(self._shelf, digest).read_bytes())

    def _submit(self, work: Callable[..., Any], *arguments: Any) -> Future[Any]:
        future: Future[Any] = self._executor.submit(work, *arguments)
        return future

    def _dismiss(self) -> None:
        with suppress(OSError, RuntimeError, AttributeError):
            self._client.run(dismiss_all, on_error="ignore")
