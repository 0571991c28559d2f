import pytest

from pursuit import Move, PursuitError, evaluate, load_scenario, play
from pursuit.agents.batch import BatchAgent
from pursuit.evaluation.jobs import Job
from pursuit.launching.arena import lineup_for
from pursuit.launching.specs import parse_agent
from support.tournament import write

WANDERER = """
import random
from pursuit import Move

class Wanderer:
    def start(self, briefing):
        self.chance = random.Random(briefing.seed)

    def speak(self, seen):
        return self.chance.randrange(-2, seen.grid.area)

    def act(self, seen):
        print("thinking")
        if seen.prey is None or self.chance.random() < 0.2:
            return self.chance.choice(list(Move))
        return min(Move, key=lambda m: seen.grid.distance(seen.grid.moved(seen.me, m), seen.prey))
"""
PATIENT = {"deadline": 60, "startup": 300}


def scores(scenario, agent, runs, **options):
    (result,) = evaluate(scenario, agent, runs, seed=11, **options).results
    assert not result.faults
    return result.scores


@pytest.mark.parametrize(
    ("preset", "agent"), [("herding", "bayes"), ("classic", "mcts:rollouts=30")]
)
def test_a_seed_gives_the_same_scores_however_it_is_played(preset, agent, monkeypatch):
    scenario = load_scenario(preset, {**PATIENT, "steps": 100, "change_at": 60})
    inline = scores(scenario, agent, 12, transport="inline")

    assert len(set(inline)) > 1
    assert scores(scenario, agent, 12, transport="zmq") == inline
    assert scores(scenario, agent, 12, workers=2) == inline
    assert scores(scenario, agent, 5) == inline[:5]
    monkeypatch.setattr(BatchAgent, "batch", 1)
    assert scores(scenario, agent, 12) == inline


def test_a_users_file_scores_the_same_inline_and_in_its_own_process(tmp_path):
    (file := tmp_path / "wanderer.py").write_text(WANDERER)
    scenario = load_scenario("classic", PATIENT)
    inline = scores(scenario, str(file), 40, transport="inline")

    assert scores(scenario, file, 40) == inline
    assert play(scenario, str(file), seed=11, run=7).results[0].scores == [inline[7]]


def test_every_workers_agent_sees_its_runs_to_the_end(tmp_path):
    diarist = f"""
import atexit, os, time

seeds = []

@atexit.register
def write_up():
    time.sleep(0.1)
    open({str(tmp_path)!r} + f"/{{os.getpid()}}.diary", "w").write(" ".join(seeds))

class Diarist:
    def start(self, briefing):
        self.seed = briefing.seed

    def act(self, seen):
        return 0

    def finish(self, seen):
        seeds.append(self.seed)
"""
    (file := tmp_path / "diarist.py").write_text(diarist)
    scores(load_scenario("herding", {**PATIENT, "steps": 3}), str(file), 30, workers=2)

    diaries = [diary.read_text().split() for diary in tmp_path.glob("*.diary")]
    assert len(diaries) == 2
    assert len({seed for diary in diaries for seed in diary}) == 30


@pytest.mark.parametrize("agent", ["bayes", "examples/agents/agent.py"])
@pytest.mark.parametrize(("runs", "workers"), [(1, 8), (100, 1), (100, 2), (10_000, 3)])
def test_parcels_hold_each_run_once_and_end_small_when_shared(agent, runs, workers):
    scenario = load_scenario("herding")
    job = Job(scenario, lineup_for(scenario, parse_agent(agent)), "dev", range(runs))
    parcels = [parcel.runs for parcel in job.parcels(workers)]

    assert [run for parcel in parcels for run in parcel] == list(range(runs))
    assert workers == 1 or len(parcels[-1]) <= max(1, runs / workers / 8)


def test_mistakes_in_a_call_are_named():
    with pytest.raises(PursuitError, match="a class, not an object"):
        evaluate("classic", object(), 1)
    with pytest.raises(PursuitError, match=r"unknown transport 'zqm'.*Valid: auto, inline, zmq"):
        evaluate("classic", "greedy", 1, transport="zqm")


def test_without_a_seed_a_long_one_is_drawn_and_reported():
    first, second = (evaluate("classic", "greedy", 50) for _ in range(2))

    assert first.seed != second.seed
    assert int(first.seed) > 2**90
    assert evaluate("classic", "greedy", 50, first.seed) == first


