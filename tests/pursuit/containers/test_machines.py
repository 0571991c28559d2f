"""An encrypted match between machines: containers, each with an address of its own."""

import json
import re
import secrets
import subprocess

import pytest

from pursuit import evaluate
from pursuit.broker.keys import write_keys
from support.containers import docker, eventually, pursuit_image  # noqa: F401

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]


@pytest.fixture
def machine(pursuit_image):  # noqa: F811
    """Starts a `pursuit` command on a machine that holds one key file, and nothing else of ours."""
    network, started = f"pursuit-{secrets.token_hex(4)}", []
    docker("network", "create", "--internal", network)

    def start(key, *arguments):
        name = f"{network}-{len(started)}"
        place = f"--name={name}", f"--hostname={name}", f"--network={network}"
        started.append(docker("create", *place, pursuit_image, "pursuit", *arguments))
        key.chmod(0o644)
        docker("cp", key, f"{name}:/agent")
        return docker("start", name)

    yield start
    docker("rm", "--force", *started, check=False)
    docker("network", "rm", network)


def test_keys_admit_their_holders_from_other_machines_and_a_token_alone_does_not(machine, tmp_path):
    write_keys(tmp_path)
    match = "herding", "--all", "--debug", "--seed=dev", "--json"
    world = machine(
        tmp_path / "broker.key", "world", *match, "--bind=tcp://0.0.0.0:5555", "--key=broker.key"
    )
    eventually(lambda: "player3.key" in logs(world))
    invitations = [line.split() for line in re.findall(r"pursuit agent AGENT (.*)", logs(world))]

    unencrypted = *invitations[0][:2], "--token-file=player0.token", "--patience=3"
    refused = machine(tmp_path / "player0.token", "agent", "random", *unencrypted)
    assert docker("wait", refused) == "4", logs(refused)

    players = [
        machine(tmp_path / invitation[-1], "agent", agent, *invitation)
        for agent, invitation in zip(["bayes", "member", "member", "member"], invitations)
    ]
    assert docker("wait", *players).split() == ["0"] * 4, logs(players[0])
    assert docker("wait", world) == "0"
    (result,) = json.loads(docker("logs", world))["results"]
    assert result["scores"] == evaluate("herding", "bayes", 1, "dev").results[0].scores
    assert not result["faults"]


def logs(container):
    return subprocess.check_output(
        ["docker", "logs", container], stderr=subprocess.STDOUT, text=True
    )
