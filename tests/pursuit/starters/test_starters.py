import os
import socket
import subprocess
from functools import cache

import pytest

from pursuit import PursuitError, evaluate, load_scenario
from pursuit.broker.keys import write_keys
from pursuit.starters import write_starter
from support.command import pursuit
from support.containers import ROOT, need
from support.wire import PATIENT, line_with, started

# Wide enough for two-byte numbers, and long enough for two-byte request ids.
GAMES = {
    "herding": load_scenario("herding", {"deadline": 10, "steps": 70}),
    "classic": load_scenario("classic", {"deadline": 10, "size": "140x9", "steps": 150}),
}
TOOLS = {
    "agent.py": ["true"],
    "agent_zmq.py": ["true"],
    "agent.js": ["node", "--version"],
    "Agent.java": ["javac", "-version"],
    "agent.c": ["cc", "-E", "-include", "zmq.h", "-xc", os.devnull],
}


def ready(name, folder):
    need(f"the tools for {name}", *TOOLS[name])
    starter = write_starter(folder / "my agents" / name, zmq="zmq" in name)
    if starter.build:
        subprocess.run(starter.build, shell=True, check=True)
    return starter.agent


@cache
def reference(game):
    return evaluate(GAMES[game], "pursuit.starters.agent", 10, "starters").results[0].scores


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("name", list(TOOLS)[1:])
def test_every_language_plays_the_same_as_the_python_starter(name, game, tmp_path):
    result = evaluate(GAMES[game], ready(name, tmp_path), 10, "starters").results[0]

    assert (result.faults, result.scores) == ({}, reference(game))


def test_the_c_starter_answers_a_full_batch(tmp_path):
    short = load_scenario("classic", {"steps": 20, "deadline": 10})

    c, python = evaluate(
        short, [ready("agent.c", tmp_path), "pursuit.starters.agent"], 3000, "dev"
    ).results

    assert (c.faults, c.scores) == ({}, python.scores)


@pytest.mark.parametrize(("game", "runs"), [("herding", 20), ("classic", 50)])
def test_the_starter_is_over_three_times_as_good_as_chance(game, runs, tmp_path):
    starter, chance = evaluate(game, [ready("agent.py", tmp_path), "random"], runs, "sense").results

    assert (starter.mean > 3 * chance.mean) if game == "herding" else 3 * starter.mean < chance.mean


@pytest.mark.parametrize("name", ["agent_zmq.py", "agent.c"])
def test_with_no_broker_a_zeromq_starter_says_so_and_exits(name, tmp_path):
    command = ready(name, tmp_path).removeprefix("zmq:")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        settings = {"PURSUIT_CONNECT": address, "PURSUIT_TOKEN": "t", "PURSUIT_PATIENCE": "1"}
        done = subprocess.run(command, shell=True, env=settings, capture_output=True, text=True)

    assert (done.returncode, done.stderr) == (1, "no answer from the broker\n")


@pytest.mark.parametrize("name", ["agent_zmq.py", "agent.c"])
def test_a_zeromq_starter_can_join_an_encrypted_world(name, tmp_path):
    agent = ready(name, tmp_path)
    write_keys(tmp_path)
    listening = "--bind=tcp://127.0.0.1:*", "--key", tmp_path / "broker.key"
    with started("world", "--set=steps=5", "--set=deadline=60", *listening) as world:
        address = line_with("pursuit agent", world).split()[4]
        done = pursuit("agent", agent, "--connect", address, "--key", tmp_path / "player0.key")

        assert (done.returncode, world.wait(PATIENT)) == (0, 0), done.stderr


@pytest.mark.parametrize("name", TOOLS)
def test_each_example_is_a_link_to_its_starter(name):
    assert (ROOT / "examples/agents" / name).samefile(ROOT / "pursuit/starters" / name)


def test_new_names_the_next_step_and_never_overwrites(tmp_path):
    assert "pursuit check agent.py" in pursuit("new", cwd=tmp_path).stdout
    (tmp_path / "agent.py").write_text("a week's work")
    assert pursuit("new", cwd=tmp_path).returncode == 2
    assert (tmp_path / "agent.py").read_text() == "a week's work"


def test_a_language_without_a_starter_is_refused_with_those_that_have_one(tmp_path):
    with pytest.raises(PursuitError, match=r"'\.rb'.*\.java"):
        write_starter(tmp_path / "agent.rb")
