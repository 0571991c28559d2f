"""What `--agent` means."""

import re
import sys
from dataclasses import dataclass
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from pursuit.agents.catalogue import BUILT_INS
from pursuit.protocols.errors import PursuitError, unknown

_SERVE = sys.executable, "-P", "-m", "pursuit.launching.serve"


@dataclass(frozen=True)
class BuiltInSpec:
    label: str
    name: str
    options: tuple[tuple[str, str], ...] = ()

    def command(self) -> list[str]:
        return [*_SERVE, self.label]


@dataclass(frozen=True)
class PythonSpec:
    label: str
    source: str  # a module's name, or the absolute path of a .py file
    class_name: str | None = None

    def command(self) -> list[str]:
        return [*_SERVE, ":".join(filter(None, (self.source, self.class_name)))]


@dataclass(frozen=True)
class ClassSpec:
    """A class given to the Python API. It lives in this process, so it plays inline."""

    label: str
    agent_class: type

    def command(self) -> list[str]:
        raise PursuitError(
            f"{self.label} needs a process: give its file, as 'FILE.py:{self.label}'"
        )


AgentSpec = BuiltInSpec | PythonSpec | ClassSpec


def parse_agent(agent: str | type, folder: Path = Path()) -> AgentSpec:
    """Paths are relative to `folder`."""
    if isinstance(agent, type):
        return ClassSpec(agent.__name__, agent)
    name, _, rest = agent.partition(":")
    if name in BUILT_INS:
        return BuiltInSpec(agent, name, _options(agent, rest))
    if file := re.fullmatch(r"(.+\.py)(?::(\w+))?", agent):
        if not (path := folder / Path(file[1]).expanduser()).is_file():
            raise PursuitError(f"there is no agent file {path}")
        return PythonSpec(agent, str(path.resolve()), file[2])
    if re.fullmatch(r"\w+(\.\w+)*(:\w+)?", agent):
        package = name.partition(".")[0]
        if find_spec(package) or PathFinder.find_spec(package, [str(Path.cwd())]):
            return PythonSpec(agent, name, rest or None)
        if spec := _entry_point(agent):
            return spec
    raise unknown("agent", agent, BUILT_INS)


def is_member(spec: AgentSpec) -> bool:
    return isinstance(spec, BuiltInSpec) and BUILT_INS[spec.name].member


def _options(agent: str, text: str) -> tuple[tuple[str, str], ...]:
    pairs = [option.partition("=") for option in text.split(",") if option.strip()]
    if not all(equals for _, equals, _ in pairs):
        raise PursuitError(f"in {agent!r}, write options as NAME:KEY=VALUE,KEY=VALUE")
    return tuple((key.strip(), value.strip()) for key, _, value in pairs)


def _entry_point(name: str) -> PythonSpec | None:
    from importlib.metadata import entry_points  # slow to import, and seldom needed

    for point in entry_points(group="pursuit.agents", name=name):
        return PythonSpec(name, point.module, point.attr)
    return None
