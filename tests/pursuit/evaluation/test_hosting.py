"""The broker, the world and the agents apart: as threads where that will do, else as commands."""

import json
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from pursuit import PursuitError, evaluate, load_scenario, run_agent
from pursuit.broker.broker import Broker
from pursuit.broker.keys import load_admission, load_credentials, write_keys
from pursuit.broker.standalone import serve_world
from pursuit.broker.uplink import Uplink
from pursuit.evaluation.hosting import host, own_broker
from pursuit.protocols.errors import HostFault
from support.command import pursuit
from support.wire import PATIENT, herding, line_with, own_moves, sabotage, started, written

EVERYONE = {"newcomers": [0], "members": [1, 2, 3]}
WALKER = """
    class Walker:
        def act(self, seen):
            return (seen.step + seen.me.x) % 4
"""


@pytest.fixture
def keys():
    """A short path, because the test's own broker listens on a socket file in it."""
    with TemporaryDirectory() as folder:
        write_keys(Path(folder))
        yield Path(folder)


@pytest.fixture
def address(keys):
    return f"ipc://{keys}/broker"


@pytest.fixture
def threads():
    with ThreadPoolExecutor(8) as pool:
        yield pool


@pytest.fixture
def join(threads, keys, address):
    def join(agent_class, player=0, patience=PATIENT):
        token = load_admission(keys).tokens[player]
        return threads.submit(run_agent, agent_class, address, token, patience=patience)

    return join


def uplink(keys, address, patience=PATIENT):
    return Uplink(address, load_credentials(keys / "world.token"), patience)


class Walker:
    def act(self, seen):
        return (seen.step + seen.me.x) % 4


@pytest.mark.parametrize("order", [*permutations(["broker", "world", "agents"])], ids="-".join)
def test_in_any_start_order_every_symbol_of_step_0_arrives_once(
    keys, address, threads, join, order
):
    heard = []

    class Caller:
        def speak(self, seen):
            return 10 + seen.seat

        def act(self, seen):
            heard.append((seen.step, seen.seat, seen.heard))
            return 4

    def broker():
        with Broker(load_admission(keys), address) as listening:
            serve_world(listening, PATIENT)

    def world():
        with uplink(keys, address) as link:
            assert not host(herding(steps=1, message_noise=0), link, **EVERYONE).results[0].faults

    parts = []
    for part in order:
        if part == "agents":
            parts += [join(Caller, player) for player in range(4)]
        else:
            parts.append(threads.submit(broker if part == "broker" else world))
        time.sleep(0.03)

    assert [part.result(PATIENT) for part in parts] == [None] * 6
    assert sorted(heard) == [(0, seat, (10, 11, 12, 13)) for seat in range(4)]


def test_the_order_of_replies_changes_nothing(keys, address, join):
    def states(delays):
        class Delayed(Walker):
            def act(self, seen):
                time.sleep(delays[seen.seat])
                return super().act(seen)

        steps = []
        with own_broker(load_admission(keys), address) as broker:
            agents = [join(Delayed, player) for player in range(4)]
            host(herding(size=5, steps=8), broker, **EVERYONE, seed="dev", watcher=steps.append)
        assert [agent.result(PATIENT) for agent in agents] == [None] * 4
        return [step.after.tolist() for step in steps]

    assert states([0, 0.004, 0.008, 0.012]) == states([0.012, 0.008, 0.004, 0])


def test_the_world_decides_who_is_told_the_secret(keys, address, join):
    briefed = {}

    def agent(player):
        class member(Walker):  # the name that it claims gets it nothing
            def start(self, briefing):
                briefed[player] = briefing.secret is not None

        return member

    with own_broker(load_admission(keys), address) as broker:
        for player in 1, 2, 3:
            join(agent(player), player)
        hosted = host(herding(), broker, newcomers=[1], members=[2], fill={0: "mute"})

    assert briefed == {1: False, 2: True}
    assert [(player.outside, player.member) for player in hosted.players] == [
        (False, True),
        (True, False),
        (True, True),
        (False, True),
    ]


def test_an_agent_that_cannot_be_restarted_is_given_each_run_once(keys, address, join):
    met = []

    class Previewer:
        def start(self, briefing):
            met.append(briefing.seed)

        def act(self, seen):
            return 1 // (len(met) < 2)

    with own_broker(load_admission(keys), address) as broker:
        join(Previewer)
        assert host(herding(), broker, runs=5).results[0].forfeits == 4

    assert len(met) == len(set(met)) == 5


def test_an_agent_that_waited_for_a_busy_world_is_briefed_once(keys, address, join, monkeypatch):
    monkeypatch.setattr("pursuit.broker.client.QUIET", 0.02)
    starts = []

    class Counting(Walker):
        def start(self, briefing):
            starts.append(briefing)

    with own_broker(load_admission(keys), address) as broker:
        join(Counting)
        time.sleep(0.2)
        hosted = host(herding(), broker)

    assert (len(starts), hosted.results[0].faults) == (1, {})


def test_a_restarted_agent_takes_its_seat_again(keys, address, join):
    briefings, moves = [], []

    class Mortal:
        def start(self, briefing):
            briefings.append(briefing)

        def act(self, seen):
            if seen.step == 2 and len(briefings) == 1:
                join(Mortal)
                raise SystemExit
            return len(briefings)

    with own_broker(load_admission(keys), address) as broker:
        join(Mortal)
        hosted = host(herding(), broker, watcher=lambda step: moves.extend(own_moves(step)))

    assert briefings == [briefings[0]] * 2 and not hosted.forfeited
    assert [taken for taken, _ in moves] == [1, 1, 2, 2, 2, 2]


