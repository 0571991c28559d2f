"""From the names, globs and folders in a tournament file to one entry for each entrant."""

import glob
import os
import re
import shlex
from collections.abc import Collection, Iterable, Iterator
from os.path import exists, expanduser, isdir, isfile, islink, realpath
from pathlib import Path
from typing import NamedTuple

from pursuit.agents.catalogue import BUILT_INS
from pursuit.launching.specs import ENTRIES, located
from pursuit.protocols.errors import PursuitError
from pursuit.tournament.file import Entry
from pursuit.tournament.snapshots import SOURCES, is_archive, is_litter

# os.path answers False where pathlib raises: for a command too long to be a file's name.
# ruff: noqa: PTH111, PTH112, PTH113, PTH114, PTH207

MOST_ENTRANTS = 1000

_PAPERWORK = {".md", ".txt", ".toml", ".csv", ".pdf", ".html", ".log", ".tex"}
_PLAYS = re.compile(rb"def act\b|hello")


class Found(NamedTuple):
    """`agent`, as `--agent` takes it in the folder `start`, and the `files` that it names.

    A `submission` was turned up by a glob or a folder, so it may be broken in any way.
    """

    name: str
    agent: str
    start: Path
    files: tuple[Path, ...] = ()
    extras: tuple[Path, ...] = ()
    submission: bool = False


def is_built_in(agent: str) -> bool:
    return agent.partition(":")[0] in BUILT_INS


def find(listed: Iterable[str | Entry], folder: Path, private: Collection[Path]) -> list[Found]:
    """A file that is listed, and found by a glob as well, enters once."""
    named: dict[str, Found] = {}
    for written in listed:
        entry = Entry(written) if isinstance(written, str) else written
        extras = tuple(path for pattern in entry.files for path in _extras(pattern, folder))
        for one in _expand(entry, folder, private):
            first = named.setdefault(one.name, one._replace(extras=extras))
            if (first.agent, first.start) != (one.agent, one.start):
                raise PursuitError(f"two entries are called {one.name!r}")
            if len(named) > MOST_ENTRANTS:
                raise PursuitError(f"a tournament takes up to {MOST_ENTRANTS:,} entrants")
    return list(named.values())


def _expand(entry: Entry, folder: Path, private: Collection[Path]) -> Iterator[Found]:
    text, name = entry.agent, entry.name or entry.agent
    with_class = re.fullmatch(r"(.+\.py)(:\w+)", text)
    path = located(with_class[1] if with_class else text, folder)
    if is_built_in(text):
        yield Found(name, text, folder)
    elif isfile(path):
        yield Found(
            name, f"./{path.name}{with_class[2] if with_class else ''}", path.parent, (path,)
        )
    elif isdir(path) and is_agent(path):
        if not entry.name:
            _refuse_a_class(text, path)
        yield Found(entry.name or text.rstrip("/"), ".", path, (path,))
    elif isdir(path) or glob.has_magic(text):
        pattern = f"{glob.escape(text.rstrip('/'))}/*" if isdir(path) else text
        matches = [m for m in _glob(pattern, folder) if _may_be_agent(folder / m, private)]
        if not matches and (isdir(path) or " " not in text or " " not in text.rpartition("/")[2]):
            raise PursuitError(f"{text!r} holds no agent, looking from {folder}")
        for match in matches:
            label = os.fsencode(match).decode(errors="backslashreplace")
            if entry.name:
                label = f"{entry.name} {Path(label).name}" if matches[1:] else entry.name
            yield _submission(label, located(match, folder))
        if not matches:
            yield _command(name, text, folder)
    else:
        yield _command(name, text, folder)


def _submission(name: str, path: Path) -> Found:
    if not isdir(path):
        return Found(name, f"./{path.name}", path.parent, (path,), submission=True)
    start = _unwrapped(path)
    # A student's folder with one program in it leaves no doubt, whatever that is called.
    programs = programs_in(start)
    agent = f"./{programs[0]}" if len(programs) == 1 and not is_agent(start) else "."
    return Found(name, agent, start, (path,), submission=True)


def _unwrapped(folder: Path) -> Path:
    """An unpacked archive often leaves the files a folder or two down."""
    inner = [path for path in folder.glob("*") if isdir(path) and not is_litter(path)]
    if len(inner) != 1 or islink(inner[0]) or is_agent(folder) or programs_in(folder):
        return folder
    return _unwrapped(inner[0])


def programs_in(folder: Path) -> list[str]:
    return sorted(file.name for suffix in SOURCES for file in folder.glob(f"[!.]*{suffix}"))


def _command(name: str, text: str, folder: Path) -> Found:
    """Or a module or an image, which name no files."""
    parts = re.fullmatch(r"(cmd:|zmq:|(?=\S+ ))(.*\S.*)", text, re.DOTALL)
    if not parts:
        return Found(name, text, folder)
    try:
        program, *words = shlex.split(parts[2])
    except ValueError as error:
        raise PursuitError(f"cannot read the command {text!r}: {error}") from None
    if islink(folder / program):  # such as a virtual environment's python, which cannot move
        program = str(located(program, folder))
        text = parts[1] + shlex.join([program, *words])
    relative = [word for word in (program, *words) if word[:1] not in "/~"]
    return Found(name, text, folder, tuple(filter(exists, (located(w, folder) for w in relative))))


def _glob(pattern: str, folder: Path) -> list[str]:
    matches = glob.glob(expanduser(pattern), root_dir=folder, recursive=True)
    return sorted(match.rstrip("/") for match in matches)


def _extras(pattern: str, folder: Path) -> list[Path]:
    if not (matches := _glob(pattern, folder)):
        raise PursuitError(f"nothing in {folder} matches the file {pattern!r}")
    return [located(match, folder) for match in matches]


def is_agent(folder: Path) -> bool:
    return any(isfile(folder / name) for name in ENTRIES)


def _refuse_a_class(text: str, folder: Path) -> None:
    """One student's agent.py must not turn the whole class's folder into a single entrant."""
    main = next(folder / name for name in ENTRIES if isfile(folder / name))
    source = main.read_bytes()
    for other in sorted(set(folder.iterdir()) - {main}):
        plays = other.suffix in SOURCES and isfile(other) and _PLAYS.search(other.read_bytes())
        if (plays or is_agent(other)) and not re.search(_mention(other), source):
            raise PursuitError(
                f"{text!r} holds {main.name}, which makes it one agent, but also {other.name}:"
                f" write '{text.rstrip('/')}/*' for many entrants, or give the one a `name`"
            )


def _mention(file: Path) -> bytes:
    return rb"\b%s\b" % re.escape(os.fsencode(file.stem))


def _may_be_agent(path: Path, private: Collection[Path]) -> bool:
    paperwork = path.suffix.lower() in _PAPERWORK and not isdir(path)
    ours = is_archive(path) or Path(realpath(path)) in private
    return not (paperwork or is_litter(path) or ours)
