"""A class's tournament from end to end, on workers and on Dask, and the report of a huge one."""

import csv
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from distributed import LocalCluster
from measuring import PURSUIT, SEED, figure, pursuit, row, table

from pursuit.tournament import run_tournament

TEAMS = ["specialist", "hesitant", "stepwise", "direct", "opportunist"]

SIMPLE = """
class Agent:
    def act(self, seen):
        grid, goal = seen.grid, seen.prey or seen.teammates[{number} % 3]
        goal = grid.moved(goal, {number} % 5)
        return min(range(5), key=lambda move: grid.distance(grid.moved(seen.me, move), goal))
"""
FAULTY = {
    "hang.py": "class Agent:\n    def act(self, seen):\n        __import__('time').sleep(3600)",
    "crash.py": "class Agent:\n    def act(self, seen):\n        __import__('os').abort()",
    "flood.sh": """#!/bin/sh
echo '{"type": "hello", "protocol": 1}'
exec yes '{"type": "reply", "id": 0}'
""",
}


def write(folder: Path, agents: dict[str, str], keys: str) -> Path:
    (folder / "class").mkdir()
    for name, source in agents.items():
        (file := folder / "class" / name).write_text(source)
        file.chmod(0o755)
    (folder / "tournament.toml").write_text(f'seed = "{SEED}"\nagents = ["class"]\n{keys}')
    return folder / "tournament.toml"


def simple(count: int) -> dict[str, str]:
    return {f"student-{number:03}.py": SIMPLE.format(number=number) for number in range(count)}


def herding(runs: int) -> str:
    return f'scenario = "herding"\nteams = {TEAMS}\nruns = {runs}'


def grade_a_class(runs: int) -> tuple[float, float]:
    """Seconds on two workers, and the peak megabytes of all processes together."""
    with TemporaryDirectory() as name:
        file, out = (
            write(Path(name), simple(40 - len(FAULTY)) | FAULTY, herding(runs)),
            Path(name, "out"),
        )
        command = [*PURSUIT, "tournament", file, "--workers", "2", "--out", out]
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(command, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = process, *process.children(recursive=True)
                peak = max(peak, sum(one.memory_info().rss for one in family))
            time.sleep(0.2)
        with (out / "standings.csv").open() as standings:
            assert sum(bool(one["faults"]) for one in csv.DictReader(standings)) == len(FAULTY)
    return time.perf_counter() - start, peak / 2**20


def played_with(options: str) -> float:
    with TemporaryDirectory() as name:
        file = write(Path(name), simple(8), herding(200))
        return pursuit(f"tournament {options}", file, "--out", Path(name, "out")).seconds


def on_dask() -> float:
    """The cluster is up before the clock starts, but its workers have not imported us."""
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        return played_with(f"--scheduler {cluster.scheduler_address}")


class Entered(Exception):
    pass


def report_on(entrants: int, runs: int = 10_000) -> float:
    """The scores are made up and written straight into the database: only the rest is timed."""

    def stop_before_playing(stage: str, *_: int) -> None:
        if stage == "Playing":
            raise Entered

    with TemporaryDirectory() as name:
        keys = f'scenario = "classic"\nruns = {runs // 4}\nreplays = false\nbest_response = false'
        file = write(Path(name), simple(entrants), keys)
        with suppress(Entered):
            run_tournament(file, file.parent / "out", workers=1, progress=stop_before_playing)
        with closing(sqlite3.connect(file.parent / "out/results.sqlite")) as database, database:
            database.execute(
                "WITH RECURSIVE n(run) AS (SELECT 0 UNION ALL SELECT run + 1 FROM n LIMIT ?)"
                " INSERT OR IGNORE INTO runs"
                " SELECT id, run, id / 100 + abs(random() % 20), 0 FROM fixtures CROSS JOIN n",
                [runs // 4],
            )
        return pursuit("tournament --workers 1", file, "--out", file.parent / "out").cpu_seconds


def main() -> None:
    table("Tournament", "Measured", "Target")
    (_, smaller), (seconds, larger) = grade_a_class(50), grade_a_class(200)
    row(
        "40 Python entrants, 5 teams, 200 herding runs: 8 million steps, "
        "with three entrants that hang, crash and flood",
        f"{figure(seconds)} s",
        "600 s",
    )
    peaks = f"{smaller:.0f} and {larger:.0f} MB"
    row("Its peak memory with 50 runs and with 200, agents included", peaks, "flat")
    reports = f"{figure(report_on(100))} and {figure(report_on(400))} CPU s"
    row("Statistics and report for 100 and 400 entrants, of 10,000 runs each", reports, "linear")

    table("8 entrants, 1.6 million steps, on", "Measured", "Times as fast as one worker")
    row("One worker", f"{figure(one := played_with('--workers 1'))} s", "")
    for label, seconds in ("Two workers", played_with("--workers 2")), ("Two on Dask", on_dask()):
        row(label, f"{figure(seconds)} s", f"{one / seconds:.2f}")


if __name__ == "__main__":
    main()
