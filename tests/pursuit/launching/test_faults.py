"""Agents that go wrong, in processes of their own, among teammates that play inline."""

import json
import os
from collections import Counter

import msgspec
import numpy as np
import pytest

from pursuit import Move, PursuitError
from pursuit.launching.arena import MEMBER, Arena
from pursuit.launching.specs import CommandSpec, parse_agent
from pursuit.protocols.errors import HostFault
from pursuit.world.draw import draw
from support.saboteur import LABELS, plan
from support.wire import descendants, herding, own_moves, play, sabotage, started, written

WIRES = "cmd", "zmq"
SOAK = int(os.environ.get("PURSUIT_SOAK", 100))  # faults over each wire


def seeds(runs):
    return list(map(str, draw(herding(), "dev", np.arange(runs)).briefings(0, False).keys))


@pytest.mark.parametrize("wire", WIRES)
@pytest.mark.parametrize(
    ("fault", "code"), [("crash", None), ("exit", 7), ("killed", -9), ("flood", None)]
)
def test_an_ending_is_labelled_without_waiting_for_a_deadline(wire, fault, code):
    forfeit = play(sabotage(wire, fault), herding(deadline=None)).forfeits[0]

    assert (forfeit.kind, forfeit.step, forfeit.exit_code) == (LABELS[fault], 2, code)
    assert fault == "crash" or f"about to commit {fault}" in forfeit.stderr


@pytest.mark.parametrize(("wire", "fault"), [("cmd", "hang"), ("zmq", "stopped")])
def test_an_agent_that_never_answers_costs_a_few_deadlines(wire, fault):
    steps = []
    scenario = herding(steps=10_000, deadline=0.25, grace=0.5)
    outcome = play(sabotage(wire, fault, "speak"), scenario, watcher=steps.append)

    assert (outcome.forfeits[0].kind, outcome.scores[0]) == ("hang", 0)
    assert len(steps) <= 4


@pytest.mark.parametrize("wire", WIRES)
@pytest.mark.parametrize("fault", ["illegal", "short", "stray"])
def test_a_bad_answer_is_labelled_and_play_goes_on(wire, fault):
    moves = []
    outcome = play(sabotage(wire, fault), watcher=lambda step: moves.extend(own_moves(step)))

    (noted,) = outcome.faults[0]
    assert (noted.kind, noted.step, noted.forfeit) == (LABELS[fault], 2, False)
    stayed = [step for step, (taken, right) in enumerate(moves) if taken != right]
    assert stayed == ([] if fault == "stray" else [2])


@pytest.mark.parametrize(("wire", "fault"), [("zmq", "garbage"), ("cmd", "oversized")])
def test_an_unreadable_reply_is_garbage_and_its_move_is_not_made(wire, fault):
    moves, scenario = [], herding(deadline=0.5, grace=60, steps=12)
    outcome = play(sabotage(wire, fault), scenario, 1, lambda step: moves.extend(own_moves(step)))

    assert "garbage" in {noted.kind for noted in outcome.faults[0]}
    assert moves[2][0] == Move.STAY and not outcome.forfeits


@pytest.mark.parametrize("wire", WIRES)
@pytest.mark.parametrize("phase", ["start", "speak", "act", "finish"])
def test_an_agent_killed_in_any_phase_leaves_a_run_that_ends_properly(wire, phase):
    before = descendants()
    outcome = play(sabotage(wire, "killed", phase))

    assert [fault.kind for fault in outcome.forfeits.values()] == ["exit"] * (phase != "finish")
    assert descendants() <= before


def test_a_fault_in_a_batch_hurts_no_other_run():
    runs, scenario = 24, herding(steps=3)
    moves = {}

    def watch(step):
        moves.update(
            {(int(run), step.step): one for run, one in zip(step.drawn.runs, own_moves(step))}
        )

    outcome = play(sabotage("cmd", "exit", "act", 6), scenario, runs, watch)

    guilty = {run for run, seed in enumerate(seeds(runs)) if plan(seed, "exit", "act", 6)[0]}
    assert guilty and set(outcome.faults) == set(outcome.forfeits) == guilty
    assert {run for run, step in moves if step == 2} == set(range(runs)) - guilty
    assert all(taken == right for taken, right in moves.values())


