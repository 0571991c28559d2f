"""Moving an untrusted agent into a container, with its own files and nobody else's."""

import shutil
import sys
from collections.abc import Iterable, Sequence
from os.path import exists, realpath
from pathlib import Path

from pursuit.containers import Container, Sandbox
from pursuit.containers.keeper import ENTRY
from pursuit.launching.specs import AgentSpec, BuiltInSpec, CommandSpec, ImageSpec, PythonSpec
from pursuit.protocols.errors import PursuitError

_MODULE = "python", "-P", "-m"


def sandboxed(
    spec: AgentSpec, sandbox: Sandbox, private: Iterable[Path] = (), folder: Path | None = None
) -> AgentSpec:
    """`spec` in a container, with copies of the files that it names. Built-ins stay as they are.

    With `folder`, it gets all of that instead. It is refused if it would see a `private` path.
    """
    if isinstance(spec, BuiltInSpec):
        return spec
    if isinstance(spec, ImageSpec):
        container = Container(spec.image, sandbox)
    else:
        luggage = _Luggage(folder)
        arguments = _arguments(spec, luggage)
        start = spec.folder if isinstance(spec, CommandSpec | PythonSpec) else None
        home = start and luggage.find(Path(start))
        files = tuple(luggage.files.items())
        container = Container(sandbox.image, sandbox, arguments, files, home or ENTRY)
    hidden = [path.resolve() for path in private]
    for _, copied in container.files:
        if shown := [path for path in hidden if path.is_relative_to(copied)]:
            raise PursuitError(f"{spec.label} would see {shown[0]}: give it a folder of its own")
    return CommandSpec(spec.label, tuple(container.command()), contained=True)


class _Luggage:
    """The files to copy, by their names in the container."""

    def __init__(self, folder: Path | None) -> None:
        self.files = {".": folder.resolve()} if folder else {}

    def find(self, path: Path) -> str | None:
        real = path.resolve()
        for name, packed in self.files.items():
            if real.is_relative_to(packed):
                return str(Path(ENTRY, name, real.relative_to(packed)))
        return None

    def pack(self, path: Path) -> str:
        """Where `path` will be. Its name tells nothing of the folders above it."""
        if packed := self.find(path):
            return packed
        name = f"{len(self.files)}/{path.name}" if path.name in self.files else path.name
        self.files[name] = path.resolve()
        return f"{ENTRY}/{name}"


def _arguments(spec: AgentSpec, luggage: _Luggage) -> tuple[str, ...]:
    if isinstance(spec, PythonSpec) and spec.source.endswith(".py"):
        agent = ":".join(filter(None, (luggage.pack(Path(spec.source)), spec.class_name)))
        return *_MODULE, "pursuit.launching.serve", agent
    if isinstance(spec, CommandSpec):
        words = _words(spec.argv, luggage)
        return words if spec.stdio else (*_MODULE, "pursuit.containers.gateway", *words)
    raise PursuitError(f"{spec.label} cannot go in a container: give it as a file or a command")


def _words(argv: Sequence[str], luggage: _Luggage) -> tuple[str, ...]:
    """A program that is installed here is taken from the image. Any other file is copied."""
    program, *rest = argv
    if program == sys.executable:
        installed = ["python"]
    elif (found := shutil.which(Path(program).name)) and realpath(found) == realpath(program):
        installed = [Path(program).name]
    else:
        installed, rest = [], list(argv)
    is_file = [word.startswith("/") and exists(word) for word in rest]  # noqa: PTH110
    return *installed, *(luggage.pack(Path(w)) if file else w for w, file in zip(rest, is_file))
