"""One small agent, written for each way in. They all make the same moves."""

import shlex
import sys
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from pursuit.protocols.errors import PursuitError, unknown

_BY_ENDING = {
    ".py": "agent.py",
    ".js": "agent.js",
    ".mjs": "agent.js",
    ".java": "Agent.java",
    ".c": "agent.c",
}


class Starter(NamedTuple):
    """`agent` is what `--agent` takes, once the shell command `build` has run, if there is one."""

    agent: str
    build: str | None = None


def write_starter(path: Path, zmq: bool = False) -> Starter:
    """Write a new agent in the language of `path`'s ending. With `zmq`, Python without our SDK."""
    if path.suffix not in _BY_ENDING:
        mistake = unknown("file ending", path.suffix, _BY_ENDING)
        raise PursuitError(f"{mistake} For any other language, see docs/protocol.md.")
    if zmq and path.suffix not in (".py", ".c"):
        raise PursuitError("the starters that speak ZeroMQ are in Python (.py) and C (.c)")
    name = "agent_zmq.py" if zmq and path.suffix == ".py" else _BY_ENDING[path.suffix]
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(files(__name__).joinpath(name).read_bytes())
    except OSError as error:
        raise PursuitError(f"cannot write {path}: {error.strerror}") from None
    if path.suffix == ".c":
        program = shlex.quote(f"{path.parent}/{path.stem}")
        return Starter(f"zmq:{program}", f"cc -O2 {shlex.quote(str(path))} -o {program} -lzmq")
    return Starter(f"zmq:{shlex.join([sys.executable, str(path)])}" if zmq else str(path))
