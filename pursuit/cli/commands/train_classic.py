from pathlib import Path
from typing import Annotated

from typer import Option

from pursuit.cli import options


def command(
    out: Annotated[Path, Option(metavar="DIR", help="Where to write them.")] = Path("networks"),
    seed: Annotated[int, Option(min=0, metavar="N", help="The shipped networks had 0.")] = 0,
    as_json: options.AsJson = False,
) -> None:
    """Rebuild the networks of the classic `adhoc`. It takes about 5 minutes on one core."""
    from pursuit.agents.classic.adhoc.training import UPDATES, train_all
    from pursuit.cli import output

    with output.progress_bar("Training", sum(UPDATES.values())) as progress:
        files = [str(file) for file in train_all(out, seed, progress)]
    if as_json:
        output.print_json({"files": files, "seed": seed})
    else:
        print("Wrote", *files)
