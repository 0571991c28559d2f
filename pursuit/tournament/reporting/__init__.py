"""The files that a tournament leaves for people: tables, and the report."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from pursuit.tournament.fixtures import Series
from pursuit.tournament.reporting import latex, report, sheets
from pursuit.tournament.results import Results
from pursuit.tournament.store import Store


def write_outputs(
    results: Results, schedule: list[Series], store: Store, pages: Mapping[str, int]
) -> None:
    """`pages` has the score that each replay page shows, by run."""
    names = (name for series in schedule for label in series.labels for name in label)
    # Excel needs a byte-order mark to read accents, and plain readers are better off without one.
    encoding = "utf-8" if all(map(str.isascii, names)) else "utf-8-sig"
    tables = {
        "standings.csv": sheets.standings(results),
        "teams.csv": sheets.teams(results),
        "pairs.csv": sheets.pairs(results),
        "runs.csv": sheets.runs(schedule, store),
    }
    for name, rows in tables.items():
        with _replacing(store.folder / name, encoding) as file:
            sheets.write(file, rows)
    with _replacing(store.folder / "standings.tex") as file:
        file.write(latex.table(results))
    with _replacing(store.folder / "report.html") as file:
        file.writelines(report.page(results, pages))


@contextmanager
def _replacing(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """A kill leaves the old file or the new one, never half of either."""
    draft = path.with_name(".draft")
    with draft.open("w", encoding=encoding, errors="replace", newline="") as file:
        yield file
    draft.replace(path)
