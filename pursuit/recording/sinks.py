"""Where a recorder's entries go."""

import os
from pathlib import Path
from typing import Protocol

from pursuit.protocols.errors import PursuitError
from pursuit.recording.entries import TAG


class Sink(Protocol):
    def write(self, entry: bytes, first: bool) -> None:
        """Take one packed entry. A `first` one replaces all that came before."""


class FileSink:
    """Leaves the file alone until the match has started. Each entry is flushed as it comes."""

    def __init__(self, path: str | Path) -> None:
        self._path = Path(path)
        checked = self._path if self._path.exists() else self._path.parent
        if self._path.is_dir() or not self._path.parent.is_dir():
            raise PursuitError(f"cannot record to {path}: name a file in a folder that exists")
        if not os.access(checked, os.R_OK | os.W_OK):
            raise PursuitError(f"cannot record to {path}: {checked} is not writable")
        if self._path.is_file() and not _replaceable(self._path):
            raise PursuitError(f"cannot record to {path}: it exists, and is not a recording")

    def write(self, entry: bytes, first: bool) -> None:
        try:
            with self._path.open("wb" if first else "ab") as file:
                file.write(entry)
        except OSError as error:
            raise PursuitError(f"cannot record to {self._path}: {error.strerror}") from None


def _replaceable(path: Path) -> bool:
    with path.open("rb") as file:
        opening = file.read(32)
    return not opening or TAG.encode() in opening


class MemorySink:
    def __init__(self) -> None:
        self.entries: list[bytes] = []

    def write(self, entry: bytes, first: bool) -> None:
        if first:
            self.entries = [entry]
        else:
            self.entries.append(entry)
