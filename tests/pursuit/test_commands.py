import os
import pty
import re
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import version

import pytest

from support.command import pursuit, pursuit_json

PATIENT = "--set", "deadline=60", "--set", "startup=300"


def test_play_is_run_zero_of_evaluate():
    played = pursuit_json("play", "--seed", 7, *PATIENT)
    (evaluated,) = pursuit_json("evaluate", "--agent", "adhoc", "--runs", 2, "--seed", 7)["results"]

    assert played["seed"] == "7"
    assert played["results"][0]["scores"] == evaluated["scores"][:1]
    assert (evaluated["agent"], evaluated["runs"], evaluated["faults"]) == ("adhoc", 2, {})
    assert evaluated["mean"] == sum(evaluated["scores"]) / 2
    assert evaluated["inference"]["parts"]["task"]["right_at_end"] == 1


def played_in_a_terminal(*arguments):
    ours, theirs = pty.openpty()
    command = [
        sys.executable,
        "-m",
        "pursuit",
        "play",
        "--seed=7",
        "--pace=0",
        *PATIENT,
        *arguments,
    ]
    variables = {**os.environ, "TERM": "xterm", "COLUMNS": "80", "LINES": "24"}
    process = subprocess.Popen(command, stdout=theirs, env=variables)
    os.close(theirs)
    shown = b""
    with os.fdopen(ours, "rb", buffering=0) as screen, suppress(OSError):
        while chunk := screen.read(65536):
            shown += chunk
    assert process.wait() == 0
    return re.sub(r"\x1b\[[0-9;?]*\w", "", shown.decode())


def test_play_draws_the_match_in_a_terminal():
    text = played_in_a_terminal("--agent=bayes", "--set=steps=60")

    for part in "step 60", "nothing to report", r"#\d+ += \(\d, \d\)", "CAPTURED", "Role .* 100%":
        assert re.search(part, text)


@pytest.mark.parametrize("size", [12, 20])
def test_a_large_board_is_drawn_whole(size):
    text = played_in_a_terminal("classic", "--agent=greedy", f"--set=size={size}", "--set=steps=1")

    assert len(re.findall(rf"^( [.@0-3] ){{{size}}}", text, re.MULTILINE)) >= size


def test_a_board_that_cannot_fit_is_played_without_pictures():
    text = played_in_a_terminal("classic", "--agent=greedy", "--set=size=30", "--set=steps=3")

    assert text.count("--watch") == 1 and "@" not in text and "Score: 3 steps" in text


def test_play_prints_a_plain_summary_into_a_pipe():
    done = pursuit("play", "leading", "--seed", 7, "--set", "rounds=3", *PATIENT)

    assert re.fullmatch(r"(round .*\n){3}Score: \d+ steps. Seed: 7\n", done.stdout)


def test_an_agents_prints_stay_out_of_the_json(tmp_path):
    (tmp_path / "random.py").write_text("class A:\n def act(self, seen):\n  print('hi'); return 4")
    for transport in "inline", "auto":
        arguments = "--agent", tmp_path / "random.py", "--runs", 1, "--transport", transport

        assert pursuit_json("evaluate", *arguments)["results"][0]["faults"] == {}


@pytest.mark.parametrize(
    ("arguments", "source", "complaint"),
    [
        ("play herdin", "", "Did you mean 'herding'"),
        ("play mine.py", "class A: ...", "--agent mine.py"),
        ("play --record mine.py", "class A: ...", "is not a recording"),
        ("world --fill 1=mute --fill 1=deaf", "", "player 1 is given twice"),
        ("play --set noise=2", "", "noise = 2"),
        ("play --agent bayse", "", "Did you mean 'bayes'"),
        ("play classic --agent bayes", "", "plays herding, not classic"),
        ("play --agent bayes --set candidates=none", "", "candidate"),
        ("evaluate classic --agent mcts:rollout=5", "", "Did you mean 'rollouts'"),
        ("evaluate --agent missing.py", "", "no agent file missing.py"),
        ("evaluate --agent mine.py", "def act(:", "line 1(.|\n)*SyntaxError"),
        ("evaluate --agent mine.py", "import absent", "No module named 'absent'"),
        ("evaluate --agent mine.py --workers 2", "class A: ...", "no class with an `act"),
    ],
)
def test_a_mistake_gets_a_short_message_and_a_failing_exit(tmp_path, arguments, source, complaint):
    (tmp_path / "mine.py").write_text(source)
    done = pursuit(*arguments.split(), cwd=tmp_path)

    assert (done.returncode, done.stdout) == (2, "")
    assert re.search(complaint, done.stderr)
    assert len(done.stderr.splitlines()) < 12


def test_a_forfeit_does_not_pass_for_a_poor_score(tmp_path):
    (tmp_path / "mine.py").write_text("class A:\n def act(self, seen): return 1 / 0")

    assert "by forfeit" in pursuit("play", "--agent", tmp_path / "mine.py", *PATIENT).stdout


def test_a_file_that_an_inline_agent_left_open_is_flushed(tmp_path):
    source = "class A:\n log = open('log', 'w')\n def act(self, seen): return self.log.write('.')"
    (tmp_path / "mine.py").write_text(source)
    arguments = "--agent=mine.py", "--transport=inline", "--runs=1", "--set=steps=3"

    pursuit_json("evaluate", *arguments, cwd=tmp_path)

    assert (tmp_path / "log").read_text() == "..."


def test_help_describes_each_command_in_full_and_the_version_is_the_packages():
    assert not re.search(r"\w\.\.\.$", pursuit("--help").stdout, re.MULTILINE)
    assert pursuit("--version").stdout == f"adhoc-pursuit {version('adhoc-pursuit')}\n"


def test_results_are_utf_8_in_an_ascii_locale():
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    arguments = "--agent=greedy", "--set=size=3", "--set=team=greedy", "--runs=2"

    assert "±" in pursuit("regret", *arguments, env=plain, encoding="utf-8").stdout


def test_list_names_the_scenarios_agents_and_teams():
    listed = pursuit_json("list")

    assert "herding-silent" in listed["scenarios"]
    assert {"member", "mute", "deaf", "random", "bayes", "mcts", "adhoc"} <= set(listed["agents"])
    assert "teammate-aware" in listed["teams"]


@pytest.mark.parametrize("module", ["pursuit.cli", "pursuit.agents.sdk", "pursuit.broker.broker"])
def test_help_the_sdk_and_the_broker_load_no_numpy(module):
    probe = f"import sys, {module}; print('numpy' in sys.modules)"

    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "False\n"