@pytest.mark.parametrize("saboteur", [0, 1], ids=["itself", "a teammate"])
def test_an_agent_cannot_preview_runs_in_a_batch_that_is_made_to_fail(tmp_path, saboteur):
    agent = f"""
        met = []
        class Previewer:
            def start(self, briefing):
                assert briefing.seed not in met
                met.append(briefing.seed)
                self.guilty = (briefing.secret is not None) == {bool(saboteur)}
            def act(self, seen):
                assert not (self.guilty and seen.match and seen.step == 5)
                return 0
    """
    spec = parse_agent(written(tmp_path / "a.py", agent))
    with Arena([spec, spec, MEMBER, MEMBER], members=[1]) as arena:
        assert not arena.play(herding(), "dev", np.arange(3)).faults


def test_a_late_agent_is_told_so_and_its_move_is_dropped(tmp_path):
    agent = """
        import time
        class Tardy:
            def act(self, seen):
                time.sleep(1.5 * (seen.step == 1))
                return 0 if seen.step == 1 else 1 if seen.late else 2
    """
    moves, scenario = [], herding(deadline=0.6, grace=60, steps=12)
    outcome = play(
        written(tmp_path / "a.py", agent), scenario, 1, lambda step: moves.extend(own_moves(step))
    )

    taken = [taken for taken, _ in moves]
    assert [fault.kind for fault in outcome.faults[0]] == ["late"]
    assert 0 not in taken
    assert next(move for move in taken[1:] if move != Move.STAY) == 1


@pytest.mark.parametrize("seconds", [0.5, pytest.param(10, marks=pytest.mark.slow)])
def test_a_slow_start_does_not_count_against_the_move_deadline(tmp_path, seconds):
    agent = f"""
        import time
        time.sleep({seconds} / 2)
        class Sleepy:
            def start(self, briefing):
                time.sleep({seconds} / 2)
            def act(self, seen):
                return 0
    """
    steps = []
    scenario = herding(deadline=0.1, steps=30)
    outcome = play(written(tmp_path / "a.py", agent), scenario, watcher=steps.append)

    assert not outcome.forfeits and len(steps) == 30
    assert Counter(own_moves(step)[0][0] for step in steps)[0] > 20


@pytest.mark.parametrize("wire", ["", "cmd:"])
def test_a_crash_at_start_up_gives_its_stderr_and_exit_code(tmp_path, wire):
    source = "import os, sys; print('no such model', file=sys.stderr); os._exit(9)"

    with pytest.raises(PursuitError, match=r"did not start: .* exited with code 9\nno such model"):
        play(wire + written(tmp_path / "a.py", source))


@pytest.mark.parametrize(("contained", "blamed"), [(True, HostFault), (False, PursuitError)])
def test_dockers_own_exit_code_is_the_hosts_fault_only_for_a_container(contained, blamed):
    spec = CommandSpec("entrant", ("sh", "-c", "exit 125"), contained=contained)
    with pytest.raises(PursuitError) as caught, Arena([spec, *[MEMBER] * 3]) as arena:
        arena.muster(herding())

    assert caught.type is blamed


def test_a_bad_hello_is_explained_without_waiting(tmp_path):
    source = """print('{"type": "hello", "protocol": 0}'); import time; time.sleep(3600)"""

    with pytest.raises(PursuitError, match="this is protocol 1, not 0"):
        play("cmd:" + written(tmp_path / "a.py", source), herding(startup=None))


def test_prints_of_any_kind_and_size_break_nothing(tmp_path):
    agent = """
        import os, sys
        from pursuit import run_agent
        print("loading", end="")
        class Chatty:
            def act(self, seen):
                print('{"type": "reply", "id": 3, "answers": [1]}', "x" * 200_000, end="")
                os.write(2, bytes(range(256)))
                return 0
        run_agent(Chatty)
    """
    moves = []
    agent = "cmd:" + written(tmp_path / "a.py", agent)
    outcome = play(agent, watcher=lambda step: moves.extend(own_moves(step)))

    assert not outcome.faults and {taken for taken, _ in moves} == {0}


@pytest.mark.parametrize("stream", [1, 2])
def test_printing_for_ever_is_a_hang_like_any_other(tmp_path, stream):
    source = f"""
        import os
        print('{{"type": "hello", "protocol": 1}}')
        input()
        print('{{"type": "reply", "id": 1}}')
        while True:
            os.write({stream}, b"?\\n" * 30_000)
    """
    outcome = play("cmd:" + written(tmp_path / "a.py", source), herding(deadline=0.1, grace=0.1))

    assert outcome.forfeits[0].kind == "hang" and outcome.forfeits[0].stderr.count("?") == 2000


