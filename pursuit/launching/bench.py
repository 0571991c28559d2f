"""Line-ups stay alive between parcels of runs, because starting one costs more than a run."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class _Seated(NamedTuple):
    cast: Hashable
    lineup: Any
    stack: ExitStack


# A cluster's worker may play several parcels at once, on any of its threads.
_idle: list[_Seated] = []
_lock = threading.Lock()


@contextmanager
def kept_alive(cast: Hashable, launch: Callable[[], AbstractContextManager[T]]) -> Iterator[T]:
    """An idle line-up with this `cast`, or else a new one from `launch`, in an idle one's place."""
    with _lock:
        _idle.sort(key=lambda idle: idle.cast == cast)
        seated = _idle.pop() if _idle else None
    if seated and seated.cast != cast:
        seated.stack.close()
        seated = None
    with seated.stack if seated else ExitStack() as stack:
        lineup = seated.lineup if seated else stack.enter_context(launch())
        yield lineup
        with _lock:
            _idle.append(_Seated(cast, lineup, stack.pop_all()))


def dismiss_all() -> None:
    with _lock:
        while _idle:
            _idle.pop().stack.close()
