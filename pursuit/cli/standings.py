"""What `tournament` shows: a bar for each stage, and then the standings."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

from rich.progress import TaskID

from pursuit.cli.output import print_table, printable, progress_bars, tell
from pursuit.tournament.playing.parcels import Progress
from pursuit.tournament.reporting.columns import (
    UNRELIABLE,
    columns,
    estimate,
    is_unreliable,
    number,
)
from pursuit.tournament.results import Record, Results

_LOG_EVERY = 30.0


@contextmanager
def staged_progress() -> Iterator[Progress]:
    """Where stderr is a log, a line at each stage and now and then takes the bar's place."""
    bars, logged = progress_bars(), time.monotonic()
    tasks: dict[str, TaskID] = {}

    def update(stage: str, done: int, total: int) -> None:
        nonlocal logged
        if stage not in tasks:
            if done == total:
                return
            tasks[stage], logged = bars.add_task(stage, total=total, completed=done), -inf
        bars.update(tasks[stage], completed=done)
        if bars.disable and time.monotonic() > logged + _LOG_EVERY:
            logged = time.monotonic()
            tell(f"{stage}: {done:,} of {total:,}")

    with bars:
        yield update


def print_standings(results: Results) -> None:
    shown = columns(results)
    rows = (map(printable, row) for row in zip(*(column.cells for column in shown)))
    print_table([column.heading for column in shown], rows, [column.numeric for column in shown])
    better = "Higher" if results.higher_is_better else "Lower"
    print(f"{better} is better. Intervals and rank ranges are at 95%.")
    if results.intact:
        print(f"Intact team: {estimate(results.intact)}.")
    if results.best_response:
        print(f"Best response: {number(results.best_response)}.")
    if is_unreliable(results):
        print(UNRELIABLE)
    for team in results.excluded:
        print(printable(f"Below s_min in {team.scenario}: {team.name} ({number(team.pilot)})."))
    for standing in results.standings:
        for trouble in _troubles(standing.record):
            tell(f"{standing.agent}: {trouble}")


def _troubles(record: Record) -> Iterator[str]:
    """A line for each. That of a traceback is its last."""
    if record.problem:
        yield f"could not be launched: {record.problem}"
    for incident in record.incidents:
        fault = incident.example
        complained = fault.kind == "exit" and (fault.exit_code or 0) > 0
        said = (fault.stderr.strip() if complained else "") or fault.detail.strip()
        runs = f"{incident.runs:,} run{'s' * (incident.runs > 1)}"
        yield f"{fault.kind} in {runs}: " + said.rpartition("\n")[2][:200]
