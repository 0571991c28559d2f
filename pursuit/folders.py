"""Output folders, checked before a long job rather than after it."""

from pathlib import Path
from tempfile import TemporaryFile

from pursuit.protocols.errors import PursuitError


def prepare_folder(folder: Path, contents: str) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise PursuitError(f"cannot write {contents} to {folder}: {error.strerror}") from None
