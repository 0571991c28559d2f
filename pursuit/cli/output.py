"""What commands print: results on stdout, everything else on stderr."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from itertools import zip_longest
from typing import TYPE_CHECKING

import msgspec
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Column, Table

if TYPE_CHECKING:
    from pursuit.evaluation import Evaluation, Result


def console(stderr: bool = False) -> Console:
    """Users' text stays text, and a pipe gets whole lines."""
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else 200
    return Console(file=stream, markup=False, highlight=False, emoji=False, width=width)


def printable(text: str) -> str:
    """Without the control characters by which an agent could drive the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)


def print_json(document: object) -> None:
    print(msgspec.json.encode(document).decode())


def tell(line: str) -> None:
    print(printable(line), file=sys.stderr)


def print_table(
    headings: Sequence[str], rows: Iterable[Iterable[str]], right: Sequence[bool] = ()
) -> None:
    """`right` says which of the first columns are aligned to the right."""
    columns = (
        Column(heading, justify="right" if numeric else "left", overflow="fold")
        for heading, numeric in zip_longest(headings, right)
    )
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    console().print(table)


def progress_bars(wanted: bool = True) -> Progress:
    """On stderr, and disabled unless that is a terminal."""
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    hidden = not (wanted and sys.stderr.isatty())
    return Progress(*columns, console=console(stderr=True), transient=True, disable=hidden)


@contextmanager
def progress_bar(label: str, total: int, wanted: bool = True) -> Iterator[Callable[[int], None]]:
    """Yields the function that advances it. Meanwhile, inline agents' prints go to stderr."""
    with progress_bars(wanted) as bar, redirect_stdout(sys.stderr):
        task = bar.add_task(label, total=total)
        yield lambda done: bar.advance(task, done)


def print_evaluation(evaluation: "Evaluation") -> None:
    print_table(
        ["agent", "runs", f"mean {evaluation.unit}", "std. error", "faults"],
        map(_row, evaluation.results),
        right=[False, True, True, True],
    )
    for result in evaluation.results:
        for line in result.inference.lines() if result.inference else ():
            print(f"{result.agent}: {line}")
    print(f"seed {evaluation.seed}")


def _row(result: "Result") -> list[str]:
    faults = [f"{kind} {count}" for kind, count in result.faults.items()]
    faults += [f"forfeited {result.forfeits}"] * bool(result.forfeits)
    stderr = "-" if result.stderr is None else f"{result.stderr:.3f}"
    return [
        result.agent,
        str(result.runs),
        f"{result.mean:.3f}",
        stderr,
        ", ".join(faults) or "none",
    ]


def print_faults(evaluation: "Evaluation") -> None:
    for result in evaluation.results:
        for fault in result.examples:
            tell(f"{result.agent}: {fault}")