def test_a_crash_costs_only_the_runs_in_which_it_happens():
    class Steady:
        def act(self, seen):
            self.seat = seen.seat
            return Move.RIGHT

    class Touchy(Steady):
        def act(self, seen):
            return super().act(seen) if seen.seat else 1 / 0

    seats = []

    class Usher(Steady):
        def start(self, briefing):
            seats.append(briefing.seat)

    scenario = load_scenario("classic", {"steps": 400})
    steady, touchy, _ = evaluate(scenario, [Steady, Touchy, Usher], 40, seed=1).results

    assert touchy.scores == [score if seat else 400 for seat, score in zip(seats, steady.scores)]
    assert touchy.faults == {"crash": seats.count(0)}
    assert "ZeroDivisionError" in touchy.examples[0].detail


def test_the_state_at_a_capture_is_shown_before_the_next_round():
    endings = []

    class Witness:
        def start(self, briefing):
            self.secret = briefing.secret

        def act(self, seen):
            if seen.before_reset:
                assert seen.before_reset.prey == self.secret.capture_cell
                sides = seen.grid.neighbours(seen.before_reset.prey)
                endings.append(set(seen.before_reset.predators) == set(sides))
            post = seen.grid.moved(self.secret.capture_cell, self.secret.roles[seen.seat])
            return min(Move, key=lambda m: seen.grid.distance(seen.grid.moved(seen.me, m), post))

        def finish(self, seen):
            self.act(seen)

    captures = scores(load_scenario("herding-full", {"size": 5}), Witness, 20, member=True)

    assert endings == [True] * sum(captures) != []


@pytest.mark.parametrize("preamble", ["", "sys.path.insert(0, os.path.dirname(__file__))"])
def test_inline_agents_each_get_the_helpers_beside_them(tmp_path, preamble):
    helped = f"""
import os, sys
{preamble}
from helper import FIRST
from parts.more import SECOND

class Helped:
    def act(self, seen):
        return FIRST + SECOND
"""
    for name, move in ("ann", 0), ("bo", 1):
        files = {"agent.py": helped, "helper.py": f"FIRST = {move}"}
        write(tmp_path / name, files | {"parts/more.py": f"SECOND = {move}"})
    agents = [tmp_path / "ann", tmp_path / "bo"]
    scenario = load_scenario("classic", {**PATIENT, "steps": 30})
    ann, bo = evaluate(scenario, agents, 10, seed=1, transport="inline").results

    assert ann.scores != bo.scores
    assert evaluate(scenario, agents, 10, seed=1).results == [ann, bo]


def test_an_inline_file_that_exits_as_it_loads_is_an_error(tmp_path):
    (file := tmp_path / "script.py").write_text("raise SystemExit(0)")
    with pytest.raises(PursuitError, match=r"did not start: it called sys.exit\(0\)"):
        evaluate("classic", file, 1, transport="inline")


def test_a_class_that_workers_cannot_import_is_refused():
    class Local:
        def act(self, seen):
            return 0

    with pytest.raises(PursuitError, match=r"workers cannot import Local.*workers=1"):
        evaluate("classic", Local, 10, workers=2)


@pytest.mark.parametrize(
    ("later", "cause"), [("broken.py", "SyntaxError"), ("adhoc:depht=1", "depht")]
)
def test_a_later_agent_that_cannot_start_is_refused_before_any_run(
    later, cause, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "broken.py").write_text("class Broken")
    played = []
    with pytest.raises(PursuitError, match=cause):
        evaluate("classic", ["greedy", later], 10, progress=played.append)

    assert played == []


def test_a_file_with_a_dot_in_its_name_can_pickle_its_objects(tmp_path):
    source = "import pickle\nclass Mine:\n    act = lambda self, seen: pickle.dumps(self) and 0"
    (file := tmp_path / "agent.v2.py").write_text(source)

    assert evaluate(load_scenario("classic", {"steps": 5}), file, 2).results[0].faults == {}


def test_a_seed_that_is_not_text_is_refused():
    with pytest.raises(PursuitError, match="printable"):
        evaluate("classic", "greedy", 1, seed="\udcff")
