from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from pursuit.cli import options


def command(
    results: Annotated[Path, Argument(metavar="DIR", help="A tournament's results folder.")],
    run_id: Annotated[str, Argument(metavar="RUN_ID", help="From the report, or runs.csv.")],
    record: options.Record = None,
    as_json: options.AsJson = False,
) -> None:
    """Play one run of a tournament again. Exits with 1 if its score is not the stored one."""
    from pursuit.cli.output import print_json, printable, tell
    from pursuit.tournament import replay

    again = replay(results, run_id, record)
    for fault in again.faults:
        tell(str(fault))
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
