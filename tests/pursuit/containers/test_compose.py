"""docker-compose.yml on a real engine, launched from a copy that an ordinary user owns."""

import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import urllib.request

import pytest

from pursuit import evaluate, load_scenario
from pursuit.starters import write_starter
from support.containers import ROOT, docker, eventually, need, pursuit_image  # noqa: F401
from support.docs import pages_with, run_blocks

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]  # the first test builds the image
PREDATORS = "newcomer", "teammate1", "teammate2", "teammate3"
SEED = "a-seed-for-compose"
# No deadline that a busy machine could miss, unless a test is about missing one.
PATIENT = "deadline=30 startup=120"

# It announces step 5, and waits there until it is sent SIGUSR1. Once restarted, it just plays.
WAITER = """
import signal
from pursuit.starters.agent import Flanker
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
class Waiter(Flanker):
    from_the_start = False
    def act(self, seen):
        self.from_the_start |= seen.step == 0
        if seen.step == 5 and self.from_the_start:
            print("at step 5")
            signal.sigwait([signal.SIGUSR1])
        return super().act(seen)
"""


class Project:
    def __init__(self, folder):
        self.folder, self.tool = folder, ["docker", "compose"]
        self.settings = {"PURSUIT_SEED": SEED, "PURSUIT_SET": PATIENT, "PURSUIT_AGENT": "bayes"}
        shutil.copy(ROOT / "docker-compose.yml", folder)
        self.owner = os.getuid() or 4321
        os.chown(folder, self.owner, -1)

    def compose(self, *arguments):
        command, environment = [*self.tool, *arguments], os.environ | self.settings
        return subprocess.run(
            command, cwd=self.folder, env=environment, input="", capture_output=True, text=True
        )

    def container(self, service):
        labels = {"project": self.folder.name, "service": service}
        filters = [f"--filter=label=com.docker.compose.{key}={labels[key]}" for key in labels]
        return docker("ps", "--all", "--quiet", *filters)

    def logs(self, *services):
        return self.compose("logs", "--no-color", *services).stdout

    def statuses(self, *services):
        return [int(docker("wait", self.container(service))) for service in services]

    def results(self):
        (file,) = self.folder.glob("results/*/results.json")
        return json.loads(file.read_text())["results"][0]


@pytest.fixture
def project(pursuit_image, tmp_path):  # noqa: F811
    need("docker compose", "docker", "compose", "version")
    (folder := tmp_path / f"pursuit{secrets.token_hex(4)}").mkdir()
    project = Project(folder)
    yield project
    print(project.logs())
    project.compose("--profile=cluster", "down", "--volumes", "--remove-orphans", "--timeout", "0")
    docker("rmi", "--no-prune", folder.name, check=False)


@pytest.fixture
def waiter(project, tmp_path):
    """The newcomer is a user's own image."""
    (context := tmp_path / "waiter").mkdir()
    (context / "waiter.py").write_text(WAITER)
    recipe = 'FROM adhoc-pursuit\nCOPY waiter.py .\nCMD ["pursuit", "agent", "waiter.py"]\n'
    (context / "Dockerfile").write_text(recipe)
    docker("build", "--tag", "pursuit-test-waiter", context)
    project.settings["PURSUIT_IMAGE"] = "pursuit-test-waiter"


@pytest.fixture
def at_step_5(project, waiter):
    """Launches a match, and returns the newcomer's container once it waits."""

    def launch(settings=PATIENT):
        project.settings["PURSUIT_SET"] = settings
        project.compose("up", "--detach").check_returncode()
        eventually(lambda: "at step 5" in project.logs("newcomer"))
        return project.container("newcomer")

    return launch


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return str(free.getsockname()[1])


def inline(agent, scenario="herding"):
    return evaluate(scenario, agent, 1, SEED, transport="inline").results[0].scores


