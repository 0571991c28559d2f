"""What was said and done in each run, to compare two sittings of one agent."""

import time

from pursuit.world.loop import Step


class Trace:
    """A watcher. `slowest` is the longest that a step took, in seconds a match."""

    def __init__(self) -> None:
        self.runs: dict[int, list[bytes]] = {}
        self.slowest = 0.0
        self._clock = 0.0

    def __call__(self, step: object) -> None:
        # The two-predator games' rounds name no run, and their scores are as good a trace.
        if not isinstance(step, Step):
            return
        if step.step:
            self.slowest = max(self.slowest, (time.monotonic() - self._clock) / len(step.matches))
        for row, run in enumerate(step.drawn.runs[step.matches].tolist()):
            said = b"" if step.said is None else step.said[row].tobytes()
            self.runs.setdefault(run, [])[step.step :] = [said + step.moves[row].tobytes()]
        self._clock = time.monotonic()
