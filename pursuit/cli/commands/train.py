from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pursuit.cli import options


def command(
    game: Annotated[str, Argument(help="herding or classic.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where to write them.")] = Path("networks"),
    rounds: Annotated[
        int | None, Option(min=1, help="For each network. By default, as the shipped one had.")
    ] = None,
    seed: Annotated[int, Option(min=0, metavar="N", help="The shipped networks had 0.")] = 0,
    as_json: options.AsJson = False,
) -> None:
    """Rebuild the networks of `adhoc`. It takes 10 to 20 minutes on one core."""
    from pursuit.cli import output
    from pursuit.training import courses_for, train_into

    courses = courses_for(game, rounds)
    with output.progress_bar("Training", sum(course.rounds for course in courses)) as progress:
        files = [str(train_into(out, course, seed, progress)) for course in courses]
    if as_json:
        output.print_json({"files": files, "seed": seed})
    else:
        print("Wrote", *files)
