from pathlib import Path
from typing import Annotated

from typer import Option

from pursuit.cli import options


def command(
    out: Annotated[Path, Option(metavar="FILE", help="Where to write the weights.")] = Path(
        "weights.npz"
    ),
    rounds: Annotated[
        int | None, Option(min=1, help="By default, as many as the shipped weights had.")
    ] = None,
    seed: Annotated[int, Option(min=0, metavar="N", help="The shipped weights had 0.")] = 0,
    as_json: options.AsJson = False,
) -> None:
    """Rebuild the weights of the herding planner. It takes about 17 minutes on one core."""
    from pursuit.cli import output
    from pursuit.training.schedule import ROUNDS, train_into

    rounds = rounds or ROUNDS
    with output.progress_bar("Training", rounds) as progress:
        digest = train_into(out, rounds, seed, progress)
    if as_json:
        output.print_json({"file": str(out), "rounds": rounds, "seed": seed, "sha256": digest})
    else:
        print(f"Wrote {out} (SHA-256 {digest})")
