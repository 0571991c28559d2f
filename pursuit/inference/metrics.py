"""The inference metrics of an agent, from the records of its runs."""

import math
from collections.abc import Container, Mapping, Sequence
from statistics import median_high

import numpy as np
from msgspec import Struct

from pursuit.inference.watcher import LAST_STEPS, PARTS, Record


class Bin(Struct, frozen=True):
    """Guesses of like confidence. For a calibrated agent, `accuracy` equals `confidence`."""

    guesses: int
    confidence: float
    accuracy: float


class PartMetrics(Struct, frozen=True, kw_only=True):
    """One part of the secret, over all runs.

    `median_steps` is the step from which the guess is right and stays right, or None if half the
    runs end without that. `calibration_error` is the mean gap between confidence and accuracy.
    `brier` is the mean squared error of a belief: 0 if sure and right, 2 if sure and wrong.
    """

    median_steps: int | None
    right_at_end: float
    calibration_error: float
    brier: float
    reliability: list[Bin]


class Inference(Struct, frozen=True, kw_only=True):
    """`symbols_read` is a share of the last steps' symbols; `malformed` counts ignored parts."""

    runs: int
    parts: dict[str, PartMetrics]
    symbols_read: float | None
    malformed: int

    def lines(self) -> list[str]:
        """For a terminal."""
        lines = [f"{part}: {_sentence(metrics)}" for part, metrics in self.parts.items()]
        if self.symbols_read is not None:
            lines += [
                f"symbols: {self.symbols_read:.1%} read rightly in the last {LAST_STEPS} steps"
            ]
        if self.malformed:
            lines += [f"ignored: {self.malformed} beliefs of the wrong length or a sum over 1"]
        return lines


def summarise(records: Mapping[int, Record], forfeits: Container[int] = ()) -> Inference | None:
    """None if the agent published nothing. Forfeited runs are left out: they have no end."""
    runs = [records[run] for run in sorted(records) if run not in forfeits]
    parts = {part: _part(runs, part) for part in PARTS if any(part in run.parts for run in runs)}
    read = [run.symbols_read for run in runs if run.symbols_read is not None]
    heard = sum(run.symbols_heard for run in runs)
    malformed = sum(run.malformed for run in runs)
    if not (parts or read or malformed):
        return None
    share = sum(read) / heard if read and heard else None
    return Inference(runs=len(runs), parts=parts, symbols_read=share, malformed=malformed)


def _part(runs: Sequence[Record], part: str) -> PartMetrics:
    marked = [(run, run.parts[part]) for run in runs if part in run.parts]
    settled = [marks.right_from for run, marks in marked if marks.right_until == run.steps]
    median = median_high(settled + [math.inf] * (len(runs) - len(settled)))
    bins = np.sum([marks.bins for _, marks in marked], axis=0)
    guesses, confidence, right = bins.T
    return PartMetrics(
        median_steps=None if median == math.inf else int(median),
        right_at_end=len(settled) / len(runs),
        calibration_error=float(np.abs(confidence - right).sum() / guesses.sum()),
        brier=sum(marks.squared_error for _, marks in marked) / float(guesses.sum()),
        reliability=[Bin(int(n), sure / n, hits / n) for n, sure, hits in bins.tolist() if n],
    )


def _sentence(metrics: PartMetrics) -> str:
    steps = metrics.median_steps
    return (
        ("" if steps is None else f"right from step {steps} (median), ")
        + f"right at the end in {metrics.right_at_end:.1%} of runs, "
        + f"calibration error {metrics.calibration_error:.3f}"
    )
