import pytest

from pursuit import PursuitError
from pursuit.viewer.frames import frames_of, stage_of
from support.recordings import believer, recorded

EVERYTHING = slice(None), 1000


@pytest.fixture
def path(tmp_path):
    return tmp_path / "match.rec"


@pytest.mark.parametrize("reference", ["absolute", "relative"])
def test_a_symbol_means_where_the_prey_was_when_it_was_said(path, reference):
    recording = recorded(path, steps=60, reference=reference, message_noise=0, radio_delay=2)
    frames = [frame for frame in frames_of(recording, *EVERYTHING) if frame.kind == "step"]
    checked = 0
    for spoken, arrived in zip(frames, frames[2:]):
        for speaker in (seat for seat in range(4) if spoken.aired[seat] >= 0):
            assert spoken.means[speaker] == spoken.state[4]
            assert arrived.reads[speaker - 1][speaker] == spoken.state[4]
            checked += 1
    assert checked > 50


def test_a_newcomer_reads_symbols_by_its_own_belief(path):
    recording = recorded(path, believer(meanings=[7] * 49, reference=[1, 0]), steps=30)
    seat = recording.header.seat
    read = {cell for f in frames_of(recording, *EVERYTHING) if f.reads for cell in f.reads[seat]}

    assert read == {7, None}


def test_a_capture_has_its_own_frame_with_everyone_at_their_stations(path):
    recording = recorded(path, steps=80)
    frames = frames_of(recording, *EVERYTHING)
    captures, truth = [frame for frame in frames if frame.kind == "capture"], frames[0].truth

    assert [frame.step - 1 for frame in captures] == recording.captured.nonzero()[0].tolist() != []
    assert all(frame.state == [*truth.stations, truth.capture_cell] for frame in captures)
    assert (frames[-1].ending, frames[-1].score) == ("played", len(captures))


def test_beliefs_are_marked_by_the_chance_that_they_give_to_the_truth(path):
    header = recorded(path, steps=1, reference="absolute").header
    meanings = [header.setup.vocabulary.index(symbol) for symbol in range(49)]
    role, chances = header.setup.roles[header.seat], [0.1, 0.2, 0.3, 0.4]

    def marks(**parts):
        recording = recorded(path, believer(**parts), steps=1, reference="absolute")
        return frames_of(recording, *EVERYTHING)[0].minds[header.seat].marks

    assert marks(role=chances) == {"role": 100 * (role + 1)}
    assert marks(meanings=meanings, confidence=[0.5] * 49) == {"vocabulary": 500}
    assert marks(meanings=meanings, reference=[0.2, 0.8]) == {"vocabulary": 0, "reference": 200}
    assert marks(team={"specialist": 0.75, "other": 0.25}) == {"team": 750}


def test_a_range_of_steps_keeps_the_score_and_the_secret_of_its_time(path):
    recording = recorded(path, steps=80, change_at=60)
    whole, part = frames_of(recording, *EVERYTHING), frames_of(recording, slice(70, 75), 5)

    assert [frame.step for frame in part if frame.kind == "step"] == [70, 71, 72, 73, 74]
    assert part[0].captures == recording.captured[:70].sum() > 0
    assert part[0].truth == [frame.truth for frame in whole if frame.truth][1]
    with pytest.raises(PursuitError, match="too many"):
        frames_of(recording, slice(None), 79)
    with pytest.raises(PursuitError, match="has steps 0:80"):
        frames_of(recording, slice(80, 90), 100)


def test_sight_is_given_as_offsets(path):
    assert sorted(stage_of(recorded(path, steps=1, sight=1).header, True).sight) == [
        (0, 0), (0, 1), (0, 6), (1, 0), (6, 0),
    ]  # fmt: skip
    assert stage_of(recorded(path, scenario="herding-full", steps=1).header, True).sight is None
