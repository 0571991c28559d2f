import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


def pursuit(*arguments):
    command = [sys.executable, "-m", "pursuit", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT)


def test_a_users_own_domains_are_measured():
    lines = pursuit("analyze", "examples/match_actions.py").stdout.splitlines()

    assert lines[2].split() == ["9:1", "teammate", "0.5", "1", "0.5817", "0.7583"]


def test_herding_is_placed_on_every_axis():
    done = pursuit("analyze", "herding", "--samples", 25, "--seed", 7, "--json")
    (row,) = json.loads(done.stdout)["measures"].values()

    assert row["trans_k"] == {"mean": 1, "stderr": None}
    assert 0 < row["reactivity"]["mean"] < row["team_k"]["mean"] < row["reward_k"]["mean"]


def test_a_users_own_matrix_is_solved():
    matrix = "payoffs=[[25,1,0],[10,30,10],[0,33,40]]"
    done = pursuit("analyze", "leading", "--solve", "--set", matrix, "--set", "rounds=5")

    assert "best plan: destinations x1, then greedy x4" in done.stdout
    assert "optimal 163.000, myopic 125.000" in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["missing.py"], "there is no file"),
        (["protocols/grid.py"], "must define `domains"),
        (["leading", "--suites"], "has no suites"),
        (["classic", "--samples", 1], "samples must be from 2"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(arguments, complaint):
    done = pursuit("analyze", *arguments)

    assert done.returncode == 2
    assert complaint in done.stderr.splitlines()[-1]


def test_a_users_agent_picks_by_name_from_a_process_of_its_own(tmp_path):
    agent = tmp_path / "detour.py"
    agent.write_text(
        "class Detour:\n"
        "    def choose(self, history):\n"
        "        return 'greedy' if history.picks else 'destinations'\n"
    )
    agents = "--agent", agent, "--agent", "optimal"
    done = pursuit("evaluate", "leading", "--set", "payoffs=paper", *agents, "--runs", 5, "--json")
    mine, optimal = json.loads(done.stdout)["results"]

    assert (mine["scores"], mine["faults"]) == (optimal["scores"], {})
