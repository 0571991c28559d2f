"""However the runs are shared out or interrupted, the outputs are the same to the byte."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from pursuit.protocols.errors import HostFault
from pursuit.tournament import run_tournament
from pursuit.tournament.playing import parcels
from support.tournament import (
    CHASER,
    CRASHER,
    FLAKY,
    WANDERER,
    by_name,
    hold,
    outputs,
    stored_runs,
    wait_until,
    write,
)

# While the gate is shut, it stops before its tenth run and says who launched it.
GATED = """
import os, time
from pathlib import Path
from tactics import Chaser

GATE, started = Path({gate!r}), []

class Gated(Chaser):
    def start(self, briefing):
        started.append(briefing)
        while len(started) == 10 and (GATE / "shut").exists():
            (GATE / f"held-{{os.getppid()}}").touch()
            time.sleep(0.05)
"""


class Contest:
    def __init__(self, folder):
        self.gate = folder / "gate"
        self.gate.mkdir()
        files = {
            "class/a-flaky.py": FLAKY,
            "class/b-crasher.py": CRASHER,
            "class/c-gated/agent.py": GATED.format(gate=str(self.gate)),
            "class/c-gated/tactics.py": CHASER,
            "class/d-wanderer.py": WANDERER,
        }
        settings = {"steps": 20, "startup": 300}
        keys = {"runs": 24, "withdraw_after": 4, "settings": settings}
        self.file = write(folder, files, agents=["class", "greedy"], **keys)
        self.results = run_tournament(self.file, folder / "out", workers=1)
        self.expected = outputs(folder / "out")

    def interrupt(self, start, strike):
        """Start it, and call `strike` with the process that plays the gated entrant."""
        (self.gate / "shut").touch()
        try:
            running = start()
            wait_until(lambda: any(self.gate.glob("held-*")))
            strike(int(next(self.gate.glob("held-*")).name.removeprefix("held-")))
            return running
        finally:
            for file in self.gate.iterdir():
                file.unlink()


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    contest = Contest(tmp_path_factory.mktemp("contest"))
    flaky = by_name(contest.results)["class/a-flaky.py"].record
    assert 0 < flaky.withdrawn < 44, "one entrant must be withdrawn in mid-tournament"
    return contest


def test_two_workers_give_the_results_of_one(contest, tmp_path):
    run_tournament(contest.file, tmp_path, workers=2)

    assert outputs(tmp_path) == contest.expected


@pytest.mark.slow
def test_a_killed_tournament_keeps_its_runs_leaves_no_process_and_resumes(contest, tmp_path):
    command = [sys.executable, "-m", "pursuit", "tournament", contest.file, "--out", tmp_path]
    family = []

    def kill(launcher):
        family.extend(psutil.Process(launcher).children(recursive=True))
        os.kill(launcher, signal.SIGKILL)

    contest.interrupt(lambda: subprocess.Popen([*command, "--workers", "1"]), kill).wait()
    kept = stored_runs(tmp_path)
    wait_until(lambda: not any(one.is_running() and one.status() != "zombie" for one in family))
    resumed = run_tournament(contest.file, tmp_path, workers=1)

    assert family
    assert kept >= 48 + 9  # the intact teams' runs, and those before the gate
    assert resumed.played == stored_runs(tmp_path) - kept
    assert outputs(tmp_path) == contest.expected


@pytest.mark.slow
def test_a_worker_process_that_dies_is_replaced_and_no_entrant_is_blamed(contest, tmp_path):
    with ThreadPoolExecutor(1) as thread:
        running = contest.interrupt(
            lambda: thread.submit(run_tournament, contest.file, tmp_path, workers=2),
            lambda worker: os.kill(worker, signal.SIGKILL),
        )
        running.result()

    assert outputs(tmp_path) == contest.expected


@pytest.mark.slow
def test_a_dask_cluster_that_loses_a_worker_gives_the_same_results(contest, tmp_path):
    distributed = pytest.importorskip("distributed")
    submissions = contest.file.parent / "class"
    options = {"threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": None}

    def strike(worker):
        # The workers must not need the files where they were written.
        submissions.rename(submissions.with_name("hidden"))
        os.kill(worker, signal.SIGKILL)

    with (
        distributed.LocalCluster(n_workers=2, **options) as cluster,
        ThreadPoolExecutor(1) as thread,
    ):
        address = cluster.scheduler_address
        try:
            contest.interrupt(
                lambda: thread.submit(run_tournament, contest.file, tmp_path, scheduler=address),
                strike,
            ).result()
        finally:
            submissions.with_name("hidden").rename(submissions)
        with distributed.Client(address) as client:
            left = client.run(lambda: [one.cmdline() for one in psutil.Process().children()])

    assert outputs(tmp_path) == contest.expected
    assert not any(left.values())


def test_a_fault_of_the_host_is_retried_and_never_scored(tmp_path, monkeypatch):
    play, failures = parcels.play_parcel, iter([False, True, True, False, True])

    def unreliable(*arguments):
        if next(failures, False):
            raise HostFault("the engine is down")
        return play(*arguments)

    calm = hold(tmp_path, agents=["random"], out="calm")
    monkeypatch.setattr(parcels, "play_parcel", unreliable)
    assert hold(tmp_path, agents=["random"]) == calm

    failures = iter([True] * 4)
    with pytest.raises(HostFault, match="the engine is down"):
        hold(tmp_path, agents=["random", "greedy"])
    assert by_name(hold(tmp_path, agents=["random", "greedy"]))["greedy"].record.forfeits == 0


def test_a_parcel_that_runs_out_of_time_is_kept_and_its_rest_is_played_later(
    contest, tmp_path, monkeypatch
):
    play, cut_short = parcels.play_parcel, []

    def hurried(fixture, archives, scratch, runs, seconds):
        timed = play(fixture, archives, scratch, runs, 0)
        cut_short.append(len(timed.outcome.runs) < len(runs))
        return timed

    monkeypatch.setattr(parcels, "play_parcel", hurried)
    monkeypatch.setattr(parcels, "_GROWTH", 100)
    run_tournament(contest.file, tmp_path, workers=1)

    assert any(cut_short)
    assert outputs(tmp_path) == contest.expected


def test_an_agent_stays_alive_through_all_of_its_runs(tmp_path):
    counted = f"print('up', file=open({str(tmp_path / 'launches')!r}, 'a'))\n{CHASER}"
    hold(tmp_path, {"mine.py": counted}, agents=["mine.py"], runs=40)

    assert (tmp_path / "launches").read_text() == "up\n"


def test_editing_an_entrant_in_mid_tournament_changes_nothing(tmp_path):
    def vandalise(*_):
        (tmp_path / "mine.py").write_text(CRASHER)

    file = write(tmp_path, {"mine.py": CHASER}, agents=["mine.py"])
    results = run_tournament(file, tmp_path / "out", workers=1, progress=vandalise)

    assert results.standings[0].record.forfeits == 0


@pytest.mark.slow
def test_a_quick_agent_keeps_its_score_while_the_cpus_are_busy(tmp_path):
    keys = {"agents": ["mine.py"], "runs": 100}
    calm = hold(tmp_path, {"mine.py": CHASER}, out="calm", **keys)
    spin = "import time\nend = time.time() + 120\nwhile time.time() < end: pass"
    hogs = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(2 * os.cpu_count())]
    try:
        busy = hold(tmp_path, **keys)
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()

    assert busy.standings == calm.standings
    assert busy.standings[0].record.incidents == []
