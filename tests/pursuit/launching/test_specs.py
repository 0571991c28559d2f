import sys

import pytest

from pursuit import PursuitError
from pursuit.launching.specs import CommandSpec, ImageSpec, PythonSpec, parse_agent


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name in "a.js", "A.java", "a.jar", "my agent.py", "notes", "entry/agent.js", "heap/b.py":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "bin").mkdir()
    for name in "bin/node", "bin/java", "bot":
        (tmp_path / name).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return tmp_path


@pytest.mark.parametrize(
    ("agent", "argv", "stdio"),
    [
        ("a.js", ["node", "/a.js"], True),
        ("A.java", ["java", "/A.java"], True),
        ("a.jar", ["java", "-jar", "/a.jar"], True),
        ("bot", ["/bot"], True),
        ("./bot --depth 2", ["/bot", "--depth", "2"], True),
        ("node a.js '$HOME; x'", ["node", "/a.js", "$HOME; x"], True),
        (f"node -e {'x' * 500}", ["node", "-e", "x" * 500], True),
        ("node 'my agent.py'", ["node", "/my agent.py"], True),
        ("cmd:node", ["node"], True),
        ("zmq:./bot", ["/bot"], False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_or_a_command_line_becomes_a_command(folder, agent, argv, stdio):
    argv = tuple(f"{folder}{word}" if word.startswith("/") else word for word in argv)

    assert parse_agent(agent, folder) == CommandSpec(agent, argv, stdio, str(folder))


def test_a_python_file_is_a_class_unless_it_is_said_to_speak_for_itself(folder):
    path = str(folder / "my agent.py")

    expected = PythonSpec("my agent.py:Mine", path, "Mine", str(folder.resolve()))
    assert parse_agent("my agent.py:Mine", folder) == expected
    assert parse_agent("zmq:my agent.py", folder).argv == (sys.executable, path)


def test_a_folder_is_the_agent_inside_it(folder):
    argv = "node", str(folder / "entry/agent.js")

    assert parse_agent("entry", folder) == CommandSpec("entry", argv, True, str(folder / "entry"))


def test_an_image_keeps_its_tag():
    assert parse_agent("docker:me/bot:2") == ImageSpec("docker:me/bot:2", "me/bot:2")


@pytest.mark.parametrize(
    ("agent", "complaint"),
    [
        ("absent.js", "there is no agent file"),
        ("notes", "not executable"),
        ("rubby a.js", "cannot run rubby"),
        ("node 'a.js", "No closing quotation"),
        ("heap", "the folder heap has none of agent.py"),
        ("./heap/", "has none of agent.py"),
        ("", "unknown agent"),
    ],
)
def test_what_cannot_run_is_refused_with_the_reason(folder, agent, complaint, monkeypatch):
    monkeypatch.chdir(folder)
    with pytest.raises(PursuitError, match=complaint):
        parse_agent(agent).command()
