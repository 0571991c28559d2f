"""Recordings of single runs. Reading one needs no engine; `recorder` holds the writing side."""

from pursuit.recording.reader import Recording, read_recording

__all__ = ["Recording", "read_recording"]
