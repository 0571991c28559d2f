"""What the benchmarks share. Each prints its tables as docs/performance.md holds them."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

SEED = "benchmark"
PURSUIT = sys.executable, "-P", "-m", "pursuit"


def table(*headings: str) -> None:
    print()
    row(*headings)
    print("|---" * len(headings) + "|")


def row(*cells: object) -> None:
    print("|", "".join(f"{cell} | " if cell else "| " for cell in cells).rstrip(), flush=True)


def figure(number: float) -> str:
    """Three significant digits, with no exponent."""
    rounded = float(f"{number:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def span(numbers: list[float]) -> str:
    return f"{figure(min(numbers))} to {figure(max(numbers))}"


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


class Usage(NamedTuple):
    """The CPU time includes the command's children. The memory is the largest process's peak."""

    seconds: float
    cpu_seconds: float
    megabytes: float


def pursuit(arguments: str, *more: str | Path, **variables: str) -> Usage:
    """Run a `pursuit` command to its end."""
    command, start = [*PURSUIT, *arguments.split(), *more], time.perf_counter()
    process = subprocess.Popen(command, env=os.environ | variables, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"`pursuit {arguments}` failed")
    cpu = usage.ru_utime + usage.ru_stime
    return Usage(time.perf_counter() - start, cpu, usage.ru_maxrss / 1024)
