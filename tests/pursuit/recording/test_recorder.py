import json

import numpy as np
import pytest

from pursuit import Move, PursuitError, evaluate, load_scenario
from pursuit.launching.arena import Arena, lineup_for
from pursuit.launching.specs import parse_agent
from pursuit.recording import read_recording
from pursuit.recording.recorder import Recorder
from pursuit.recording.sinks import FileSink
from support.command import pursuit
from support.recordings import believer, play_into, recorded


def record(path, scenario, run, *batches):
    """The recording of `run`, by a recorder that watches each of `batches` being played."""
    recorder = Recorder(scenario, "dev", run, ["member"], [FileSink(path)])
    with Arena(lineup_for(scenario, parse_agent("member"))) as arena:
        outcomes = [arena.play(scenario, "dev", np.array(runs), recorder) for runs in batches]
    recorder.finish(outcomes[-1])
    return read_recording(path)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "match.rec"


def test_the_arrays_hold_what_the_watchers_saw(path):
    outcome, steps = play_into([FileSink(path)], steps=80, radio_loss=0.3)
    recording, seats = read_recording(path), steps[0].drawn.seats[:, 0]

    assert recording.score == outcome.scores[0] == recording.captured.sum() > 0
    assert recording.header.seed == "dev"
    assert recording.header.scenario["radio_loss"] == 0.3
    for name in "moves", "said", "aired", "captured":
        assert getattr(recording, name).tolist() == [getattr(s, name)[0].tolist() for s in steps]
    for name in "before", "after":
        cells = [[list(recording.grid.cell(n)) for n in getattr(s, name)[0]] for s in steps]
        assert getattr(recording, name).tolist() == cells
    for player, seat in enumerate(seats):
        assert recording.heard[:, seat].tolist() == [s.heard[player][0].tolist() for s in steps]


def test_sight_is_what_the_agent_was_shown(path):
    shown = []

    class Looker:
        def act(self, seen):
            shown.append(seen.prey is not None)
            return Move.RIGHT

    recording = recorded(path, Looker, steps=60)

    assert recording.sees[:, recording.header.seat].tolist() == shown
    assert len(set(shown)) == 2


def test_a_run_is_the_same_alone_and_in_a_batch(path):
    alone, batched = (record(path, load_scenario("classic"), 5, runs) for runs in ([5], range(20)))

    assert alone == batched
    assert alone.score == len(alone.turns) > 0


def test_a_run_that_is_played_again_is_recorded_once(path):
    assert len(record(path, load_scenario("herding", {"steps": 5}), 0, [0], [0]).turns) == 5


def test_a_change_of_secret_is_recorded_at_its_step(path):
    _, steps = play_into([FileSink(path)], steps=20, change_at=10)
    setups = read_recording(path).setups

    assert list(setups) == [0, 10]
    assert setups[0] != setups[10]
    assert setups[10].vocabulary == list(steps[10].drawn.secrets[0].protocol.vocabulary)


def test_beliefs_that_do_not_fit_the_game_are_left_out_and_named(path):
    teams = {f"{n}" * 1000: n / 1000 for n in range(500)}
    agent = believer(prey=[0.5] * 20_000, role=[0.25, 0.25, 0.5, 0], meanings=[49] * 49, team=teams)
    recording = recorded(path, agent, steps=3)
    published = recording.turns[0].beliefs[recording.header.seat]

    assert recording.beliefs("role").tolist() == [[0.25, 0.25, 0.5, 0]] * 3
    assert recording.beliefs("prey").shape == (3, 0)
    assert published.malformed == [
        "prey has 20,000 entries, not 49",
        "meanings names cell 49, of 49",
    ]
    assert max(published.team.values()) == pytest.approx(0.499)
    assert path.stat().st_size < 12_000


def test_a_forfeit_is_recorded_after_the_last_whole_step(path, tmp_path):
    agent = tmp_path / "leaver.py"
    agent.write_text(
        "import os, sys\n"
        "class Leaver:\n"
        "    def act(self, seen):\n"
        "        if seen.step == 4:\n"
        "            print('goodbye', file=sys.stderr, flush=True)\n"
        "            os._exit(7)\n"
        "        return 9 if seen.step == 1 else 0\n"
    )
    played = pursuit("play", "--agent", agent, "--seed", "dev", "--record", path, "--json")
    recording = read_recording(path)
    illegal, forfeit = recording.faults

    assert json.loads(played.stdout)["results"][0]["scores"] == [recording.score] == [0]
    assert len(recording.turns) == 4
    assert (illegal.kind, illegal.step, illegal.forfeit) == ("illegal", 1, False)
    assert (forfeit.kind, forfeit.step, forfeit.exit_code) == ("exit", 4, 7)
    assert forfeit.forfeit and forfeit.seat == recording.header.seat and "goodbye" in forfeit.stderr


def test_a_forfeit_before_the_first_step_is_recorded(path):
    class Broken:
        def start(self, briefing):
            raise ValueError("no thanks")

        def act(self, seen):
            return Move.STAY

    recording = recorded(path, Broken)

    assert recording.before.shape == (0, 5, 2)
    assert recording.faults[-1].forfeit and "no thanks" in recording.faults[-1].detail


def test_a_classic_run_that_starts_captured_is_recorded(path):
    scenario = load_scenario("classic", {"size": 3})
    run = evaluate(scenario, "member", 1000, "dev").results[0].scores.index(0)
    recording = record(path, scenario, run, [run])
    *predators, prey = map(recording.grid.cell, recording.header.start)

    assert (recording.score, recording.turns, recording.header.starts_captured) == (0, [], True)
    assert set(predators) == set(recording.grid.neighbours(prey))


def test_a_match_that_cannot_start_leaves_the_file_alone(path, tmp_path):
    play_into([FileSink(path)], steps=3)
    earlier = path.read_bytes()
    (tmp_path / "broken.py").write_text("import no_such_module")
    played = pursuit("play", "--agent", tmp_path / "broken.py", "--record", path)

    assert played.returncode == 2 and "did not start" in played.stderr
    assert path.read_bytes() == earlier


def test_a_recording_replaces_an_earlier_one_and_no_other_file(path):
    for steps in 5, 3:
        play_into([FileSink(path)], steps=steps)
    assert len(read_recording(path).turns) == 3

    path.write_text("class MyAgent: ...")
    with pytest.raises(PursuitError, match="is not a recording"):
        FileSink(path)


def test_a_two_predator_game_is_refused_before_it_is_played(path):
    played = pursuit("play", "leading", "--record", path)

    assert played.returncode == 2 and "leading cannot be recorded" in played.stderr
    assert not played.stdout and not path.exists()


@pytest.mark.parametrize("name", ["", "missing/match.rec"])
def test_a_path_that_cannot_be_written_is_refused_at_once(tmp_path, name):
    with pytest.raises(PursuitError, match="cannot record to"):
        FileSink(tmp_path / name)
