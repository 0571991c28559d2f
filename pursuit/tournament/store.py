"""The results folder: one SQLite file that takes each run as it comes, and the entrants' files."""

import fcntl
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import repeat
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pursuit.protocols.errors import HostFault, PursuitError
from pursuit.tournament.fixtures import Fixture, Label, Series
from pursuit.world.compiled import Ints
from pursuit.world.faults import Fault
from pursuit.world.loop import Outcome

FORMAT_VERSION = 1
DATABASE = "results.sqlite"

_APPLICATION = int.from_bytes(b"ahpt")
_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE fixtures (
    id INTEGER PRIMARY KEY, key TEXT UNIQUE NOT NULL, definition TEXT NOT NULL,
    agent TEXT NOT NULL, scenario TEXT NOT NULL, team TEXT NOT NULL, current INTEGER NOT NULL
);
CREATE TABLE runs (
    fixture INTEGER, run INTEGER, score INTEGER NOT NULL, forfeit INTEGER NOT NULL,
    PRIMARY KEY (fixture, run)
) WITHOUT ROWID;
CREATE TABLE faults (
    fixture INTEGER, run INTEGER, kind TEXT, player INTEGER, step INTEGER, detail TEXT,
    count INTEGER, forfeit INTEGER, exit_code INTEGER, stderr TEXT
);
CREATE INDEX faults_by_run ON faults (fixture, run);
COMMIT;
"""
_OF = "fixture = (SELECT id FROM fixtures WHERE key = ?)"
_FAULT = "kind", "player", "step", "detail", "count", "forfeit", "exit_code", "stderr"
_ADD_RUN = "INSERT OR IGNORE INTO runs VALUES (?, ?, ?, ?)"
_ADD_FAULT = "INSERT INTO faults VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
_columns_of = attrgetter(*_FAULT)


class Played(NamedTuple):
    label: Label
    fixture: Fixture
    run: int
    score: int


class Store:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder, self.shelf, self._database = folder, folder / "entrants", database

    def contents(self) -> list[Path]:
        """What no entrant may be given, even when the results lie among the submissions."""
        return [self.folder, self.folder / DATABASE, self.shelf, self.folder / "replays"]

    def fact(self, name: str) -> str | None:
        found = self._database.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
        return found[0] if found else None

    def note(self, name: str, value: str) -> str:
        with self._database:
            self._database.execute("REPLACE INTO facts VALUES (?, ?)", [name, value])
        return value

    def page(self, run_id: str) -> Path:
        return self.folder / "replays" / f"{run_id}.html"

    def begin(self) -> None:
        """From here on, only the fixtures that are entered are current."""
        with self._database:
            self._database.execute("UPDATE fixtures SET current = 0")

    def enter(self, schedule: list[Series]) -> None:
        rows = (
            (fixture.key, fixture.json(), *label)
            for series in schedule
            for label, fixture in zip(series.labels, series.fixtures)
        )
        with self._database:
            self._database.executemany(
                "INSERT INTO fixtures VALUES (NULL, ?, ?, ?, ?, ?, 1) ON CONFLICT (key) DO UPDATE"
                " SET agent = excluded.agent, scenario = excluded.scenario, team = excluded.team,"
                " current = 1",
                rows,
            )

    def add(self, fixture: Fixture, outcome: Outcome) -> None:
        """Commit finished runs. A run that is already there stays as it is."""
        execute, forfeits = self._database.execute, outcome.forfeits
        scores = dict(zip(outcome.runs.tolist(), outcome.scores.tolist()))
        with self._database:
            [(number,)] = execute("SELECT id FROM fixtures WHERE key = ?", [fixture.key])
            for run, faults in outcome.faults.items():
                if execute(_ADD_RUN, (number, run, scores.pop(run), run in forfeits)).rowcount:
                    rows = [(number, run, *_columns_of(fault)) for fault in faults]
                    self._database.executemany(_ADD_FAULT, rows)
            rest = zip(repeat(number), scores, scores.values(), repeat(0))
            self._database.executemany(_ADD_RUN, rest)

    def missing(self, fixture: Fixture, runs: int) -> list[range]:
        query = f"SELECT run FROM runs WHERE {_OF} AND run < ? ORDER BY run"
        gaps, expected = [], 0
        for (run,) in self._database.execute(query, [fixture.key, runs]):
            if run > expected:
                gaps.append(range(expected, run))
            expected = run + 1
        return gaps + [range(expected, runs)] * (expected < runs)

    def scores(self, series: Series, index: int, runs: range) -> Ints:
        """The scores of some runs of one fixture, with a forfeit's for those withdrawn."""
        fixture = series.fixtures[index]
        query = f"SELECT score FROM runs WHERE {_OF} AND run >= ? AND run < ? ORDER BY run"
        stop = min(runs.stop, series.limit(index))
        played = self._database.execute(query, [fixture.key, runs.start, stop]).fetchall()
        scores = np.full(len(runs), fixture.scenario.forfeit_score)
        scores[: max(0, stop - runs.start)] = [score for (score,) in played]
        return scores

    def score_counts(self, fixture: Fixture, runs: int) -> list[tuple[int, bool, int, int]]:
        """Rows of (score, forfeit, how many runs, the first of them)."""
        query = (
            f"SELECT score, forfeit, count(*), min(run) FROM runs WHERE {_OF} AND run < ?"
            " GROUP BY score, forfeit"
        )
        return self._database.execute(query, [fixture.key, runs]).fetchall()

    def faults(self, fixture: Fixture, runs: range) -> Iterator[tuple[int, Fault]]:
        query = (
            f"SELECT run, {', '.join(_FAULT)} FROM faults WHERE {_OF} AND run >= ? AND run < ?"
            " ORDER BY run, rowid"
        )
        for run, *values in self._database.execute(query, [fixture.key, runs.start, runs.stop]):
            fields = dict(zip(_FAULT, values))
            fields["forfeit"] = bool(fields["forfeit"])
            yield run, Fault(**fields)

    def superseded(self) -> int:
        """How many stored runs belong to other entrants, scenarios, seeds or rules."""
        query = (
            "SELECT count(*) FROM runs WHERE fixture IN (SELECT id FROM fixtures WHERE NOT current)"
        )
        return int(self._database.execute(query).fetchone()[0])

    def find(self, run_id: str) -> Played:
        key, _, run = run_id.strip().partition("-")
        query = (
            "SELECT agent, scenario, team, definition, run, score FROM fixtures"
            " JOIN runs ON fixture = id WHERE key = ? AND run = ?"
        )
        if not (found := self._database.execute(query, [key, run]).fetchone()):
            raise PursuitError(f"there is no run {run_id!r} in {self.folder}: runs.csv lists them")
        return Played(Label(*found[:3]), Fixture.from_json(found[3]), *found[4:])


