"""The experiment of Grizou, Barrett, Stone and Lopes (2016): nine conditions on the same runs."""

import os
from collections.abc import Callable
from math import hypot
from pathlib import Path
from typing import NamedTuple

from scipy.stats import ttest_ind_from_stats

from pursuit.evaluation import check_runs
from pursuit.reproduce import Reproduction, Row, Table
from pursuit.reproduce.herding_figures import draw_captures, draw_times
from pursuit.reproduce.herding_runs import Curve, play

MAX_RUNS = 1_000_000


class Condition(NamedTuple):
    """`paper` and its standard error are read off the paper's plots."""

    scenario: str
    agent: str
    paper: float
    paper_stderr: float


# The plots hide the errors of the two random conditions, so those are assumed.
CONDITIONS = {
    "T-FO": Condition("herding-full", "member", 5.69, 0.05),
    "A-FO": Condition("herding-full", "bayes", 5.77, 0.05),
    "R-FO": Condition("herding-full", "random", 0.13, 0.015),
    "T-PO": Condition("herding-silent", "member", 0.31, 0.02),
    "T-POC": Condition("herding", "member", 5.52, 0.05),
    "T-POC-OM": Condition("herding", "mute", 5.15, 0.05),
    "A-POC": Condition("herding", "bayes", 4.97, 0.12),
    "T-POC-ONC": Condition("herding", "deaf", 2.70, 0.05),
    "R-POC": Condition("herding", "random", 0.09, 0.015),
}

# Two conditions, the paper's p-value, and whether it finds them different.
_T_TESTS = (
    ("T-FO", "T-POC", "0.014", True),
    ("T-FO", "A-FO", "0.276", False),
    ("T-POC", "A-POC", "< 0.001", True),
    ("A-POC", "T-POC-ONC", "< 0.001", True),
    ("A-POC", "T-POC-OM", "0.139", False),
)
_FIGURES = {
    2: ("The intact team: sight and communication", ("T-FO", "T-POC", "T-PO")),
    3: ("A newcomer, with full sight", ("T-FO", "A-FO", "R-FO")),
    4: ("A newcomer, with partial sight", ("T-POC", "A-POC", "T-POC-OM", "T-POC-ONC", "R-POC")),
}


def reproduce(
    out: Path,
    *,
    seed: str,
    runs: int = 1000,
    workers: int | None = 1,
    progress: Callable[[str], None] = lambda line: None,
) -> Reproduction:
    """Play every condition, and draw Figures 2 to 5 into `out`. None `workers` is one a core."""
    check_runs(runs, least=2, most=MAX_RUNS)
    seated = [(one.scenario, one.agent) for one in CONDITIONS.values()]
    curves = {}
    for curve, label in zip(play(seated, seed, runs, workers or os.cpu_count() or 1), CONDITIONS):
        curves[label] = curve
        progress(f"Played {label} ({len(curves)} of {len(CONDITIONS)})")
    for number, (title, labels) in _FIGURES.items():
        shown = {label: (curves[label], CONDITIONS[label].paper) for label in labels}
        draw_captures(out / f"figure-{number}.png", f"Figure {number}. {title}", shown)
    times = {label: curves[label].seconds for label in ("A-POC", "A-FO")}
    draw_times(out / "figure-5.png", "Figure 5. The newcomer's computing time", times)
    conditions = [_compared(label, curve) for label, curve in curves.items()]
    t_tests = [_t_test(curves, *test) for test in _T_TESTS]
    return Reproduction(
        paper="herding",
        seed=seed,
        tables=[
            Table("conditions", f"Captures in 200 steps, over {runs:,} runs", conditions),
            Table("t-tests", "Two-sample t-tests of the final scores, at the 5% level", t_tests),
        ],
        figures=[f"figure-{number}.png" for number in (*_FIGURES, 5)],
    )


def _compared(label: str, curve: Curve) -> Row:
    scenario, agent, paper, paper_stderr = CONDITIONS[label]
    mean, stderr = float(curve.mean[-1]), float(curve.stderr[-1])
    return {
        "condition": label,
        "scenario": scenario,
        "agent": agent,
        "mean": mean,
        "stderr": stderr,
        "paper": paper,
        "paper_stderr": paper_stderr,
        "errors_apart": (mean - paper) / hypot(stderr, paper_stderr),
    }


def _t_test(curves: dict[str, Curve], one: str, other: str, paper: str, differs: bool) -> Row:
    samples = curves[one].scores, curves[other].scores
    first, second = ((scores.mean(), scores.std(ddof=1), len(scores)) for scores in samples)
    p = float(ttest_ind_from_stats(*first, *second).pvalue) if first[1] or second[1] else None
    return {
        "conditions": f"{one} vs {other}",
        "difference": float(first[0] - second[0]),
        "p": p,
        "paper_p": paper,
        "same_verdict": None if p is None else (p < 0.05) == differs,
    }
