"""What `--agent` means."""

# ruff: noqa: PTH112, PTH113
# Path.is_file raises on a name that is too long, as a command may well be.

import re
import shlex
import shutil
import sys
from dataclasses import dataclass, replace
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from os.path import abspath, expanduser, isdir, isfile
from pathlib import Path

from pursuit.agents.catalogue import BUILT_INS, built_in_class
from pursuit.launching.process import Command
from pursuit.protocols.briefing import Game
from pursuit.protocols.errors import PursuitError, unknown

_SERVE = sys.executable, "-P", "-m", "pursuit.launching.serve"
ENTRIES = "agent.py", "agent.js", "Agent.java", "run"  # what makes a folder an agent
RUNNERS = {
    ".js": ("node",),
    ".mjs": ("node",),
    ".cjs": ("node",),
    ".java": ("java",),
    ".jar": ("java", "-jar"),
    ".py": (sys.executable,),
}


@dataclass(frozen=True)
class BuiltInSpec:
    label: str
    name: str
    options: tuple[tuple[str, str], ...] = ()

    def command(self) -> Command:
        return Command((*_SERVE, self.label))


@dataclass(frozen=True)
class PythonSpec:
    label: str
    source: str  # a module's name, or the absolute path of a .py file
    class_name: str | None = None
    folder: str | None = None

    def command(self) -> Command:
        agent = ":".join(filter(None, (self.source, self.class_name)))
        return Command((*_SERVE, agent), folder=self.folder)


@dataclass(frozen=True)
class ClassSpec:
    """A class given to the Python API. It lives in this process, so it plays inline."""

    label: str
    agent_class: type

    def command(self) -> Command:
        raise PursuitError(
            f"{self.label} needs a process: give its file, as 'FILE.py:{self.label}'"
        )


@dataclass(frozen=True)
class CommandSpec:
    """Any program. It speaks JSON lines with `stdio`, and ZeroMQ without."""

    label: str
    argv: tuple[str, ...]
    stdio: bool = True
    folder: str | None = None
    contained: bool = False

    def command(self) -> Command:
        _check_program(self.argv[0], self.label)  # only now, as a container may be running it
        return Command(self.argv, self.stdio, self.folder, self.contained)


@dataclass(frozen=True)
class ImageSpec:
    label: str
    image: str

    def command(self) -> Command:
        from pursuit.containers import image_command  # which itself names agents

        return Command(tuple(image_command(self.image)), stdio=True, contained=True)


@dataclass(frozen=True)
class OutsideSpec:
    """A place kept open for an agent that someone else starts."""

    label: str

    def command(self) -> Command:
        raise PursuitError(f"{self.label} connects by itself")


AgentSpec = BuiltInSpec | PythonSpec | ClassSpec | CommandSpec | ImageSpec | OutsideSpec
Agent = str | Path | type
"""An agent as users name it."""


def parse_agent(agent: Agent, folder: Path = Path()) -> AgentSpec:
    """Paths are relative to `folder`, where files and commands also run."""
    if isinstance(agent, type):
        return ClassSpec(agent.__name__, agent)
    if not isinstance(agent, str | Path):
        raise PursuitError(f"an agent is a name, a file or a class, not an object: {agent!r}")
    agent = str(agent)
    name, _, rest = agent.partition(":")
    if name in BUILT_INS:
        return BuiltInSpec(agent, name, _options(agent, rest))
    if name == "docker" and rest:
        return ImageSpec(agent, rest)
    if name in ("cmd", "zmq") and rest:
        return _command(agent, rest, folder, stdio=name == "cmd")
    file = re.fullmatch(r"(.+\.py)(?::(\w+))?", agent)
    if file and isfile(path := located(file[1], folder)):
        return PythonSpec(agent, str(path), file[2], str(folder.resolve()))
    for entry in ENTRIES if agent else ():
        if isfile(path := located(agent, folder) / entry):
            return replace(parse_agent(f"./{entry}", path.parent), label=agent)
    if isfile(located(agent, folder)) or " " in agent.strip():
        return _command(agent, agent, folder, stdio=True)
    is_folder = agent and isdir(located(agent, folder))
    if not is_folder and (file or "/" in agent or Path(agent).suffix in RUNNERS):
        raise PursuitError(f"there is no agent file {folder / (file[1] if file else agent)}")
    if re.fullmatch(r"\w+(\.\w+)*(:\w+)?", agent):
        found = package_of(name)
        if found and (found.origin or "." in name):  # a bare folder is no module
            return PythonSpec(agent, name, rest or None)
        if spec := _entry_point(agent):
            return spec
    if is_folder:
        raise PursuitError(f"the folder {agent} has none of {', '.join(ENTRIES)}: name a file")
    raise unknown("agent", agent, BUILT_INS)


def agent_for(game: Game, agent: Agent, folder: Path = Path()) -> AgentSpec:
    """`parse_agent`, and an error for a built-in that does not play `game`."""
    spec = parse_agent(agent, folder)
    if isinstance(spec, BuiltInSpec):
        built_in_class(spec.name, game)
    return spec


def is_member(spec: AgentSpec) -> bool:
    return isinstance(spec, BuiltInSpec) and BUILT_INS[spec.name].member


def package_of(module: str) -> ModuleSpec | None:
    """Its top package, installed or in the current folder. Nothing is imported."""
    package = module.partition(".")[0]
    return find_spec(package) or PathFinder.find_spec(package, [str(Path.cwd())])


def located(word: str, folder: Path) -> Path:
    # Links are not followed: a virtual environment's python is one.
    return Path(abspath(folder / expanduser(word)))  # noqa: PTH100, PTH111


def _command(label: str, text: str, folder: Path, stdio: bool) -> CommandSpec:
    def is_file(word: str) -> bool:
        return isfile(located(word, folder))

    try:
        words = [text] if is_file(text) else shlex.split(text) or [text]
    except ValueError as error:
        raise PursuitError(f"cannot read the command {text!r}: {error}") from None
    argv = [str(located(word, folder)) if is_file(word) else word for word in words]
    if is_file(words[0]):
        argv[:0] = RUNNERS.get(Path(words[0]).suffix, ())
    if isfile(argv[0]):
        _check_program(argv[0], label)
    return CommandSpec(label, tuple(argv), stdio, str(folder.resolve()))


def _check_program(program: str, label: str) -> None:
    if not shutil.which(program):
        why = "there is no such file or program"
        if isfile(program):
            why = "it is not executable. Make it so, or give a whole command, as in 'perl agent.pl'"
        raise PursuitError(f"cannot run {program} for the agent {label!r}: {why}")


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