@contextmanager
def writing(folder: Path) -> Iterator[Store]:
    """The folder's store, made if need be, for this tournament alone."""
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # The system lets go of this lock however the process ends.
            lock = stack.enter_context((folder / ".lock").open("w"))
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise PursuitError(f"another tournament is running in {folder}") from None
        except OSError as error:
            raise PursuitError(f"cannot write to {folder}: {error.strerror}") from None
        yield stack.enter_context(_opened(folder))


@contextmanager
def reading(folder: Path) -> Iterator[Store]:
    if not (folder / DATABASE).is_file():
        raise PursuitError(f"{folder} is not a tournament's results: it has no {DATABASE}")
    with _opened(folder) as store:
        yield store


@contextmanager
def _opened(folder: Path) -> Iterator[Store]:
    path = folder / DATABASE
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            _check_format(database, path)
            yield Store(folder, database)
    except sqlite3.OperationalError as error:
        raise HostFault(f"cannot use {path}: {error}") from None
    except sqlite3.DatabaseError as error:
        raise PursuitError(f"{path} is damaged, or not a tournament's results: {error}") from None


def _check_format(database: sqlite3.Connection, path: Path) -> None:
    if not database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
        database.executescript(_SCHEMA)
    [(application, version)] = database.execute(
        "SELECT * FROM pragma_application_id, pragma_user_version"
    )
    if application != _APPLICATION:
        raise PursuitError(f"{path} is another program's database: choose another folder")
    if version != FORMAT_VERSION:
        raise PursuitError(
            f"{path} has format {version}, and this version reads format {FORMAT_VERSION}"
        )
