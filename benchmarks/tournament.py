"""A class's tournament from end to end, and the statistics and report of a very large one.

The full sizes: python benchmarks/tournament.py --entrants 40 --runs 50 200 --stored 400
"""

import argparse
import csv
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

TEAMS = ["specialist", "hesitant", "stepwise", "direct", "opportunist"]
STEPS = 200
TARGET = 8_000_000 / 600  # steps a second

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
    (folder / "tournament.toml").write_text(f'seed = "benchmark"\nagents = ["class"]\n{keys}')
    return folder / "tournament.toml"


def simple(count: int) -> dict[str, str]:
    return {f"student-{number:03}.py": SIMPLE.format(number=number) for number in range(count)}


def timed(file: Path, workers: int) -> tuple[float, float, float, float]:
    """Wall and CPU seconds, and the peak megabytes of the command and of all its processes."""
    command = [sys.executable, "-P", "-m", "pursuit", "tournament", file, "--workers", str(workers)]
    began, before = time.monotonic(), sum(psutil.Process().cpu_times()[2:4])
    process = psutil.Popen([*command, "--out", file.parent / "out"], stdout=subprocess.DEVNULL)
    own = total = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            sizes = [one.memory_info().rss for one in (process, *process.children(recursive=True))]
            own, total = max(own, sizes[0]), max(total, sum(sizes))
        time.sleep(0.2)
    assert process.returncode == 0
    cpu = sum(psutil.Process().cpu_times()[2:4]) - before
    return time.monotonic() - began, cpu, own / 2**20, total / 2**20


def grade_a_class(entrants: int, runs: int) -> None:
    with TemporaryDirectory() as name:
        keys = f'scenario = "herding"\nteams = {TEAMS}\nruns = {runs}'
        file = write(Path(name), simple(entrants - len(FAULTY)) | FAULTY, keys)
        wall, cpu, own, total = timed(file, workers=2)
        with (file.parent / "out/standings.csv").open() as table:
            faulty = [row for row in csv.DictReader(table) if row["faults"]]
    steps = entrants * len(TEAMS) * runs * STEPS
    print(
        f"{entrants} entrants x {len(TEAMS)} teams x {runs} runs ({steps:,} steps): {wall:.0f} s,"
        f" {cpu:.0f} CPU s, {steps / wall:,.0f} steps/s (target at full size: {TARGET:,.0f});"
        f" peak {own:.0f} MB, {total:.0f} MB with workers and agents"
    )
    for row in faulty:
        print("  {agent}: {faults}, {forfeits} forfeits, {withdrawn} withdrawn".format(**row))


class Entered(Exception):
    pass


def report_on(entrants: int, runs: int) -> None:
    """The scores are made up and written straight into the database: only the rest is timed."""
    from pursuit.tournament import run_tournament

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
        _, cpu, own, _ = timed(file, workers=1)
        size = (file.parent / "out/report.html").stat().st_size
    print(
        f"statistics and outputs for {entrants} entrants x {runs:,} runs: {cpu:.1f} CPU s,"
        f" peak {own:.0f} MB, report {size / 1000:.0f} kB (target: linear time, flat memory)"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, default=8)
    parser.add_argument("--runs", type=int, nargs="*", default=[20], help="with each team")
    parser.add_argument("--stored", type=int, default=40, help="entrants of the large one, or 0")
    arguments = parser.parse_args()
    for size in arguments.runs:
        grade_a_class(arguments.entrants, size)
    if many := arguments.stored:
        for shape in (many // 4, 10_000), (many, 2_500), (many, 10_000):
            report_on(*shape)
