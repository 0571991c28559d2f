"""However a launcher ends, it takes its agents and their children with it."""

import os
import signal

import psutil
import pytest

from support.wire import PATIENT, descendants, eventually, line_with, running, started, written

STUBBORN = """
    import os, signal, subprocess, sys, time
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, signal.SIG_IGN)
    class Stubborn:
        def act(self, seen):
            if os.environ["STUCK_IN_A_WORKER"] and os.getppid() == os.getsid(0):
                return 0
            subprocess.Popen(["sleep", "600"])
            print(f"stuck {os.getpid()} under {os.getppid()}", file=sys.stderr)
            time.sleep(600)
"""
slow = pytest.mark.slow


@pytest.mark.parametrize(
    ("command", "victim", "status"),
    [
        ("evaluate --runs 1 --agent {}", "ctrl-c", 130),
        ("evaluate --runs 1 --agent {}", "launcher", -9),
        pytest.param("evaluate --runs 1 --agent {}", "agent", 0, marks=slow),
        pytest.param("play --agent {}", "ctrl-c", 130, marks=slow),
        pytest.param("play --agent {}", "launcher", -9, marks=slow),
        pytest.param("evaluate --runs 4 --workers 2 --agent {}", "ctrl-c", 130, marks=slow),
        pytest.param("evaluate --runs 4 --workers 2 --agent {}", "launcher", -9, marks=slow),
        pytest.param("evaluate --runs 4 --workers 2 --agent {}", "worker", 4, marks=slow),
    ],
)
def test_no_process_is_left_behind(tmp_path, command, victim, status):
    written(tmp_path / "stubborn.py", STUBBORN)
    arguments = *command.format("stubborn.py").split(), "classic", "--set", "deadline=none"
    with started(
        *arguments,
        "--seed=dev",
        cwd=tmp_path,
        env=os.environ | {"STUCK_IN_A_WORKER": "1" * ("--workers" in command)},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as launcher:
        _, agent, _, worker = line_with("stuck", launcher).split()
        family = descendants(launcher.pid)
        assert {"sleep", "sh"} <= {psutil.Process.name(process) for process in family}
        if victim == "ctrl-c":
            os.killpg(launcher.pid, signal.SIGINT)
        else:
            pids = {"launcher": launcher.pid, "agent": int(agent), "worker": int(worker)}
            os.kill(pids[victim], signal.SIGKILL)

        assert launcher.wait(PATIENT) == status
        eventually(lambda: not running(family))
        assert "Traceback" not in launcher.stderr.read()


def test_being_told_to_stop_is_not_scored_as_an_inline_agents_crash(tmp_path):
    sleeper = """
        import time
        class Sleeper:
            def act(self, seen):
                print("asleep", flush=True)
                time.sleep(600)
    """
    written(tmp_path / "sleeper.py", sleeper)
    arguments = "evaluate", "classic", "--agent=sleeper.py", "--transport=inline", "--runs=1"
    with started(*arguments, cwd=tmp_path) as launcher:
        line_with("asleep", launcher)
        launcher.terminate()

        assert launcher.wait(PATIENT) == 143