def test_with_no_broker_there_an_agent_says_so_and_exits(keys, address):
    agent = written(keys / "walker.py", WALKER)
    done = pursuit(
        "agent", agent, "--connect", address, "--patience=1", "--key", keys / "player0.key"
    )

    assert done.returncode == 4 and f"no answer from a broker at {address}" in done.stderr


def test_a_wrong_token_is_refused_at_once(keys, address, threads):
    with Broker(load_admission(keys), address) as broker:
        agent = threads.submit(run_agent, Walker, address, "guess")
        broker.receive(PATIENT)
        with pytest.raises(PursuitError, match="opens no place"):
            agent.result(PATIENT)


@pytest.mark.parametrize("fate", ["killed", "restarted"])
def test_a_lost_broker_voids_the_match_and_is_not_scored(keys, address, join, fate):
    scenario = herding(steps=1000, deadline=0.05, grace=0.1)
    with ExitStack() as stack:

        def launch():
            broker = stack.enter_context(started("broker", "--bind", address, "--tokens", keys))
            line_with("listening", broker)
            return broker

        def lose(step):
            if step.step == 0:
                broker.kill()
                broker.wait()
                if fate == "restarted":
                    launch()

        broker = launch()
        agent = join(Walker, patience=2)
        link = stack.enter_context(uplink(keys, address, 2 if fate == "killed" else PATIENT))
        with pytest.raises(HostFault, match="no answer" if fate == "killed" else "restarted"):
            host(scenario, link, watcher=lose)

    assert isinstance(agent.exception(PATIENT), HostFault)


def test_a_broker_that_stalls_costs_the_agent_nothing(keys, address, threads, join):
    def stall(step):
        if step.step == 1:
            broker.send_signal(signal.SIGSTOP)
            threads.submit(lambda: (time.sleep(1.5), broker.send_signal(signal.SIGCONT)))

    with started("broker", "--bind", address, "--tokens", keys) as broker:
        join(Walker)
        with uplink(keys, address) as link:
            hosted = host(herding(deadline=1), link, watcher=stall)
        assert broker.wait(PATIENT) == 0

    assert hosted.results[0].faults == {}


@pytest.mark.slow
def test_a_busy_world_is_waited_for_and_a_killed_one_is_not(keys, address, join):
    reaching = "--connect", address, "--token-file", keys / "world.token"
    with started("broker", "--bind", address, "--tokens", keys, "--patience=3") as broker:
        with uplink(keys, address):
            time.sleep(5)
        assert broker.wait(PATIENT) == 0
    with started("broker", "--bind", address, "--tokens", keys, "--patience=20") as broker:
        agent = join(Walker)
        with started("world", "--all", "--debug", *reaching):
            line_with("the world is here", broker)

        assert broker.wait(PATIENT) == 4
    with pytest.raises(HostFault, match="no word from the world"):
        agent.result(PATIENT)


def test_the_three_commands_play_an_encrypted_match_equal_to_the_inline_one(keys, address):
    agent = written(keys / "walker.py", WALKER)
    world = "classic", "--set=steps=60", "--seed=dev", "--runs=12", "--debug", "--out", keys / "out"
    with (
        started("agent", agent, "--connect", address, "--key", keys / "player0.key") as player,
        started("broker", "--bind", address, "--key", keys / "broker.key") as broker,
    ):
        done = pursuit("world", *world, "--connect", address, "--key", keys / "world.key")
        assert (done.returncode, broker.wait(PATIENT), player.wait(PATIENT)) == (0, 0, 0)

    saved = json.loads((keys / "out/results.json").read_text())
    inline = evaluate(load_scenario("classic", {"steps": 60}), Walker, 12, "dev")
    assert saved["results"][0]["scores"] == inline.results[0].scores
    assert [player["agent"] for player in saved["players"]] == ["Walker", *["member"] * 3]


def test_a_waiting_world_says_how_to_connect_and_reports_a_forfeit_in_its_status():
    with started("world", "--debug", "--set=steps=5", "--bind=tcp://127.0.0.1:*") as world:
        secret, *_, address = line_with("pursuit agent", world).split()
        environment = os.environ | dict([secret.split("=")])
        done = pursuit("agent", sabotage("cmd", "crash"), "--connect", address, env=environment)

        assert (done.returncode, world.wait(PATIENT)) == (0, 3)
        assert "player 0: crash at step 2: ZeroDivisionError" in world.stderr.read()


@pytest.mark.parametrize(
    ("places", "complaint"),
    [({"members": [4]}, "0 to 3, not 4"), ({"members": [0]}, "player 0 is given twice")],
)
def test_a_line_up_that_cannot_be_is_refused(keys, address, places, complaint):
    with (
        own_broker(load_admission(keys), address) as broker,
        pytest.raises(PursuitError, match=complaint),
    ):
        host(herding(), broker, **places)


def test_a_player_who_never_comes_is_named(keys, address):
    with (
        own_broker(load_admission(keys), address) as broker,
        pytest.raises(PursuitError, match="player 0 did not start: no hello"),
    ):
        host(herding(startup=0.05), broker)
