"""Admitting an entrant: checking it, copying its files, and pinning what it is."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from pursuit import agents
from pursuit.containers import Sandbox
from pursuit.containers.engine import image_id
from pursuit.launching.specs import (
    ENTRIES,
    RUNNERS,
    AgentSpec,
    BuiltInSpec,
    CommandSpec,
    ImageSpec,
    PythonSpec,
    agent_for,
    package_of,
)
from pursuit.protocols.briefing import Game
from pursuit.protocols.errors import HostFault, PursuitError
from pursuit.tournament.file import Entry
from pursuit.tournament.finding import Found, find, is_agent, programs_in
from pursuit.tournament.fixtures import MEMBER, Program
from pursuit.tournament.snapshots import digest_of, files_under, pack, with_neighbours


class Entrant(NamedTuple):
    """With a `problem`, it cannot be launched, and forfeits every run."""

    name: str
    program: Program
    problem: str | None = None


class Registrar:
    """Admits the agents and teams of the file in `folder`, and copies their files to `shelf`.

    No copy holds any of the `private` paths. In a sandbox, none holds another entrant's either.
    """

    def __init__(self, folder: Path, shelf: Path, game: Game, private: Iterable[Path]) -> None:
        self._folder, self._shelf, self._game = folder.resolve(), shelf, game
        self._private = _real(private)

    def admit(self, listed: Sequence[str | Entry], sandbox: Sandbox | None = None) -> list[Entrant]:
        found = find(listed, self._folder, self._private)
        claimed = _real(path for one in found for path in one.files) if sandbox else set()
        image = image_id(sandbox.image) if sandbox and claimed else ""
        entrants = []
        for one in found:
            private = self._private | (claimed - _real((*one.files, *one.extras)))
            try:
                entrants.append(Entrant(one.name, self._program(one, private, sandbox, image)))
            except (PursuitError, OSError, UnicodeError) as error:
                if isinstance(error, HostFault):
                    raise
                if not one.submission:
                    raise PursuitError(str(error)) from None
                problem = str(error).replace(f"{self._folder}/", "")
                entrants.append(Entrant(one.name, Program(one.name), _encodable(problem)))
        return list(_kept_apart(entrants))

    def _program(
        self, found: Found, private: set[Path], sandbox: Sandbox | None, image: str
    ) -> Program:
        if found.submission:
            _check_submission(found, bool(sandbox))
        spec = agent_for(self._game, found.agent, found.start)
        if isinstance(spec, BuiltInSpec):
            return MEMBER if spec.label == "member" else Program(spec.label, version=_our_digest())
        # A stranger's file could name a classmate's, so in a sandbox nothing comes along unasked.
        named = found.files if sandbox else with_neighbours(found.files)
        paths = [*named, *found.extras]
        folders = [path if path.is_dir() else path.parent for path in paths]
        root = Path(os.path.commonpath([found.start, *folders]))
        archive = pack(files_under(paths, private), root, self._shelf) if paths else None
        start = found.start.relative_to(root).as_posix()
        return Program(found.agent, archive, start, image + _installed_digest(spec), sandbox)


def _kept_apart(entrants: list[Entrant]) -> Iterator[Entrant]:
    """Two who hand in the same files each get runs and replays under their own name."""
    seen: set[Program] = set()
    for one in entrants:
        twin = one.program.archive and one.program in seen
        seen.add(one.program)
        own = structs.replace(one.program, version=one.program.version + one.name)
        yield one._replace(program=own) if twin else one


def _check_submission(found: Found, sandboxed: bool) -> None:
    [path] = found.files
    found.agent.encode()  # a file's name may not be text at all
    if sandboxed and path.is_symlink():
        raise PursuitError("a link is not followed into a sandbox: submit the file itself")
    if found.agent == "." and not is_agent(found.start):
        others = ", ".join(programs_in(found.start))
        remedy = f": rename whichever of {others} is to run" if others else ""
        raise PursuitError(f"its folder has none of {', '.join(ENTRIES)}{remedy}")
    if path.is_file() and path.suffix not in RUNNERS and not os.access(path, os.X_OK):
        raise PursuitError(
            f"it is not executable, and its name ends in none of {', '.join(RUNNERS)}."
            " Unpack an archive, and export a notebook as a script"
        )


def _encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def _real(paths: Iterable[Path]) -> set[Path]:
    return {Path(os.path.realpath(path)) for path in paths}


@cache
def _our_digest() -> str:
    return digest_of([Path(agents.__file__).parent])


def _installed_digest(spec: AgentSpec) -> str:
    """Of what is not copied: an image, a module, or a command's files with absolute paths."""
    if isinstance(spec, ImageSpec):
        return image_id(spec.image)
    if isinstance(spec, CommandSpec):
        written = [word for word in spec.argv if word.startswith("/") and word in spec.label]
        return digest_of(map(Path, filter(os.path.isfile, written)))
    if not isinstance(spec, PythonSpec) or spec.source.endswith(".py"):
        return ""
    found = package_of(spec.source)
    assert found
    return digest_of(map(Path, found.submodule_search_locations or [str(found.origin)]))
