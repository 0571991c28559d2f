import os
import shutil
import sys
import tarfile
from pathlib import Path

import pytest

from pursuit import PursuitError
from pursuit.containers import Sandbox
from pursuit.tournament import entrants, replay
from pursuit.tournament.entrants import Registrar
from pursuit.tournament.file import Entry
from support.tournament import CHASER, by_name, hold, write

STARTERS = Path(__file__).parents[3] / "examples/agents"
WITH_HELPERS = """
from pathlib import Path
from helper import MOVE

class Helped:
    def act(self, seen):
        return MOVE + int(Path(__file__).with_name("bias.dat").read_text())
"""
SHELL = """#!/bin/sh
echo '{"type": "hello", "protocol": 1}'
while read -r line; do
  id=${line#*'"id":'}
  case $line in
    *'"start"'*) echo "{\\"type\\": \\"reply\\", \\"id\\": ${id%%,*}}" ;;
    *'"act"'*) echo "{\\"type\\": \\"reply\\", \\"id\\": ${id%%,*}, \\"answers\\": [4]}" ;;
    *'"bye"'*) exit ;;
  esac
done
"""


def admitted(folder, listed, sandbox=None):
    """Each entrant's problem, or else the names of the files that were copied for it."""
    shelf = folder / "out"
    registrar = Registrar(folder, shelf, "classic", [folder / "tournament.toml", shelf])

    def copied(entrant):
        with tarfile.open(shelf / f"{entrant.program.archive}.tar") as archive:
            return archive.getnames()

    return {one.name: one.problem or copied(one) for one in registrar.admit(listed, sandbox)}


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_a_folder_in_several_languages_plays_and_broken_submissions_stop_nobody(tmp_path):
    files = {
        "class/ann.py": (STARTERS / "agent.py").read_text(),
        "class/Zoë Müller.js": (STARTERS / "agent.js").read_text(),
        "class/cy/agent.py": WITH_HELPERS,
        "class/cy/helper.py": "MOVE = 1",
        "class/cy/bias.dat": "1",
        "class/di/run": SHELL,
        "class/ed/homework final (2).py": CHASER,
        "class/flo/hw3/src/agent.py": CHASER,
        "class/flo/__MACOSX/hw3/agent.py": "",
        "class/flo/README.md": "",
        "class/gus/main.py": CHASER,
        "class/gus/tools.py": "",
        "class/typo.py": "def act(:",
        "class/essay.docx": "",
        "class/empty/notes.txt": "",
        "class/README.md": "",
        "class/.DS_Store": "",
    }
    write(tmp_path, files)
    (tmp_path / "class/di/run").chmod(0o755)
    standings = by_name(hold(tmp_path, agents=["class"], runs=3, withdraw_after=2))

    forfeits = {Path(name).stem: one.record.forfeits for name, one in standings.items()}
    sound = dict.fromkeys(["ann", "Zoë Müller", "cy", "di", "ed", "flo"], 0)
    assert forfeits == sound | dict.fromkeys(["typo", "essay", "empty", "gus"], 6)
    assert standings["class/ann.py"].by_team == standings["class/Zoë Müller.js"].by_team
    assert "SyntaxError" in standings["class/typo.py"].record.incidents[0].example.stderr
    assert "not executable" in standings["class/essay.docx"].record.problem
    assert "none of agent.py" in standings["class/empty"].record.problem
    assert "whichever of main.py, tools.py" in standings["class/gus"].record.problem


def test_a_program_that_could_not_be_launched_is_tried_again_once_it_can_be(tmp_path):
    write(tmp_path, {"class/di": SHELL})
    assert hold(tmp_path, agents=["class"], runs=2).standings[0].record.forfeits == 4
    (tmp_path / "class/di").chmod(0o755)
    assert hold(tmp_path, agents=["class"], runs=2).standings[0].record.forfeits == 0


def test_a_command_runs_on_copies_of_the_files_that_it_names(tmp_path):
    write(tmp_path, {"my agents/stay.sh": SHELL})
    (tmp_path / "shell").symlink_to(shutil.which("sh"))
    command = "./shell 'my agents/stay.sh' --glob=*"

    assert admitted(tmp_path, [command]) == {command: ["my agents/stay.sh"]}
    assert hold(tmp_path, agents=[command], runs=2).standings[0].record.incidents == []


def test_a_file_brings_what_it_imports_or_names_and_what_is_listed(tmp_path):
    files = {"a/mine.py": WITH_HELPERS, "a/helper.py": "import deep", "a/deep/__init__.py": ""}
    write(tmp_path, files | {"a/bias.dat": "1", "a/other.py": "", "lib/more.bin": ""})

    assert admitted(tmp_path, ["a/mine.py:Helped", Entry("a/mine.py", "more", ("lib/*",))]) == {
        "a/mine.py:Helped": ["bias.dat", "deep/__init__.py", "helper.py", "mine.py"],
        "more": ["a/bias.dat", "a/deep/__init__.py", "a/helper.py", "a/mine.py", "lib/more.bin"],
    }


