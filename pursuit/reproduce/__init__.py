"""The papers' experiments, run again. Each paper is a module with a `reproduce` function."""

import csv
from pathlib import Path

import msgspec
from msgspec import Struct

Row = dict[str, str | int | float | bool | None]


class Table(Struct, frozen=True):
    """Every row has the same keys, which head the columns. `name` is that of its CSV file."""

    name: str
    title: str
    rows: list[Row]


class Reproduction(Struct, frozen=True, kw_only=True):
    """Our results beside a paper's. `figures` names the files drawn into the output folder."""

    version: int = 1
    paper: str
    seed: str
    tables: list[Table]
    figures: list[str]

    def save(self, out: Path) -> None:
        """Write it all as results.json, and each table as a CSV file."""
        (out / "results.json").write_bytes(msgspec.json.format(msgspec.json.encode(self)))
        for table in self.tables:
            with (out / f"{table.name}.csv").open("w", newline="", encoding="utf-8") as file:
                writer = csv.DictWriter(file, table.rows[0])
                writer.writeheader()
                writer.writerows(table.rows)
