from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to write them.")],
    force: Annotated[bool, Option("--force", help="Replace the keys that are there.")] = False,
) -> None:
    """Make tokens and encryption keys for a broker, a world and four players."""
    from pursuit.broker.keys import write_keys

    write_keys(folder, force)
    print(f"Wrote keys and tokens to {folder}. Give each party its own file, and no other.")