def test_no_copy_for_a_sandbox_holds_the_seed_the_results_or_another_entry(tmp_path, monkeypatch):
    monkeypatch.setattr(entrants, "image_id", str)
    nosy = 'import bob\nopen("tournament.toml"), open("out/results.sqlite")\n'
    write(tmp_path, {"ann.py": nosy, "bob.py": "", "cy/agent.py": "", "out/results.sqlite": ""})
    (tmp_path / "cy/seed").symlink_to(tmp_path / "tournament.toml")
    (tmp_path / "cy/results").symlink_to(tmp_path / "out")
    (tmp_path / "di.py").symlink_to(tmp_path / "bob.py")
    everything = f"{sys.executable} ann.py ."

    assert admitted(tmp_path, ["*", everything], Sandbox()) == {
        "ann.py": ["ann.py"],
        "bob.py": ["bob.py"],
        "cy": ["agent.py"],
        "di.py": "a link is not followed into a sandbox: submit the file itself",
        everything: ["ann.py"],
    }


def test_one_students_agent_py_does_not_swallow_the_class(tmp_path):
    write(tmp_path, {"class/agent.py": CHASER, "class/bob.py": CHASER})

    with pytest.raises(PursuitError, match=r"write 'class/\*' for many entrants"):
        admitted(tmp_path, ["class"])
    assert list(admitted(tmp_path, ["class/*", "class/bob.py"])) == [
        "class/agent.py",
        "class/bob.py",
    ]
    assert admitted(tmp_path, [Entry("class", "one")]) == {"one": ["agent.py", "bob.py"]}


def test_an_oversized_or_unreadable_submission_is_its_own_problem(tmp_path):
    write(tmp_path, {"class/big/agent.py": "", "class/big/weights": "", "class/ok.py": ""})
    os.truncate(tmp_path / "class/big/weights", 2**30)
    (tmp_path / "class/gone.py").symlink_to(tmp_path / "nowhere")
    (tmp_path / os.fsdecode(b"class/caf\xe9.py")).touch()

    found = admitted(tmp_path, ["class"])
    assert found.pop("class/ok.py") == ["ok.py"]
    assert "may have 256 MB" in found["class/big"]
    assert [type(problem) for problem in found.values()] == [str] * 3


@pytest.mark.parametrize(
    ("agents", "message"),
    [
        (["greedi"], "Did you mean 'greedy'"),
        (["bayes"], "plays herding, not classic"),
        (["missing.py"], "no agent file"),
        (["my class/*.py"], "holds no agent"),
        ([{"name": "x", "agent": "greedy"}, {"name": "x", "agent": "random"}], "two entries"),
        (["optimal"], "reveal_team"),
    ],
)
def test_a_mistake_in_the_list_of_agents_is_an_error_and_not_a_forfeit(tmp_path, agents, message):
    with pytest.raises(PursuitError, match=message):
        hold(tmp_path, agents=agents)


def test_a_submission_that_cannot_be_restarted_stops_nobody(tmp_path):
    write(tmp_path, {"class/once": '#!/bin/sh\nrm "$0"\n', "class/ok.py": CHASER})
    (tmp_path / "class/once").chmod(0o755)

    ok, once = hold(tmp_path, agents=["class"], runs=2).standings
    assert (ok.record.forfeits, once.record.forfeits) == (0, 4)
    assert once.record.problem.startswith("cannot run once")


def test_a_python_entrant_opens_its_own_copies_by_relative_paths(tmp_path):
    reader = """
class Reader:
    def act(self, seen):
        return int(open("move.dat").read())
"""
    files = {"class/ann/agent.py": reader, "class/ann/move.dat": "1"}
    write(tmp_path, files | {"class/bo.py": reader, "class/move.dat": "2"})
    standings = hold(tmp_path, agents=["class/ann", "class/bo.py"], runs=1).standings

    assert [one.record.incidents for one in standings] == [[], []]


def test_two_who_hand_in_the_same_files_are_each_named_in_their_own_runs(tmp_path):
    write(tmp_path, {"class/ann/agent.py": CHASER, "class/bo/agent.py": CHASER})
    ann, bo = hold(tmp_path, agents=["class"], runs=2).standings

    assert ann.by_team == bo.by_team
    for one in ann, bo:
        assert replay(tmp_path / "out", one.record.best.id).agent == one.agent


def test_results_beside_a_folder_called_entrants_add_nobody(tmp_path):
    write(tmp_path, {"entrants/ann.py": CHASER})
    for _ in range(2):
        results = hold(tmp_path, out=".", agents=["entrants"], runs=1)
        assert list(by_name(results)) == ["entrants/ann.py"]