@pytest.mark.parametrize(
    ("tool", "scenario"), [("docker compose", "herding"), ("docker-compose", "classic")]
)
def test_up_plays_the_inline_match_and_leaves_the_user_its_results(project, tool, scenario):
    need(tool, *tool.split(), "version")
    project.tool = tool.split()
    del project.settings["PURSUIT_AGENT"]
    project.settings |= {"PURSUIT_SCENARIO": scenario, "PURSUIT_BASE": "adhoc-pursuit"}
    # As in a new clone, Compose must build: under a new name, and from a short recipe.
    file, image = project.folder / "docker-compose.yml", project.folder.name
    file.write_text(file.read_text().replace("adhoc-pursuit", image))
    (project.folder / "Dockerfile").write_text("ARG BASE\nFROM ${BASE}\n")

    done = project.compose("up")

    assert done.returncode == 0, done.stderr
    assert project.statuses("broker", "world", *PREDATORS) == [0] * 6
    assert (project.results()["scores"], project.results()["faults"]) == (
        inline("adhoc", scenario),
        {},
    )
    written = project.folder / "results", *project.folder.glob("results/**/*")
    assert {path.stat().st_uid for path in written} == {project.owner}
    assert "Compiling" not in project.logs()


def test_the_worlds_status_is_composes_own_and_no_launch_overwrites_another(project):
    assert project.compose("up", "--exit-code-from", "world").returncode == 0
    assert project.compose("run", "--rm", "-T", "world", "--runs", "2").returncode == 0
    assert len(list(project.folder.glob("results/*/results.json"))) == 2


def test_a_misspelt_scenario_ends_every_container_and_says_why(project):
    project.settings["PURSUIT_SCENARIO"] = "herdng"

    done = project.compose("up")

    assert "Did you mean 'herding'?" in done.stdout + done.stderr
    assert "THE MATCH FAILED with status 2" in done.stdout + done.stderr
    assert project.statuses("world", "broker") == [2, 0]


@pytest.mark.parametrize(
    "mistake", [{"PURSUIT_SCENARIO": "herdng"}, {"PURSUIT_AGENT": "absent.py"}], ids=str
)
def test_the_documented_command_fails_if_the_match_cannot_start(project, mistake):
    project.settings |= mistake

    assert project.compose("up", "--abort-on-container-failure").returncode == 2


def test_the_documented_command_fails_if_a_predator_forfeits(project, waiter):
    project.settings["PURSUIT_SET"] = "deadline=2 startup=120"

    assert project.compose("up", "--abort-on-container-failure").returncode == 3
    assert "THE MATCH FAILED with status 3" in project.logs("world")


@pytest.mark.parametrize("page", pages_with("docker"), ids=lambda page: page.name)
def test_a_pages_commands_run(project, page):
    text = page.read_text().replace("my-agent", project.folder.name)

    run_blocks(text, "docker", project.folder, project.settings)

    assert list(project.folder.glob("results/*/results.json"))


def test_the_containers_can_start_in_the_opposite_order(project):
    project.compose("up", "--no-start").check_returncode()
    for service in "world", *PREDATORS, "broker":
        docker("start", project.container(service))

    assert project.statuses("world", "broker", *PREDATORS) == [0] * 6
    assert project.results()["scores"] == inline("bayes")


def test_each_predator_is_confined_and_holds_only_its_own_token(project, at_step_5):
    newcomer = at_step_5()
    services = "broker", "world", *PREDATORS
    seen = {name: json.loads(docker("inspect", project.container(name)))[0] for name in services}

    def tokens(service):
        listing = "find", "/run/pursuit", "-type", "f", "-exec", "awk", "1", "{}", "+"
        return docker("exec", project.container(service), *listing).split()

    held = {service: tokens(service) for service in services}
    assert sorted(held.pop("broker")) == sorted(token for (token,) in held.values())
    assert len({token for (token,) in held.values()}) == 5
    for name, container in seen.items():
        limits = container["HostConfig"]
        assert limits["ReadonlyRootfs"] and limits["Memory"] and container["State"]["Health"]
        assert (SEED in str(container)) == (name == "world")
        for bindings in container["NetworkSettings"]["Ports"].values():
            assert {binding["HostIp"] for binding in bindings or ()} <= {"127.0.0.1"}
        processes = docker("top", container["Id"], "-o", "pid,uid,args").splitlines()[1:]
        assert {line.split()[1] for line in processes if "bin/pursuit " in line} <= {
            "10001",
            str(project.owner),
        }
    (field,) = seen["newcomer"]["NetworkSettings"]["Networks"]
    assert field not in seen["world"]["NetworkSettings"]["Networks"]
    assert docker("network", "inspect", "--format={{.Internal}}", field) == "true"

    docker("kill", "--signal=USR1", newcomer)
    assert project.statuses(*services) == [0] * 6
    project.compose("up", "--detach", "broker").check_returncode()
    assert set(eventually(lambda: tokens("broker"))).isdisjoint(token for (token,) in held.values())


