from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pursuit.cli import options
from pursuit.cli.collector import collect_less


def command(
    file: Annotated[Path, Argument(metavar="FILE", help="The tournament, in TOML.")],
    out: Annotated[
        Path, Option(metavar="DIR", help="The results folder. Name it again to resume.")
    ],
    runs: Annotated[
        int | None, Option(min=1, help="Runs with each team, in place of the file's `runs`.")
    ] = None,
    workers: Annotated[
        int | None, Option(min=1, max=1024, help="Processes. By default one a core, up to 8.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster instead.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Rank many agents, and write the standings and a report."""
    from pursuit.cli.output import print_json
    from pursuit.cli.standings import print_standings, staged_progress
    from pursuit.tournament import run_tournament

    collect_less()
    with staged_progress() as progress:
        results = run_tournament(
            file, out, runs=runs, workers=workers, scheduler=scheduler, progress=progress
        )
    if as_json:
        print_json(results)
    else:
        print_standings(results)
        print(f"Played {results.played:,} new runs. The report is {out / 'report.html'}")
