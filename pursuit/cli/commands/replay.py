import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from pursuit.cli import options


def command(
    results: Annotated[Path, Argument(metavar="DIR", help="A tournament's results folder.")],
    run_id: Annotated[str, Argument(help="From the report, or the id column of runs.csv.")],
    record: Annotated[
        Path | None, Option(metavar="FILE", help="Record it, for `pursuit view`.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Play one run of a tournament again. Exits with 1 if its score is not the stored one."""
    from pursuit.cli.output import print_json, printable
    from pursuit.tournament import replay

    again = replay(results, run_id, record)
    for fault in again.faults:
        print(printable(str(fault)), file=sys.stderr)
    if as_json:
        print_json(again)
    else:
        who = f"{again.agent} ({again.scenario}, {again.team})"
        print(printable(f"{who}: {again.score} {again.unit}."))
        print(
            f"The replay differs from the stored score, {again.stored_score}. An agent may depend"
            " on the clock, on earlier runs, or on a seed other than its briefing's."
            if again.differs
            else "That is the stored score."
        )
    raise Exit(int(again.differs))
