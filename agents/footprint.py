"""How many objects of a user's agent fit in memory at once."""

from pursuit.protocols.messages import MAX_BATCH

_FIRST = 8
_BUDGET = 256 * 2**20


class Footprint:
    """Weighs the process after its batches. What the first one loads is taken to be shared."""

    def __init__(self) -> None:
        self.room = _FIRST
        self._first = self._most = self._first_bytes = 0

    def weigh(self, held: int) -> None:
        """Update `room`, while the last batch's `held` objects are still there."""
        # Freed memory seldom leaves the process, so it is the largest batch that accounts for it.
        self._most = max(self._most, held)
        if not self._first:
            self._first, self._first_bytes = held, _resident()
            self.room = max(_FIRST, 2 * held)
        elif held > self._first:
            each = max(1, _resident() - self._first_bytes) / (self._most - self._first)
            self.room = max(1, min(MAX_BATCH, int(_BUDGET / each)))


def _resident() -> int:
    # Here, so that an agent that plays one match need not load it.
    import psutil  # type: ignore[import-untyped]

    return int(psutil.Process().memory_info().rss)