def test_a_killed_predator_forfeits_and_the_rest_exit(project, at_step_5):
    docker("kill", at_step_5("deadline=5 startup=120"))

    assert project.statuses("world", "broker", *PREDATORS[1:]) == [3, 0, 0, 0, 0]
    assert project.results()["forfeits"] == 1


def test_a_restarted_predator_takes_its_seat_again(project, at_step_5):
    docker("restart", "--time=0", at_step_5())

    assert project.statuses("world", "newcomer") == [0, 0]
    assert project.results()["scores"] == inline("pursuit.starters.agent")


def test_a_predator_that_is_cut_off_plays_on_once_it_is_back(project, at_step_5):
    newcomer, field = at_step_5("deadline=60 startup=120"), f"{project.folder.name}_field"

    docker("network", "disconnect", field, newcomer)
    docker("kill", "--signal=USR1", newcomer)
    docker("network", "connect", field, newcomer)

    assert project.statuses("world", "newcomer") == [0, 0]
    assert project.results()["scores"] == inline("pursuit.starters.agent")


def test_a_predator_that_stays_cut_off_forfeits(project, at_step_5):
    newcomer = at_step_5("deadline=5 startup=120")

    docker("network", "disconnect", f"{project.folder.name}_field", newcomer)
    docker("kill", "--signal=USR1", newcomer)

    assert project.statuses("world", "broker") == [3, 0]
    assert project.results()["forfeits"] == 1


def test_an_agent_on_the_host_takes_the_open_seat_in_a_scenario_file(project, tmp_path):
    (project.folder / "mine.toml").write_text('extends = "classic"\nsize = 7\n')
    project.settings |= {"PURSUIT_OPEN_SEAT": free_port(), "PURSUIT_SCENARIO": "mine.toml"}
    agent = write_starter(tmp_path / "mine.py").agent
    project.compose("up", "--detach").check_returncode()

    line = eventually(lambda: re.search(r"PURSUIT_TOKEN=.*", project.logs("newcomer")))[0]
    command = line.replace("pursuit agent AGENT", f"{sys.executable} -m pursuit agent {agent}")
    subprocess.run(command, shell=True, check=True)

    assert project.statuses("world") == [0]
    assert project.results()["scores"] == inline(agent, load_scenario(project.folder / "mine.toml"))


def test_the_match_can_be_watched_from_the_host_and_recorded(project):
    project.settings |= {"PURSUIT_WATCH": free_port(), "PURSUIT_RECORD": "1"}
    project.compose("up", "--detach").check_returncode()
    eventually(lambda: "stays open" in project.logs("world"))

    address = re.search(r"Watch at (http://127\.0\.0\.1:\S+)", project.logs("world"))[1]
    with urllib.request.urlopen(f"{address}feed?from=0") as feed:
        assert json.load(feed)
    project.compose("stop").check_returncode()

    assert project.statuses("world") == [0]
    (recording,) = project.folder.glob("results/*/match.rec")
    assert recording.stat().st_size and recording.stat().st_uid == project.owner


def test_a_tournament_on_the_cluster_equals_one_on_this_machine(project, tmp_path):
    write_starter(project.folder / "mine.py")
    file = project.folder / "cup.toml"
    file.write_text('runs = 4\nseed = 7\nagents = ["bayes", "mine.py"]\nsettings.deadline = 30\n')
    here = [sys.executable, "-m", "pursuit", "tournament", file, "--out", tmp_path / "here"]
    subprocess.run(here, check=True)

    done = project.compose("run", "--rm", "-T", "tournament", "cup.toml")

    assert done.returncode == 0, done.stderr
    standings = project.folder / "results/cup/standings.csv"
    assert standings.read_text() == (tmp_path / "here/standings.csv").read_text()
    assert standings.stat().st_uid == project.owner
