"""Small tournaments, and agents to enter in them."""

import csv
import json
import sqlite3
import time
from contextlib import closing

from pursuit.tournament import run_tournament

CHASER = """
class Chaser:
    def act(self, seen):
        grid, goal = seen.grid, seen.prey or seen.teammates[0]
        return min(range(5), key=lambda move: grid.distance(grid.moved(seen.me, move), goal))
"""
WANDERER = """
import random

class Wanderer:
    def start(self, briefing):
        self.random = random.Random(briefing.seed)

    def act(self, seen):
        return self.random.randrange(5)
"""
CRASHER = """
class Crasher:
    def act(self, seen):
        raise RuntimeError("no idea what to do")
"""
# It fails in about half of the runs, and which ones depends only on the draws.
FLAKY = """
class Flaky:
    def start(self, briefing):
        if int(briefing.seed) % 2:
            raise RuntimeError("not today")

    def act(self, seen):
        return 0
"""
SMALL = {
    "scenario": "classic",
    "teams": ["greedy", "teammate-aware"],
    "runs": 12,
    "seed": "dev",
    "settings": {"steps": 40},
    "replays": False,
}
OUTPUTS = "standings.csv", "runs.csv", "pairs.csv", "teams.csv", "standings.tex", "report.html"


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def write(folder, files=None, **keys):
    """A small classic tournament, with `keys` changed. None leaves a key out."""
    for name, text in (files or {}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    lines = [f"{key} = {toml(value)}" for key, value in (SMALL | keys).items() if value is not None]
    (folder / "tournament.toml").write_text("\n".join(lines), encoding="utf-8")
    return folder / "tournament.toml"


def hold(folder, files=None, out="out", workers=1, **keys):
    return run_tournament(write(folder, files, **keys), folder / out, workers=workers)


def by_name(results):
    return {standing.agent: standing for standing in results.standings}


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def outputs(folder):
    return {name: (folder / name).read_bytes() for name in OUTPUTS}


def stored_runs(folder):
    if not (folder / "results.sqlite").exists():
        return 0
    with closing(sqlite3.connect(folder / "results.sqlite", timeout=60)) as database:
        made = database.execute("SELECT 1 FROM sqlite_master WHERE name = 'runs'").fetchone()
        return database.execute("SELECT count(*) FROM runs").fetchone()[0] if made else 0


def wait_until(condition, seconds=180):
    due = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < due, "waited in vain"
        time.sleep(0.05)
