import json

import pytest

from pursuit import load_scenario
from pursuit.conformance import check
from support.command import pursuit

QUICK = load_scenario("herding", {"steps": 20, "deadline": 10})
HASTY = load_scenario(QUICK, {"deadline": 0.1, "grace": 0.3})


def agent_that(folder, act, start="pass", top=""):
    (folder / "mine.py").write_text(
        f"import random, sys, time\n{top}\nclass Mine:\n"
        f"    def start(self, briefing): {start}\n    def act(self, seen): {act}\n"
    )
    return str(folder / "mine.py")


def problems(report):
    return {found.check: found for found in report.findings if found.verdict != "pass"}


def test_an_agent_that_draws_from_its_own_seed_passes_every_check(tmp_path):
    seeded = "self.chance = random.Random(briefing.seed)"

    report = check(agent_that(tmp_path, "return self.chance.randrange(5)", seeded), QUICK, 1)

    assert report.passed and not problems(report)
    checks = [found.check for found in report.findings]
    assert checks == ["start", "play", "pace", "determinism", "isolation", "score"]


@pytest.mark.parametrize(
    ("act", "kind", "clue", "advice"),
    [
        ("return seen.prey.x * 0", "crash", "line 5", "out of sight"),
        ("return 'up'", "illegal", "'up' is not a move", "0 right"),
        ("import os; os._exit(7)", "exit", "code 7", "keep running"),
        ("time.sleep(300)", "hang", "no answer", "every request"),
    ],
)
def test_a_fault_fails_with_its_cause_and_its_remedy(tmp_path, act, kind, clue, advice):
    report = check(agent_that(tmp_path, act), HASTY if kind == "hang" else QUICK, 1)

    assert not report.passed
    assert clue in problems(report)[kind].detail
    assert advice in problems(report)[kind].advice


def test_an_agent_that_cannot_start_fails_with_its_own_error(tmp_path):
    report = check(agent_that(tmp_path, "return 0", top="import absent_module"), QUICK, 1)

    assert not report.passed
    assert "absent_module" in problems(report)["start"].detail


@pytest.mark.parametrize(
    ("prefix", "advice"), [("", "is a class"), ("cat ", "flush stdout"), ("zmq:cat ", "DEALER")]
)
def test_the_advice_on_starting_fits_the_kind_of_agent(tmp_path, prefix, advice):
    report = check(prefix + agent_that(tmp_path, "return ("), QUICK, 1)

    assert advice in problems(report)["start"].advice


def test_unseeded_chance_is_a_warning_and_is_not_taken_for_a_leak(tmp_path):
    report = check(agent_that(tmp_path, "return random.randrange(5)"), QUICK, 1)

    assert report.passed
    assert list(problems(report)) == ["determinism"]


@pytest.mark.parametrize(
    "parts",
    [
        {
            "top": "met = []",
            "start": "met.append(1); self.n = len(met)",
            "act": "return self.n % 5",
        },
        {"start": "random.seed(briefing.seed)", "act": "return random.randrange(5)"},
    ],
    ids=["from earlier runs", "within a batch"],
)
def test_state_that_leaks_between_runs_fails(tmp_path, parts):
    report = check(agent_that(tmp_path, **parts), QUICK, 1)

    assert not report.passed
    assert list(problems(report)) == ["isolation"]


def test_an_agent_near_its_deadline_gets_a_warning(tmp_path):
    once = "time.sleep(1.1 * (seen.step == 1 and not slept and not slept.append(1))); return 4"
    scenario = load_scenario(QUICK, {"deadline": 2, "steps": 2})

    assert "pace" in problems(check(agent_that(tmp_path, once, top="slept = []"), scenario, 1))


@pytest.mark.parametrize(("act", "status"), [("return 4", 0), ("pass", 1)])
def test_the_command_gives_its_verdict_as_its_status(tmp_path, act, status):
    arguments = ["check", agent_that(tmp_path, act), "classic", "--set=steps=5", "--json"]

    done = pursuit(*arguments)

    assert (done.returncode, json.loads(done.stdout)["passed"]) == (status, not status)
