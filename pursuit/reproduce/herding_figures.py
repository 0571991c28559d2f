"""The herding paper's figures, from our runs."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pursuit.reproduce.herding_runs import Curve
from pursuit.world.compiled import Floats

# Okabe and Ito's colours, which stay apart for colour-blind readers.
_COLOURS = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"


def draw_captures(file: Path, title: str, curves: Mapping[str, tuple[Curve, float]]) -> None:
    """Each curve comes with the final score in the paper."""
    with _plot(file, title, "Captures so far (mean ± standard error)") as axes:
        for colour, (label, (curve, paper)) in zip(_COLOURS, curves.items()):
            steps, mean = np.arange(len(curve.mean)), curve.mean
            axes.plot(mean, color=colour, label=f"{label}: {mean[-1]:.2f} (paper {paper:.2f})")
            band = mean - curve.stderr, mean + curve.stderr
            axes.fill_between(steps, *band, color=colour, alpha=0.25, linewidth=0)
            axes.plot(steps[-1], paper, "o", color=colour, fillstyle="none", clip_on=False)
        axes.plot([], "o", color="0.3", fillstyle="none", label="the paper's final score")
        axes.set_ylim(bottom=0)


def draw_times(file: Path, title: str, seconds: Mapping[str, Floats]) -> None:
    with _plot(file, title, "CPU time of a step (ms)") as axes:
        for colour, (label, times) in zip(_COLOURS, seconds.items()):
            axes.semilogy(1000 * times, color=colour, label=label)


@contextmanager
def _plot(file: Path, title: str, quantity: str) -> Iterator[Axes]:
    figure = Figure(figsize=(6.4, 4.2), layout="constrained")
    axes = figure.add_subplot(title=title, xlabel="Step", ylabel=quantity)
    yield axes
    axes.margins(x=0.01)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(frameon=False)
    figure.savefig(file, dpi=150)
