"""What the command shows: a bar for each stage, and then the standings."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress
from rich.table import Table

from pursuit.cli.output import console, printable
from pursuit.tournament.playing.parcels import Progress
from pursuit.tournament.reporting.columns import (
    UNRELIABLE,
    columns,
    estimate,
    is_unreliable,
    number,
)
from pursuit.tournament.results import Results

_LOG_EVERY = 30.0


@contextmanager
def staged_progress() -> Iterator[Progress]:
    """Where stderr is a log, a line now and then takes the bar's place."""
    shown = *progress.Progress.get_default_columns(), progress.MofNCompleteColumn()
    live, logged = sys.stderr.isatty(), time.monotonic()
    bars = progress.Progress(*shown, console=console(stderr=True), transient=True, disable=not live)
    tasks: dict[str, progress.TaskID] = {}

    def update(stage: str, done: int, total: int) -> None:
        nonlocal logged
        if stage not in tasks:
            tasks[stage] = bars.add_task(stage, total=total, completed=done)
        bars.update(tasks[stage], completed=done)
        if not live and time.monotonic() > logged + _LOG_EVERY:
            logged = time.monotonic()
            print(f"{stage}: {done:,} of {total:,}", file=sys.stderr)

    with bars:
        yield update


def print_standings(results: Results) -> None:
    table, shown = Table(box=None, pad_edge=False), columns(results)
    for column in shown:
        table.add_column(
            column.heading, justify="right" if column.numeric else "left", overflow="fold"
        )
    for row in zip(*(column.cells for column in shown)):
        table.add_row(*map(printable, row))
    console().print(table)
    better = "Higher" if results.higher_is_better else "Lower"
    notes = [f"{better} is better. Intervals and rank ranges are at 95%."]
    if results.intact:
        notes.append(f"Intact team: {estimate(results.intact)}.")
    if results.best_response:
        notes.append(f"Best response: {number(results.best_response)}.")
    print(*notes)
    if is_unreliable(results):
        print(UNRELIABLE)
    for team in results.excluded:
        print(printable(f"Below s_min in {team.scenario}: {team.name} ({number(team.pilot)})."))
    for standing in results.standings:
        if problem := standing.record.problem:
            print(printable(f"{standing.agent} could not be launched: {problem}"), file=sys.stderr)
