"""The sandbox's promises, each tried from inside a real container."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from pursuit import PursuitError, load_scenario
from pursuit.containers import LABEL, Container, Sandbox
from pursuit.containers.entrants import sandboxed
from pursuit.containers.keeper import ENGINE_FAILED
from pursuit.evaluation import evaluate
from pursuit.launching.arena import Arena, lineup_for
from pursuit.launching.specs import parse_agent
from pursuit.protocols.errors import HostFault
from pursuit.starters import write_starter
from support.containers import docker, eventually, pursuit_image, sandbox_image  # noqa: F401

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]  # the first test builds the images
SHORT = load_scenario("classic", {"steps": 40, "deadline": 10, "startup": 120})


@pytest.fixture
def image(sandbox_image):  # noqa: F811
    return sandbox_image


def inside(image, script, files=(), **limits):
    container = Container(image, Sandbox(**limits), ("python", "-c", script), files)
    return subprocess.run(container.command(), input="", capture_output=True, text=True)


def play(spec, scenario=SHORT, runs=3):
    with Arena(lineup_for(scenario, spec)) as arena:
        return arena.play(scenario, "sandbox-seed", np.arange(runs))


def containers_with(marker):
    listed = docker("ps", "--all", "--no-trunc", f"--filter=label={LABEL}")
    return [line for line in listed.splitlines() if marker in line]


SURVEY = """
import json, os, re, socket
def writable(folder):
    try:
        open(f"{folder}/probe", "w").close()
    except OSError:
        return False
    return True
