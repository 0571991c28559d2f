from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from pursuit.cli import options
from pursuit.protocols.errors import PursuitError

if TYPE_CHECKING:
    from pursuit.reproduce import Table


class Paper(StrEnum):
    HERDING = "herding"
    CLASSIC = "classic"


def command(
    paper: Annotated[Paper, Argument(help="Grizou et al. (2016), or Barrett and Stone (2012).")],
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="For the figures and tables; by default results/PAPER."),
    ] = None,
    runs: Annotated[
        int | None,
        Option(
            min=2, help="Herding: runs a condition (1,000). Classic: mcts episodes a team (100)."
        ),
    ] = None,
    seed: options.Seed = None,
    workers: Annotated[
        int | None, Option(min=1, max=1024, help="Processes; by default, one a core.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Run a paper's experiments again, and set the results beside its own."""
    from pursuit.cli.output import print_json, tell
    from pursuit.evaluation import seed_text

    out = out or Path("results", paper)
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise PursuitError(f"cannot make the folder {out}: {error.strerror}") from None
    reproduction = import_module(f"pursuit.reproduce.{paper}").reproduce(
        out,
        seed=seed_text(seed),
        workers=workers,
        progress=tell,
        **({} if runs is None else {"runs": runs}),
    )
    reproduction.save(out)
    if as_json:
        print_json(reproduction)
        return
    for table in reproduction.tables:
        _print_table(table)
    print(f"seed {reproduction.seed}\nThe results are in {out}")


def _print_table(table: "Table") -> None:
    from pursuit.cli.output import print_table

    print(table.title)
    print_table(
        [key.replace("_", " ") for key in table.rows[0]],
        (map(_text, row.values()) for row in table.rows),
        right=[not isinstance(value, str) for value in table.rows[0].values()],
    )
    print()


def _text(value: object) -> str:
    match value:
        case None:
            return "-"
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.3g}" if 0 < abs(value) < 0.1 else f"{value:.3f}"
    return str(value)
