import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pursuit import PursuitError
from pursuit.recording import read_recording
from pursuit.tournament import replay, run_tournament
from support.command import pursuit, pursuit_json
from support.tournament import CHASER, CRASHER, by_name, hold, outputs, rows, write

EXAMPLES = Path(__file__).parents[3] / "examples/tournaments"


def test_the_least_file_writes_its_outputs_and_prints_the_standings(tmp_path):
    (tmp_path / "submissions").mkdir()
    (tmp_path / "submissions/ann.py").write_text(f"print('chatter')\n{CHASER}")
    least = 'scenario = "herding"\nruns = 4\nseed = 7\nagents = ["bayes", "submissions/*.py"]\n'
    (tmp_path / "least.toml").write_text(least)

    done = pursuit("tournament", tmp_path / "least.toml", "--out", tmp_path / "out", "--workers", 1)

    assert done.returncode == 0, done.stderr
    standings = rows(tmp_path / "out/standings.csv")
    assert [row["agent"] for row in standings] == ["bayes", "submissions/ann.py"]
    assert f"{float(standings[0]['mean']):.2f} ±" in done.stdout
    assert "chatter" not in done.stdout
    assert all((tmp_path / "out" / name).exists() for name in ("results.sqlite", "report.html"))


def test_the_terminal_tells_each_stage_and_what_went_wrong_with_whom(tmp_path):
    files = {"a.py": "import numpyy", "b.py": CRASHER, "c.py": CHASER.replace("return", "_ =")}
    files["d.py"] = "import os\nprint('thinking')\nos.kill(os.getpid(), 9)"
    file = write(tmp_path, files, agents=["*.py"], runs=1)

    done = pursuit("tournament", file, "--out", tmp_path / "out", "--workers", 1)

    assert set(done.stderr.splitlines()) >= {
        "Playing: 0 of 8",
        "d.py: exit in 2 runs: its process was killed by signal 9",
        "a.py: exit in 2 runs: ModuleNotFoundError: No module named 'numpyy'",
        "b.py: crash in 2 runs: RuntimeError: no idea what to do",
        "c.py: illegal in 2 runs: None is not a move: give 0 to 4",
    }


def test_a_plain_script_can_hold_a_tournament(tmp_path):
    write(tmp_path, agents=["greedy"])
    script = "import pursuit\nprint(pursuit.run_tournament('tournament.toml', 'out').played)"
    (tmp_path / "script.py").write_text(script)

    assert subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path) == b"48\n"


def test_any_run_replays_from_a_moved_results_folder_after_the_entrant_has_changed(tmp_path):
    hold(tmp_path, {"mine.py": CHASER}, agents=["mine.py"])
    (tmp_path / "mine.py").write_text(CRASHER)
    moved = (tmp_path / "out").rename(tmp_path / "moved")
    run = min(rows(moved / "runs.csv"), key=lambda row: abs(int(row["score"]) - 10))

    again = pursuit_json("replay", ".", run["id"], "--record", tmp_path / "run.record", cwd=moved)

    assert (again["score"], again["differs"], again["faults"]) == (int(run["score"]), False, [])
    assert read_recording(tmp_path / "run.record").score == int(run["score"])
    with pytest.raises(PursuitError, match="there is no run 'nonsense'"):
        replay(moved, "nonsense")
    with pytest.raises(PursuitError, match=r"has no results\.sqlite"):
        replay(tmp_path, run["id"])


def test_a_replay_that_differs_says_so(tmp_path, monkeypatch):
    moody = f"import os\nassert 'SULK' not in os.environ\n{CHASER}"
    best = hold(tmp_path, {"mine.py": moody}, agents=["mine.py"]).standings[0].record.best
    monkeypatch.setenv("SULK", "1")

    done = pursuit("replay", tmp_path / "out", best.id)

    assert done.returncode == 1
    assert f"differs from the stored score, {best.score}." in done.stdout
    hold(tmp_path, agents=["mine.py"], replays=True)
    assert "the replay differs: it scored 40" in (tmp_path / "out/report.html").read_text()


@pytest.mark.slow
def test_the_researchers_example_gives_the_same_output_twice(tmp_path):
    file = EXAMPLES / "researcher/tournament.toml"
    first = pursuit_json("tournament", file, "--out", tmp_path / "1", "--runs", 4, "--workers", 2)
    run_tournament(file, tmp_path / "2", runs=4, workers=1)

    assert outputs(tmp_path / "1") == outputs(tmp_path / "2")
    assert first["standings"][-1]["agent"] == "random"
    assert all(one["unseen"] and not one["record"]["incidents"] for one in first["standings"])


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_instructors_example_grades_everyone_and_repeats_on_its_drawn_seed(tmp_path):
    file = EXAMPLES / "instructor/tournament.toml"
    results = run_tournament(file, tmp_path, runs=4, workers=1)
    first = outputs(tmp_path)

    troubled = [name for name, one in by_name(results).items() if one.record.incidents]
    assert (len(results.standings), troubled, results.seed) == (6, ["submissions/group-3.py"], None)
    assert b"differs" not in first["report.html"]
    assert run_tournament(file, tmp_path, runs=4, workers=1).played == 0
    assert outputs(tmp_path) == first


def test_an_output_that_cannot_be_written_is_named_without_a_traceback(tmp_path):
    (tmp_path / "out/report.html").mkdir(parents=True)
    file = write(tmp_path, agents=["greedy"], runs=1)

    done = pursuit("tournament", file, "--out", tmp_path / "out", "--workers", 1)

    assert done.returncode == 4
    assert "report.html" in done.stderr
    assert "Traceback" not in done.stderr