def test_a_command_that_never_reads_cannot_block_the_world(tmp_path):
    source = """print('{"type": "hello", "protocol": 1}'); import time; time.sleep(3600)"""
    big = herding(size=32, vocabularies=50)
    with Arena([parse_agent("cmd:" + written(tmp_path / "a.py", source)), *[MEMBER] * 3]) as arena:
        arena.muster(big)
        outcome = arena.play(msgspec.structs.replace(big, startup=0.2), "dev", np.arange(1))

    assert outcome.forfeits[0].kind == "hang"


def test_an_agent_gets_to_handle_its_last_finish(tmp_path, monkeypatch):
    monkeypatch.setattr("pursuit.launching.arena._FAREWELL", 60)
    agent = f"""
        import pathlib, time
        class Learner:
            def act(self, seen):
                return 0
            def finish(self, seen):
                time.sleep(0.1)
                pathlib.Path({str(tmp_path / "learned")!r}).touch()
    """
    play(written(tmp_path / "a.py", agent))

    assert (tmp_path / "learned").exists()


def test_an_agents_arguments_and_environment_hold_no_secret_but_its_token(tmp_path, monkeypatch):
    for name in "PURSUIT_SEED", "PURSUIT_TOKEN_WORLD", "PURSUIT_KEY_FILE":
        monkeypatch.setenv(name, "the hidden seed")
    agent = """
        import os, sys
        class Nosy:
            def act(self, seen):
                raise ValueError("the hidden" + " seed" in repr((sys.orig_argv, os.environ)))
    """
    with Arena([parse_agent(written(tmp_path / "a.py", agent)), *[MEMBER] * 3]) as arena:
        outcome = arena.play(herding(), "the hidden seed", np.arange(1))

    assert outcome.forfeits[0].detail.endswith("ValueError: False")


def test_changing_an_observation_affects_nobody_else_even_inline():
    def seen_beside(neighbour):
        shown = []

        class Witness:
            def act(self, seen):
                shown.append(seen)
                return 0

        with Arena([parse_agent(neighbour), parse_agent(Witness), MEMBER, MEMBER]) as arena:
            assert not arena.play(herding(), "dev", np.arange(1)).faults
        return shown

    class Honest:
        def act(self, seen):
            return 0

    class Vandal:
        def act(self, seen):
            for field in "predators", "prey", "heard", "grid":
                hash(getattr(seen, field))  # immutable all the way down
                msgspec.structs.force_setattr(seen, field, None)
            return 0

    assert seen_beside(Vandal) == seen_beside(Honest)


@pytest.mark.parametrize("wire", WIRES)
@pytest.mark.parametrize("faults", [8, pytest.param(SOAK, marks=pytest.mark.slow)])
def test_a_soak_of_faults_accepts_no_wrong_action_and_leaves_no_process(wire, faults):
    before, moves = descendants(), []
    scenario = herding(deadline=0.05, grace=0.2)
    outcome = play(sabotage(wire, "any"), scenario, faults, lambda s: moves.extend(own_moves(s)))

    assert all(taken in (right, Move.STAY) for taken, right in moves)
    assert descendants() <= before
    injected = [LABELS[plan(seed, "any")[0]] for seed in seeds(faults)]
    labelled = sum(
        label in {fault.kind for fault in outcome.faults.get(run, ())}
        for run, label in enumerate(injected)
    )
    print(f"{labelled} of {faults} faults got their label; {len(moves)} moves were checked")
    # On a busy machine, deadlines this short are sometimes missed before the fault's cue.
    assert labelled >= faults * 3 / 4


def test_an_agent_that_prints_plays_on_when_nobody_reads_our_stderr(tmp_path):
    written(tmp_path / "loud.py", "class Loud:\n  def act(self, seen): print('x' * 999); return 0")
    arguments = "evaluate", "classic", "--agent=loud.py", "--runs=9", "--seed=1", "--json"
    with started(*arguments, "--set=deadline=60", "--set=steps=50", cwd=tmp_path) as launcher:
        launcher.stderr.close()

        assert json.loads(launcher.stdout.read())["results"][0]["faults"] == {}
