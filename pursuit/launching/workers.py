"""Worker processes, and sharing work among them so that they start and finish together."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from importlib import import_module
from math import ceil
from multiprocessing.connection import Connection
from typing import TypeVar

from pursuit.launching.bench import dismiss_all
from pursuit.protocols.errors import HostFault

Parcel = TypeVar("Parcel")
Played = TypeVar("Played")


def tapered(size: int, left: int, workers: int) -> int:
    """A parcel's `size`, cut when few runs are `left`, so that no worker waits for another."""
    return min(size, max(size // 8, ceil(left / workers)))


@contextmanager
def worker_pool(workers: int, module: str) -> Iterator[ProcessPoolExecutor]:
    """Workers that start at once and import `module`, while the caller compiles or loads.

    If the block raises or this process dies, they end in mid-task.
    """
    context = multiprocessing.get_context("spawn")
    watched, lifeline = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, context, _report_for_work, (watched, module))
    with watched, pool, lifeline:
        try:
            for _ in range(workers):
                pool.submit(int)  # a pool starts a worker only for a task
            yield pool
        except BaseException as error:
            # Or the pool would wait for ever for the rest of a result whose sender has ended.
            pool._result_queue._writer.close()  # type: ignore[attr-defined]
            if isinstance(error, BrokenExecutor):
                raise HostFault("a worker process died") from None
            raise
        pool.shutdown()


def _report_for_work(lifeline: Connection, module: str) -> None:
    def leave_when_cut() -> None:
        lifeline.poll(None)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # what inline agents print is not the command's output
    threading.Thread(target=leave_when_cut, daemon=True).start()
    atexit.register(dismiss_all)
    # Numba's many objects live to the end, so collecting among them only slows the start and exit.
    gc.disable()
    import_module(module)
    gc.freeze()
    gc.enable()


@contextmanager
def shared_out(
    play: Callable[[Parcel], Played],
    parcels: Sequence[Parcel],
    workers: int,
    warm_up: Callable[[], None],
) -> Iterator[Iterator[Played]]:
    """What `play` gives for each parcel, in order. This process is one of the `workers`.

    It calls `warm_up` before any other plays, so that nothing is compiled twice.
    """
    helpers = min(workers, len(parcels)) - 1
    with ExitStack() as stack:
        stack.callback(dismiss_all)
        if helpers < 1:
            yield map(play, parcels)
            return
        # A pool queues tasks ahead for its workers. A thread for each leaves them free to take.
        couriers = ThreadPoolExecutor(helpers)
        stack.callback(couriers.shutdown, cancel_futures=True)
        pool = stack.enter_context(worker_pool(helpers, play.__module__))
        warm_up()
        sent = [couriers.submit(lambda p: pool.submit(play, p).result(), p) for p in parcels]

        def in_order() -> Iterator[Played]:
            spare, played_here = iter(range(helpers, len(parcels))), {}
            for number, future in enumerate(sent):
                while not future.done() and (taken := next(spare, None)):
                    if sent[taken].cancel():
                        played_here[taken] = play(parcels[taken])
                yield played_here.pop(number) if future.cancelled() else future.result()

        yield in_order()
