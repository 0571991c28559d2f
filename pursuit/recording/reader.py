"""Reading a recording, as entries and as arrays."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import msgpack
import msgspec
import numpy as np
from numpy.typing import NDArray

from pursuit.protocols.errors import PursuitError, unknown
from pursuit.protocols.grid import Grid
from pursuit.protocols.language import Air
from pursuit.recording.entries import FORMAT, SEATS, TAG, End, Header, Mishap, Setup, Turn

Ints = NDArray[np.int64]
_ARRAY_PARTS = "prey", "capture_cell", "role", "reference", "protocol", "meanings", "confidence"
_LARGEST_ENTRY = 16 << 20


@dataclass(frozen=True)
class Recording:
    """One run. Every array has a row per step. `end` is None if the file was cut off."""

    header: Header
    turns: list[Turn]
    end: End | None

    def __repr__(self) -> str:
        return f"<Recording of {self.header.game}: {len(self.turns)} steps, score {self.score}>"

    @property
    def grid(self) -> Grid:
        return self.header.grid

    @property
    def score(self) -> int | None:
        return self.end.score if self.end else None

    @property
    def faults(self) -> list[Mishap]:
        return [fault for entry in (*self.turns, self.end) if entry for fault in entry.faults]

    @property
    def setups(self) -> dict[int, Setup]:
        """The team and its secret, by the step from which they hold."""
        changes = {step: turn.setup for step, turn in enumerate(self.turns) if turn.setup}
        return {0: self.header.setup} | changes

    @cached_property
    def before(self) -> Ints:
        """[step, predators then prey, x and y]"""
        return self._positions("before")

    @cached_property
    def after(self) -> Ints:
        """As `before`, once everyone has moved and before any reset."""
        return self._positions("after")

    @cached_property
    def moves(self) -> Ints:
        """[step, seat]: as chosen, before any slip."""
        return self._column("moves", SEATS)

    @cached_property
    def captured(self) -> NDArray[np.bool_]:
        return self._column("captured").astype(bool)

    @cached_property
    def sees(self) -> NDArray[np.bool_]:
        """[step, seat]: whether the prey was in sight."""
        return np.array([self.header.sees(t.before) for t in self.turns], bool).reshape(-1, SEATS)

    @cached_property
    def said(self) -> Ints:
        """[step, seat]: a symbol or an `Air` state."""
        return self._column("said", SEATS)

    @cached_property
    def aired(self) -> Ints:
        """As `said`, after the message noise."""
        return self._column("aired", SEATS)

    @cached_property
    def heard(self) -> Ints:
        """[step, listener, speaker]: after the radio's faults."""
        return self._column("heard", SEATS, SEATS)

    def beliefs(self, part: str, seat: int | None = None) -> NDArray[np.float64]:
        """[step, entry] of a part of the tested seat's `Belief`. NaN where it published none."""
        if part not in _ARRAY_PARTS:
            raise unknown("part of a belief", part, _ARRAY_PARTS)
        seat = self.header.seat if seat is None else seat
        rows = [getattr(t.beliefs and t.beliefs[seat], part, None) or () for t in self.turns]
        table = np.full((len(rows), max(map(len, rows), default=0)), np.nan)
        for step, row in enumerate(rows):
            table[step, : len(row)] = row
        return table

    def _column(self, name: str, *shape: int) -> Ints:
        silence = np.full(shape, Air.OFF)
        rows = [silence if (row := getattr(turn, name)) is None else row for turn in self.turns]
        return np.array(rows, np.int64).reshape(-1, *shape)

    def _positions(self, name: str) -> Ints:
        return np.stack(np.divmod(self._column(name, SEATS + 1), self.header.height), axis=-1)


def read_recording(path: str | Path) -> Recording:
    """A file that was cut off is read up to its last whole step."""
    try:
        with Path(path).open("rb") as file:
            return read_stream(file, str(path))
    except OSError as error:
        raise PursuitError(f"cannot read {path}: {error.strerror}") from None


@contextmanager
def collector_paused() -> Iterator[None]:
    """For making many lists and no cycles, where looking for cycles would double the time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@collector_paused()
def read_stream(file: BinaryIO, name: str = "the stream") -> Recording:
    maps = msgpack.Unpacker(file, max_buffer_size=_LARGEST_ENTRY)
    header = _header(maps, name)
    turns: list[Turn] = []
    try:
        for plain in maps:
            if _kind(plain) == "end":
                return Recording(header, turns, msgspec.convert(plain, End))
            entry = msgspec.convert(plain, Turn)
            symbols = chain(entry.said or (), entry.aired or (), *entry.heard or ())
            _check_cells(header, [*entry.before, *entry.after, *symbols], entry.setup)
            turns.append(entry)
    except (ValueError, msgpack.UnpackException) as error:
        raise PursuitError(f"{name} is damaged at step {len(turns)}: {error}") from None
    return Recording(header, turns, None)


def _header(maps: Iterator[Any], name: str) -> Header:
    try:
        plain: Any = next(maps, None)
    except (ValueError, msgpack.UnpackException):
        plain = None
    if _kind(plain) != TAG:
        raise PursuitError(f"{name} is not a recording. `pursuit play --record FILE` makes one.")
    if (version := plain.get("format")) != FORMAT:
        raise PursuitError(
            f"{name} is a recording of format {version!r:.20}, and this release reads format "
            f"{FORMAT}. Upgrade adhoc-pursuit."
        )
    try:
        header = msgspec.convert(plain, Header)
        _check_cells(header, header.start, header.setup)
    except ValueError as error:
        raise PursuitError(f"{name} has a damaged header: {error}") from None
    return header


def _kind(plain: object) -> object:
    return plain.get("type") if isinstance(plain, dict) else None


def _check_cells(header: Header, cells: list[int], setup: Setup | None) -> None:
    area = header.width * header.height
    if max(cells) >= area or (setup and (setup.capture_cell or 0) >= area):
        raise ValueError("a cell or a symbol lies outside the grid")
    if setup and setup.vocabulary and sorted(setup.vocabulary) != list(range(area)):
        raise ValueError("the vocabulary does not give each cell one symbol")
