"""How many matches an agent gets at once, so that batches are fast and a hang in one is cheap."""

from pursuit.protocols.messages import MAX_BATCH

LONGEST = 16
"""A request is allowed a deadline for each of its matches, but for no more than this many."""

_GROWTH = 8
_HEADROOM = 4


class Sizing:
    """Batches grow as they succeed, for as long as the agent answers well within `LONGEST`."""

    def __init__(self) -> None:
        self._earned, self._affordable, self._ceiling = 1, LONGEST, MAX_BATCH

    @property
    def size(self) -> int:
        return min(self._earned, self._affordable, self._ceiling)

    def succeeded(self, size: int, slowest: float) -> None:
        """`slowest` is how many deadlines the batch's slowest request took."""
        self._earned = max(self._earned, size * _GROWTH)
        fitting = size * LONGEST / _HEADROOM / slowest if slowest else MAX_BATCH
        self._affordable = max(LONGEST, int(fitting))

    def failed(self, size: int) -> None:
        self._earned, self._ceiling = 1, max(1, size // 2)
