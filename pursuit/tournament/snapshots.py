"""Copies of entrants' files. The copies play, so an edit in mid-tournament mixes nothing."""

import hashlib
import os
import re
import tarfile
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from stat import S_IXUSR

from pursuit.protocols.errors import PursuitError

MOST_BYTES = 256 * 2**20
MOST_FILES = 20_000
LITTER = {"__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini"}
SOURCES = ".py", ".js", ".mjs", ".java"

_QUOTED = re.compile(r"""(?=["'](?:\./)?([^"'/\n]{1,200})["'/])""")
_IMPORTED = re.compile(r"^[ \t]*(?:from|import)[ \t]+(.+)", re.MULTILINE)


def is_litter(path: Path) -> bool:
    return path.name.startswith(".") or path.name in LITTER


def files_under(paths: Iterable[Path], private: Collection[Path] = ()) -> Iterator[Path]:
    """The files among and below `paths`, without those that a link brings in from elsewhere."""
    for top in paths:
        inside = top.resolve()
        if inside in private:
            continue
        if top.is_file():
            yield top
        for folder, folders, names in os.walk(top):
            here = Path(folder)
            folders[:] = [n for n in folders if _belongs(here / n, inside, private)]
            files = [here / name for name in names if _belongs(here / name, inside, private)]
            yield from filter(Path.is_file, files)


def _belongs(path: Path, inside: Path, private: Collection[Path]) -> bool:
    real = Path(os.path.realpath(path))
    return not is_litter(path) and real.is_relative_to(inside) and real not in private


def with_neighbours(files: Iterable[Path]) -> list[Path]:
    """`files`, and whatever lies beside them that their source imports or names in quotes."""
    found = list(files)
    for file in found:
        if file.suffix in SOURCES and file.is_file() and file.stat().st_size < 2**22:
            source = file.read_text(encoding="utf-8", errors="replace")
            names = {*_QUOTED.findall(source), *re.findall(r"\w+", str(_IMPORTED.findall(source)))}
            wanted = {name + suffix for name in names for suffix in ("", *SOURCES)}
            beside = wanted.intersection(os.listdir(file.parent))  # noqa: PTH208
            found += [file.parent / name for name in beside if file.parent / name not in found]
    return found


def pack(files: Iterable[Path], root: Path, shelf: Path) -> str:
    """Archive `files` on `shelf`, under the digest of their names and contents."""
    shelf.mkdir(exist_ok=True)
    chosen = sorted(set(_within_limits(files)))
    draft = shelf / "draft"
    with tarfile.open(draft, "w") as archive:
        for file in chosen:
            member, status = tarfile.TarInfo(file.relative_to(root).as_posix()), file.stat()
            member.size, member.mode = status.st_size, 0o755 if status.st_mode & S_IXUSR else 0o644
            with file.open("rb") as contents:
                archive.addfile(member, contents)
    digest = digest_of([draft])
    draft.replace(archive_path(shelf, digest))
    return digest


def _within_limits(files: Iterable[Path]) -> Iterator[Path]:
    size = 0
    for count, file in enumerate(files, 1):
        size += file.stat().st_size
        if size > MOST_BYTES or count > MOST_FILES:
            limits = f"{MOST_BYTES >> 20} MB and {MOST_FILES:,} files"
            raise PursuitError(f"an entry may have {limits}, and {file.name} is past that")
        yield file


def archive_path(shelf: Path, digest: str) -> Path:
    return shelf / f"{digest}.tar"


def is_archive(path: Path) -> bool:
    return bool(re.fullmatch(r"[0-9a-f]{24}\.tar", path.name))


def digest_of(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in sorted(files_under(paths)):
        with file.open("rb") as contents:
            digest.update(hashlib.file_digest(contents, "sha256").digest())
    return digest.hexdigest()[:24]
