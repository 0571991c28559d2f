from io import BytesIO
from itertools import accumulate
from pathlib import Path

import msgpack
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pursuit import PursuitError
from pursuit.recording.reader import read_recording, read_stream
from pursuit.viewer.frames import frames_of, stage_of

# Never make this file again: it is the proof that the recordings people already have still open.
FORMAT_1 = Path(__file__).with_name("format-1.rec")
DATA = FORMAT_1.read_bytes()
ENTRIES = list(msgpack.Unpacker(BytesIO(DATA)))


def read_changed(entry, **fields):
    entries = [one | fields if n == entry else one for n, one in enumerate(ENTRIES)]
    return read_stream(BytesIO(b"".join(map(msgpack.packb, entries))))


def test_a_recording_of_format_1_still_opens():
    recording = read_recording(FORMAT_1)

    assert (recording.header.seed, recording.grid, recording.score) == ("dev", (5, 5), 0)
    assert recording.before.shape == (5, 5, 2)
    assert recording.before[2].tolist() == [[0, 0], [0, 2], [1, 3], [4, 4], [1, 1]]
    assert recording.moves[2].tolist() == [0, 2, 4, 4]
    assert recording.heard[2, 0].tolist() == [13, 3, 3, -1]
    assert recording.beliefs("role")[4].tolist() == [0.5, 0.25, 0.125, 0.125]
    assert {step: one.capture_cell for step, one in recording.setups.items()} == {0: 7, 3: 15}
    assert [(one.kind, one.step, one.forfeit) for one in recording.faults] == [
        ("illegal", 1, False),
        ("exit", 5, True),
    ]


def test_a_file_cut_anywhere_opens_to_its_last_whole_step():
    sizes = [len(msgpack.packb(one, use_single_float=n > 0)) for n, one in enumerate(ENTRIES)]
    ends, whole = list(accumulate(sizes)), read_recording(FORMAT_1)
    assert ends[-1] == len(DATA)
    for cut in {*range(ends[0], len(DATA), 13), *ends[:-1], *(end - 1 for end in ends[1:])}:
        recording = read_stream(BytesIO(DATA[:cut]))

        assert recording.turns == whole.turns[: sum(end <= cut for end in ends) - 1]
        assert recording.score is None


@pytest.mark.parametrize("data", [b"", DATA[:50], b"\xc1", b"<!doctype html>", b'{"seed": 1}'])
def test_what_is_not_a_recording_is_named_as_such(data):
    with pytest.raises(PursuitError, match="is not a recording"):
        read_stream(BytesIO(data))


def test_a_missing_file_is_a_clear_error(tmp_path):
    with pytest.raises(PursuitError, match=r"cannot read .*gone\.rec: No such file"):
        read_recording(tmp_path / "gone.rec")


def test_a_later_format_asks_for_an_upgrade():
    with pytest.raises(PursuitError, match=r"format 2.*Upgrade"):
        read_changed(0, format=2)


def test_unknown_fields_are_ignored():
    assert read_changed(1, weather="fine") == read_recording(FORMAT_1)


@pytest.mark.parametrize(
    "fields", [{"before": [0, 1, 2, 3, 25]}, {"moves": [0]}, {"type": "other"}]
)
def test_a_damaged_step_is_named(fields):
    with pytest.raises(PursuitError, match="damaged at step 2"):
        read_changed(3, **fields)


@given(st.dictionaries(st.integers(0, len(DATA) - 1), st.integers(0, 255), min_size=1, max_size=3))
def test_any_damage_gives_a_clear_error_or_a_recording_that_can_be_shown(damage):
    try:
        recording = read_stream(BytesIO(bytes(damage.get(n, b) for n, b in enumerate(DATA))))
    except PursuitError as error:
        assert "the stream" in str(error)
    else:
        assert len(frames_of(recording, slice(None), 100)) > len(recording.before)
        assert stage_of(recording.header, seed=False).seed is None


def test_a_seat_without_beliefs_has_none():
    recording = read_recording(FORMAT_1)

    assert np.isfinite(recording.beliefs("role")).all()
    assert recording.beliefs("role", seat=recording.header.seat ^ 1).size == 0
    with pytest.raises(PursuitError, match="Did you mean 'role'"):
        recording.beliefs("roles")
