import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    file: Annotated[
        Path, Argument(metavar="FILE", help="Its ending picks the language: .py, .js, .java or .c.")
    ] = Path("agent.py"),
    zmq: Annotated[bool, Option("--zmq", help="Python with only pyzmq and msgpack.")] = False,
) -> None:
    """Write a starter agent that plays sensibly at once."""
    from pursuit.starters import write_starter

    starter = write_starter(file, zmq)
    agent = shlex.quote(starter.agent)
    steps = starter.build, f"pursuit check {agent}", f"pursuit play --agent {agent}"
    print(f"Wrote {file}. Next:", *filter(None, steps), sep="\n  ")