status = dict(re.findall(r"(\\w+):\\s+(\\w+)", open("/proc/self/status").read()))
cpu = [f"/sys/fs/cgroup/{name}" for name in ("cpu.max", "cpu/cpu.cfs_quota_us")]
print(json.dumps({
    "user": os.getuid(),
    "capabilities": int(status["CapBnd"], 16),
    "no_new_privileges": status["NoNewPrivs"],
    "routes": open("/proc/net/route").readlines()[1:],
    "writable": [folder for folder in ("/", "/entry", "/var/tmp", "/tmp") if writable(folder)],
    "cpu": next(open(file).read().split()[0] for file in cpu if os.path.exists(file)),
}))
"""


def test_an_entrant_has_no_rights_no_network_and_half_a_cpu_if_so_limited(image):
    assert json.loads(inside(image, SURVEY, cpus=0.5).stdout) == {
        "user": 65534,
        "capabilities": 0,
        "no_new_privileges": "1",
        "routes": [],
        "writable": ["/tmp"],
        "cpu": "50000",
    }


def test_an_entrant_is_killed_at_its_memory_limit_and_told_so(image):
    done = inside(image, "hoard = b'x' * 200 * 2**20", memory_mb=64)

    assert done.returncode == 137
    assert "memory limit" in done.stderr


def test_an_entrant_cannot_start_more_processes_than_its_limit(image):
    script = "import subprocess\nfor n in range(40): subprocess.Popen(['sleep', '9']); print(n)"

    done = inside(image, script, processes=16)

    assert 5 < len(done.stdout.split()) < 16
    assert "BlockingIOError" in done.stderr


def test_an_entrant_sees_its_own_file_and_no_sibling_seed_or_host_variable(
    image, tmp_path, monkeypatch
):
    monkeypatch.setenv("GRADING_NOTE", "for-the-instructor")
    (tmp_path / "bob.py").write_text("")
    alice = tmp_path / "alice, née Ünal.py"
    alice.write_text(
        "import os, sys\n"
        "class Alice:\n"
        "    def act(self, seen):\n"
        "        mounts = open('/proc/self/mountinfo').read()\n"
        "        odd = [w for w in ('sandbox-seed', 'for-the-instructor', 'pytest-of')\n"
        "               if w in str([os.environ, sys.argv, mounts])]\n"
        "        raise ValueError(f'files {os.listdir()} leaks {odd}')\n"
    )
    alice.chmod(0o600)

    outcome = play(sandboxed(parse_agent(str(alice)), Sandbox(image=image)), runs=1)

    assert f"files {[alice.name]} leaks []" in outcome.forfeits[0].detail


def test_a_link_in_an_entrants_folder_brings_in_nothing(image, tmp_path):
    (tmp_path / "alice").mkdir()
    (tmp_path / "results").write_text("marks")
    (tmp_path / "alice/notes").write_text("mine")
    (tmp_path / "alice/peek").symlink_to(tmp_path / "results")
    script = "import os; print(open('notes').read(), os.path.exists('peek'))"

    assert inside(image, script, ((".", tmp_path / "alice"),)).stdout == "mine False\n"


def test_a_command_that_names_the_folder_of_private_files_is_refused(image, tmp_path):
    spec = parse_agent(f"java -cp {tmp_path} Alice", tmp_path)

    with pytest.raises(PursuitError, match=r"would see .*tournament\.toml"):
        sandboxed(spec, Sandbox(image=image), private=[tmp_path / "tournament.toml"])


@pytest.mark.parametrize("file", ["a.py", "a.js", "A.java", "raw.py"])
def test_each_language_plays_in_the_sandbox_as_it_does_outside(image, tmp_path, file):
    starter = write_starter(tmp_path / file, zmq=file == "raw.py")
    outside = evaluate(SHORT, "pursuit.starters.agent", 3, "sandbox-seed").results[0]

    outcome = play(sandboxed(parse_agent(starter.agent), Sandbox(image=image)))

    assert (outcome.faults, outcome.scores.tolist()) == ({}, outside.scores)


def test_an_image_plays_as_an_agent_and_its_volumes_are_not_the_hosts_disk(image, tmp_path):
    write_starter(tmp_path / "mine.py")
    recipe = f'FROM {image}\nCOPY mine.py .\nVOLUME /data\nCMD ["pursuit", "agent", "mine.py"]\n'
    (tmp_path / "Dockerfile").write_text(recipe)
    docker("build", "--tag", "pursuit-test-agent", tmp_path)

    played = evaluate(SHORT, ["docker:pursuit-test-agent", str(tmp_path / "mine.py")], 3, "7")

    assert played.results[0].faults == {}
    assert played.results[0].scores == played.results[1].scores
    assert "tmpfs /data " in inside("pursuit-test-agent", "print(*open('/proc/mounts'))").stdout


LAUNCHER = """
import sys, time
from pursuit.containers import Container, Sandbox
from pursuit.launching.process import AgentProcess
from pursuit.launching.specs import CommandSpec
stubborn = ("sh", "-c", "trap '' HUP INT TERM; sleep 300", sys.argv[2])
argv = Container(sys.argv[1], Sandbox(), stubborn).command()
process = AgentProcess(CommandSpec("hung", tuple(argv), True, None).command(), {}, echo=True)
time.sleep(300)
"""


@pytest.mark.parametrize("moment", ["Created|Up", "Up"], ids=["starting", "running"])
def test_a_hung_entrants_container_goes_when_the_launcher_is_killed(image, tmp_path, moment):
    marker = f"hung-{os.getpid()}-{Path(tmp_path).name}"
    command = [sys.executable, "-c", LAUNCHER, image, marker]
    with subprocess.Popen(command, start_new_session=True) as launcher:
        try:
            eventually(lambda: any(w in str(containers_with(marker)) for w in moment.split("|")))
        finally:
            os.killpg(launcher.pid, signal.SIGKILL)

    eventually(lambda: not containers_with(marker))


def test_a_hung_entrant_forfeits_and_leaves_no_container(image, tmp_path):
    file = tmp_path / f"hung{os.getpid()}.py"
    file.write_text("import time\nclass Hung:\n    def act(self, seen): time.sleep(300)\n")
    hasty = load_scenario(SHORT, {"deadline": 0.1, "grace": 0.3})

    outcome = play(sandboxed(parse_agent(str(file)), Sandbox(image=image)), hasty, runs=2)

    assert [fault.kind for fault in outcome.forfeits.values()] == ["hang", "hang"]
    eventually(lambda: not containers_with(file.name))


def test_a_missing_image_of_ours_is_an_error_before_anything_is_launched(image):
    with pytest.raises(PursuitError, match="no image adhoc-pursuit-absent"):
        Container("adhoc-pursuit-absent", Sandbox()).command()


def test_limits_that_the_engine_refuses_are_the_hosts_fault(image, tmp_path):
    spec = parse_agent(write_starter(tmp_path / "mine.py").agent)

    with pytest.raises(HostFault, match="CPUs"):
        play(sandboxed(spec, Sandbox(image=image, cpus=100_000)))


def test_an_entrant_cannot_pass_its_own_exit_off_as_the_hosts_fault(image, tmp_path):
    (tmp_path / "sly.py").write_text(f"import os; os._exit({ENGINE_FAILED})")

    outcome = play(sandboxed(parse_agent("sly.py", tmp_path), Sandbox(image=image)), runs=1)

    assert outcome.forfeits[0].kind == "exit"
